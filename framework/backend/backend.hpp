// What the run time asks of both tiers, and tier 2's back end as it sees it. That is a shared
// library of its own, since loading LLVM takes longer than many programs run.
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

/// Has tier 1 code show a value to an observer each time that it has passed a line of its trace.
struct Probe {
  std::uint32_t line = 0;  ///< 0 for a parameter of the trace.
  ir::Value value;
  void (*see)(void* observer, ir::Word value) = nullptr;
  void* observer = nullptr;
};

struct Request {
  ir::Trace trace;
  /// Names the code in its stack segment and its polls.
  const void* unit = nullptr;
  /// The room that its locals need. A multiple of `ir::local_alignment`.
  std::uint32_t locals_bytes = 0;
  /// What `guard_valid` tests. Null if nothing can invalidate the code.
  const bool* invalidated = nullptr;
  /// For tier 1. If not null, each entry counts here, and polls when the bits of `poll_mask` are
  /// zero.
  std::uint64_t* runs = nullptr;
  std::uint64_t poll_mask = 0;
  std::vector<Probe> probes = {};  ///< For tier 1, in order of their lines.
  const ir::WatchFilter* watch_filter = nullptr;
  /// A guard also fails, and returns to the run time, when it counts `guards_until_failure` to
  /// zero.
  bool fails_guards = false;
  /// Those of the one thread that will run it, if known. What lies near them has a short address.
  const ir::Context* context = nullptr;
  ir::Word thread_pointer = 0;
  Inspection inspection = {};
};

/// One function. Destroying it gives the memory back.
class MachineCode {
 public:
  MachineCode() = default;
  MachineCode(const MachineCode&) = delete;
  MachineCode& operator=(const MachineCode&) = delete;
  virtual ~MachineCode() = default;

  ir::Code function = nullptr;
  std::size_t extent = 0;  ///< All its instructions lie within so many bytes of `function`.
  Listing listing;         ///< Empty unless it is inspected.
};

/// Position-independent code of tier 1.
struct Assembled {
  std::span<const std::uint8_t> bytes;
  std::vector<Listing::Instruction> starts;
  std::string unwinding;  ///< The assembler's directives that describe its frame.
};

/// Serves one thread. Its functions throw std::runtime_error.
class Backend {
 public:
  Backend() = default;
  Backend(const Backend&) = delete;
  Backend& operator=(const Backend&) = delete;
  virtual ~Backend() = default;

  virtual std::unique_ptr<MachineCode> compile(const Request& request) = 0;
  /// Gives code of tier 1 what only LLVM can: a disassembly, and a symbol for gdb.
  virtual std::unique_ptr<MachineCode> link(const Assembled& code, const Inspection& wanted) = 0;
};

/// Opens the library if need be. Throws std::runtime_error.
std::unique_ptr<Backend> load_backend();

}  // namespace weft::backend

/// The library's one export.
extern "C" [[gnu::visibility("default")]] void weft_create_backend(
    std::unique_ptr<weft::backend::Backend>& backend);
