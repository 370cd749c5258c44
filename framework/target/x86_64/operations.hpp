// The code for pure operations, loads and stores. A rare operation calls its definition in
// ir/semantics.hpp.
#pragma once

#include <optional>

#include "target/x86_64/register_allocator.hpp"

namespace weft::target::x86_64 {

class Operations {
 public:
  Operations(const backend::Request& request, Assembler& code, RegisterAllocator& registers)
      : request_(request), code_(code), registers_(registers) {}

  /// Writes a test that leaves its result in the flags, and returns the condition that means true.
  /// For any other operation it writes nothing.
  std::optional<Condition> test(const ir::Operation& operation);
  /// Sets the flags to Equal if an `and` gives these bits. Returns false if it knows no short way.
  bool test_bits(const ir::Operation& masking, ir::Word bits);
  /// Sets the flags, without changing rax. Returns the condition that means `left relation right`,
  /// which is Equal, Below or Less.
  Condition compare(ir::Value left, ir::Value right, Condition relation);

  // These two return the register of the result.
  /// Writes a pure operation that `test` does not.
  Register compute(const ir::Operation& operation);
  Register load(const ir::Operation& load);
  void store(const ir::Operation& store);

  /// Names a constant address. One that is not near the context is put in `spare`.
  Xbyak::RegExp at_address(ir::Word address, const Register& spare);

 private:
  template <class Emit>
  Register combine(const ir::Operation& operation, Emit emit);
  Register add(const ir::Operation& operation);
  Register multiply(const ir::Operation& operation);
  Register shift(const ir::Operation& operation);
  Register divide(const ir::Operation& operation);
  Register compute_on_doubles(const ir::Operation& operation);
  Register call_definition(const ir::Operation& operation);
  Register in_any_register(ir::Value value, const Register& spare);
  void read_signed(const ir::Operation& operation);
  void read_doubles(const ir::Operation& operation);
  Xbyak::RegExp address_of(const ir::Operation& access, bool may_use_thread);

  const backend::Request& request_;
  Assembler& code_;
  RegisterAllocator& registers_;
};

}  // namespace weft::target::x86_64
