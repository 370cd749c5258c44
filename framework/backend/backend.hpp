// What the run time asks of both tiers, and the interface of tier 2's back end. That is a shared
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

/// Makes tier 1 code call `see` with a value, each time that it has passed a line of its trace.
struct Probe {
  std::uint32_t line = 0;  ///< The line that defines the value, or 0 for a parameter of the trace.
  ir::Value value;
  void (*see)(void* observer, ir::Word value) = nullptr;
  void* observer = nullptr;
};

/// A trace to compile, and the addresses and options that its code needs.
struct Request {
  ir::Trace trace;
  /// The run time's handle for this code, which the code passes to `poll` and notes in its stack
  /// segment.
  const void* unit = nullptr;
  /// The size of the room that its locals need. It is a multiple of `ir::local_alignment`.
  std::uint32_t locals_bytes = 0;
  /// The flag that `guard_valid` tests. Null if nothing can invalidate the code.
  const bool* invalidated = nullptr;
  /// For tier 1. Unless this is null, the code counts its runs here, and calls `Context::poll`
  /// while the count is not under `next_poll`.
  std::uint64_t* runs = nullptr;
  const std::uint64_t* next_poll = nullptr;
  std::vector<Probe> probes = {};  ///< For tier 1, in order of their lines.
  /// The table that `thaw` tests before it calls the run time.
  const ir::WatchFilter* watch_filter = nullptr;
  /// Makes each guard count `Context::guards_until_failure` down, and at zero fail and return to
  /// the run time.
  bool fails_guards = false;
  /// The context of the code, if it is known, and the thread pointer, if only one thread will run
  /// it. Code reaches what lies near either by a short offset.
  const ir::Context* context = nullptr;
  ir::Word thread_pointer = 0;
  Inspection inspection = {};
};

/// One compiled function. Destroying it gives the memory back.
class MachineCode {
 public:
  MachineCode() = default;
  MachineCode(const MachineCode&) = delete;
  MachineCode& operator=(const MachineCode&) = delete;
  virtual ~MachineCode() = default;

  ir::Code function = nullptr;
  std::size_t extent = 0;  ///< All its instructions lie within so many bytes of `function`.
  Listing listing;         ///< Has only as much as the request's `inspection` asked for.
};

/// Tier 1's code before it is installed. It is position-independent.
struct Assembled {
  // A *site* is the offset of a jump or a call, as `target::aim` takes it.
  struct Jump {
    std::uint32_t site;
    ir::Link* link;
  };
  struct Exit {
    std::uint32_t site = 0;  ///< Of its guard's jump. It is 0 if the exit is not a row of data.
    std::uint32_t row = 0;
  };

  std::span<const std::uint8_t> bytes;
  std::uint32_t instruction_bytes = 0;  ///< The rows of the exits lie behind those.
  std::vector<Jump> jumps = {};
  std::uint32_t through_link = 0;  ///< The offset of the code to which those lead at first.
  std::vector<Exit> exits = {};    ///< One for each guard.
  /// Where the code for each line of the trace begins, as in `Listing::starts`.
  std::vector<Listing::Instruction> starts = {};
  std::string unwinding = {};  ///< The assembler's directives that describe its frame.
};

/// Serves one thread. Its functions throw std::runtime_error.
class Backend {
 public:
  Backend() = default;
  Backend(const Backend&) = delete;
  Backend& operator=(const Backend&) = delete;
  virtual ~Backend() = default;

  virtual std::unique_ptr<MachineCode> compile(const Request& request) = 0;
  /// Adds the disassembly to the code's listing.
  virtual void list_assembly(MachineCode& code) = 0;
  /// Installs code of tier 1 with a symbol for gdb. Its jumps cannot be aimed.
  virtual std::unique_ptr<MachineCode> link(const Assembled& code, const Inspection& wanted) = 0;
};

/// Makes a back end, and opens the library first if need be. Throws std::runtime_error.
std::unique_ptr<Backend> load_backend();

}  // namespace weft::backend

/// The library's one export.
extern "C" [[gnu::visibility("default")]] void weft_create_backend(
    std::unique_ptr<weft::backend::Backend>& backend);
