// Tier 1: turns one trace into machine code in a single pass, on the guest's own thread.
//
// LLVM needs over a millisecond for the smallest trace even with its optimizations off, and the
// guest would spend that time in the blackhole. This takes microseconds, so a trace runs as soon as
// it is recorded, and a program that never gets very hot never loads LLVM.
#pragma once

#include <memory>

#include "backend/backend.hpp"
#include "support/mapping.hpp"
#include "target/tier1_writer.hpp"

namespace weft::baseline {

class Compiler {
 public:
  /// Compiles a trace of one block, whose guards have no deferred work. Throws std::exception.
  std::unique_ptr<backend::MachineCode> compile(const backend::Request& request);

 private:
  std::unique_ptr<backend::MachineCode> install(const backend::Assembled& assembled);

  std::unique_ptr<target::Tier1Writer> writer_;  // Made for the first trace.
  /// Code is laid end to end in chunks. Each is given back when the last code in it dies.
  std::shared_ptr<support::Mapping> chunk_;
  std::size_t chunk_used_ = 0;
  /// LLVM, which is loaded only to list the assembly or to tell gdb of the code.
  std::unique_ptr<backend::Backend> linker_;
};

}  // namespace weft::baseline
