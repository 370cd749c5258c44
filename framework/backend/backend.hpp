// The back end, as the run time sees it. It is a shared library of its own, since loading LLVM
// takes longer than many programs run.
#pragma once

#include <memory>
#include <span>
#include <string>
#include <vector>

#include "backend/inspection.hpp"
#include "ir/abi.hpp"
#include "ir/trace.hpp"

namespace weft::backend {

enum class Tier : std::uint8_t { Quick = 1, Optimized = 2 };

struct Request {
  ir::Trace trace;
  /// Names the code in its call records and polls.
  const void* unit = nullptr;
  /// What `guard_valid` tests. Null if nothing can invalidate the code.
  const bool* invalidated = nullptr;
  /// If not null, each entry counts here, and polls when the bits of `poll_mask` are zero.
  std::uint64_t* runs = nullptr;
  std::uint64_t poll_mask = 0;
  const ir::ThawFilter* thaw_filter = nullptr;
  /// A guard also fails, and returns to the run time, when it counts `guards_until_failure` to
  /// zero.
  bool fails_guards = false;
  Inspection inspection = {};
};

/// The code for some requests. Destroying it gives the memory back.
class MachineCode {
 public:
  MachineCode() = default;
  MachineCode(const MachineCode&) = delete;
  MachineCode& operator=(const MachineCode&) = delete;
  virtual ~MachineCode() = default;

  std::vector<ir::Code> functions;  ///< One for each request.
  std::vector<Listing> listings;    ///< Likewise, but empty unless it is inspected.
};

/// Serves one thread.
class Backend {
 public:
  Backend() = default;
  Backend(const Backend&) = delete;
  Backend& operator=(const Backend&) = delete;
  virtual ~Backend() = default;

  /// Several requests cost less together than apart. Throws std::runtime_error.
  virtual std::shared_ptr<MachineCode> compile(std::span<const Request* const> requests) = 0;
};

/// Opens the library if need be. Throws std::runtime_error.
std::unique_ptr<Backend> load_backend(Tier tier);

}  // namespace weft::backend

/// The library's one export.
extern "C" [[gnu::visibility("default")]] void weft_create_backend(
    weft::backend::Tier tier, std::unique_ptr<weft::backend::Backend>& backend);
