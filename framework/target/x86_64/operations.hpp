// The code for pure operations, loads and stores. A rare operation calls its definition in
// ir/semantics.hpp.
#pragma once

#include <optional>

#include "target/x86_64/register_allocator.hpp"

namespace weft::target::x86_64 {

class Operations {
 public:
  Operations(Assembler& code, RegisterAllocator& registers) : code_(code), registers_(registers) {}

  /// Writes a pure operation, with its result in rax. Some tests leave theirs in the flags instead,
  /// and then this returns the condition that means true.
  std::optional<Condition> compute(const ir::Operation& operation);
  /// Sets the flags for `left - right`, without changing rax.
  void compare(ir::Value left, ir::Value right);
  /// Writes a load, with its result in rax.
  void load(const ir::Operation& load);
  void store(const ir::Operation& store);

 private:
  template <class Emit>
  void with_operands(const ir::Operation& operation, Emit emit);
  void read_signed(const ir::Operation& operation);
  void read_doubles(const ir::Operation& operation);
  void shift(const ir::Operation& operation);
  void divide(const ir::Operation& operation);
  std::optional<Condition> compute_on_doubles(const ir::Operation& operation);
  void call_definition(const ir::Operation& operation);
  Xbyak::RegExp address_of(const ir::Operation& access);

  Assembler& code_;
  RegisterAllocator& registers_;
};

}  // namespace weft::target::x86_64
