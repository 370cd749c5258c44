// Tier 1: turns one trace into machine code in a single pass, on the guest's own thread.
//
// LLVM needs over a millisecond for the smallest trace even with its optimizations off, and the
// guest would spend that time in the blackhole. This takes microseconds, so a trace runs as soon as
// it is recorded, and a program that never gets very hot never loads LLVM.
//
// Most guards never fail, so an exit is only a row of data that says where its values lie. One
// routine reads all rows. An exit gets code of its own when it gets a bridge.
#pragma once

#include <forward_list>
#include <memory>

#include "backend/backend.hpp"
#include "baseline/jump.hpp"

namespace weft::baseline {

struct InstalledCode final : backend::MachineCode {
  /// The code of an exit that has had a bridge.
  struct ExitCode {
    std::shared_ptr<Chunk> chunk;
    Jump jump;
  };

  std::shared_ptr<Chunk> chunk;
  std::vector<Jump> jumps;
  std::vector<backend::Assembled::Exit> exits;
  std::forward_list<ExitCode> exit_codes;
};

class Compiler {
 public:
  /// Compiles a trace of one block, whose guards have no deferred work. The result is an
  /// InstalledCode, unless gdb is to be told of it. Throws std::exception.
  std::unique_ptr<backend::MachineCode> compile(const backend::Request& request);

  /// Gives code to the exit of the guard with this number, and returns the jump in which that ends.
  /// Returns null if the exit has code already, or must stay as it is. Throws std::exception.
  Jump* write_exit(InstalledCode& code, std::size_t guard);

 private:
  const std::byte* place(std::span<const std::uint8_t> bytes);
  backend::Backend& llvm();

  std::unique_ptr<target::Tier1Writer> writer_;  // Made for the first trace.
  /// Code is laid end to end in chunks. Each is given back when the last code in it dies.
  std::shared_ptr<Chunk> chunk_;
  /// It is loaded only to list the assembly or to tell gdb of the code.
  std::unique_ptr<backend::Backend> llvm_;
};

}  // namespace weft::baseline
