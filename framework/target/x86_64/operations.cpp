#include "target/x86_64/operations.hpp"

#include "ir/semantics.hpp"

namespace weft::target::x86_64 {

using ir::Opcode;
using ir::Operation;
using ir::Type;
using ir::Value;
using ir::Word;

/// Reads the left operand into rax, and calls `emit` with the right one.
template <class Emit>
void Operations::with_operands(const Operation& operation, Emit emit) {
  if (is_immediate(operation.right())) {
    registers_.read(rax, operation.left());
    emit(static_cast<std::uint32_t>(operation.right().bits()));
  } else {
    const Register right = registers_.in_register(operation.right(), rcx);
    registers_.read(rax, operation.left());
    emit(right);
  }
}

/// Reads the two operands, sign-extended, into rax and rcx.
void Operations::read_signed(const Operation& operation) {
  registers_.read(rcx, operation.right());
  registers_.read(rax, operation.left());
  code_.sign_extend(rcx, operation.left().type());
  code_.sign_extend(rax, operation.left().type());
}

/// Reads the first operand into xmm0, and the last into xmm1.
void Operations::read_doubles(const Operation& operation) {
  code_.movq(xmm1, registers_.in_register(operation.arguments.back(), rcx));
  code_.movq(xmm0, registers_.in_register(operation.left(), rax));
}

void Operations::compare(Value left, Value right) {
  if (is_immediate(right)) {
    const Operand operand = registers_.operand_of(left);
    code_.cmp(registers_.in_register(left, operand == Operand::in(rax) ? rax : r11), right.bits());
  } else {
    const Register second = registers_.in_register(right, rcx);
    code_.cmp(registers_.in_register(left, rdx), second);
  }
}

void Operations::shift(const Operation& operation) {
  const Type type = operation.type();
  if (!operation.right().is_constant() ||
      (operation.opcode == Opcode::RotateLeft && type != Type::I64)) {
    call_definition(operation);
    return;
  }
  const int count = operation.right().bits() % bit_width(type);
  registers_.read(rax, operation.left());
  switch (operation.opcode) {
    case Opcode::Shl: code_.shl(rax, count); break;
    case Opcode::LShr: code_.shr(rax, count); break;
    case Opcode::RotateLeft: code_.rol(rax, count); break;
    default: code_.sign_extend(rax, type); code_.sar(rax, count);
  }
  code_.wrap(type);
}

void Operations::divide(const Operation& operation) {
  if (operation.opcode == Opcode::SDiv || operation.opcode == Opcode::SRem) {
    read_signed(operation);
    code_.cqo();
    code_.idiv(rcx);
  } else {
    registers_.read(rcx, operation.right());
    registers_.read(rax, operation.left());
    code_.xor_(edx, edx);
    code_.div(rcx);
  }
  if (operation.opcode == Opcode::SRem || operation.opcode == Opcode::URem) {
    code_.mov(rax, rdx);
  }
  code_.wrap(operation.type());
}

std::optional<Condition> Operations::compute_on_doubles(const Operation& operation) {
  read_doubles(operation);
  switch (operation.opcode) {
    // These swap the operands, since only "above" is false when one is a NaN.
    case Opcode::FLt: code_.ucomisd(xmm1, xmm0); return Condition::Above;
    case Opcode::FLe: code_.ucomisd(xmm1, xmm0); return Condition::AboveOrEqual;
    case Opcode::FAdd: code_.addsd(xmm0, xmm1); break;
    case Opcode::FSub: code_.subsd(xmm0, xmm1); break;
    case Opcode::FMul: code_.mulsd(xmm0, xmm1); break;
    case Opcode::FDiv: code_.divsd(xmm0, xmm1); break;
    default: code_.sqrtsd(xmm0, xmm0);
  }
  code_.movq(rax, xmm0);
  return std::nullopt;
}

void Operations::call_definition(const Operation& operation) {
  registers_.around_call([&] {
    constexpr std::array operands = {rcx, r8, r9};
    for (std::size_t index = 0; index < operation.arguments.size(); ++index) {
      registers_.read(operands.at(index), operation.arguments[index]);
    }
    code_.mov(edi, static_cast<unsigned>(operation.opcode));
    code_.mov(esi, static_cast<unsigned>(operation.type()));
    code_.mov(edx, static_cast<unsigned>(operation.left().type()));
    code_.call_address(reinterpret_cast<Word>(&ir::compute));
  });
}

std::optional<Condition> Operations::compute(const Operation& operation) {
  const Type from = operation.left().type();
  switch (operation.opcode) {
    case Opcode::Add: with_operands(operation, [&](auto right) { code_.add(rax, right); }); break;
    case Opcode::Sub: with_operands(operation, [&](auto right) { code_.sub(rax, right); }); break;
    case Opcode::And: with_operands(operation, [&](auto right) { code_.and_(rax, right); }); break;
    case Opcode::Or: with_operands(operation, [&](auto right) { code_.or_(rax, right); }); break;
    case Opcode::Xor: with_operands(operation, [&](auto right) { code_.xor_(rax, right); }); break;
    case Opcode::Mul:
      read_signed(operation);
      code_.imul(rax, rcx);
      break;
    case Opcode::SDiv:
    case Opcode::UDiv:
    case Opcode::SRem:
    case Opcode::URem: divide(operation); return std::nullopt;
    case Opcode::Shl:
    case Opcode::LShr:
    case Opcode::AShr:
    case Opcode::RotateLeft: shift(operation); return std::nullopt;

    case Opcode::Eq: compare(operation.left(), operation.right()); return Condition::Equal;
    case Opcode::ULt: compare(operation.left(), operation.right()); return Condition::Below;
    case Opcode::SLt:
      if (from == Type::I64) {
        compare(operation.left(), operation.right());
      } else {
        read_signed(operation);
        code_.cmp(rax, rcx);
      }
      return Condition::Less;
    case Opcode::AddOverflows:
    case Opcode::SubOverflows:
    case Opcode::MulOverflows:
      if (from != Type::I64) {
        call_definition(operation);
        return std::nullopt;
      }
      read_signed(operation);
      if (operation.opcode == Opcode::MulOverflows) {
        code_.imul(rax, rcx);
      } else if (operation.opcode == Opcode::AddOverflows) {
        code_.add(rax, rcx);
      } else {
        code_.sub(rax, rcx);
      }
      return Condition::Overflow;

    case Opcode::FAdd:
    case Opcode::FSub:
    case Opcode::FMul:
    case Opcode::FDiv:
    case Opcode::FSqrt:
    case Opcode::FLt:
    case Opcode::FLe:
      if (from == Type::F64) {
        return compute_on_doubles(operation);
      }
      call_definition(operation);
      return std::nullopt;

    case Opcode::SIToFP:
      if (operation.type() != Type::F64) {
        call_definition(operation);
        return std::nullopt;
      }
      registers_.read(rax, operation.left());
      code_.sign_extend(rax, from);
      code_.xorps(xmm0, xmm0);
      code_.cvtsi2sd(xmm0, rax);
      code_.movq(rax, xmm0);
      return std::nullopt;

    case Opcode::ZExt:
    case Opcode::Bitcast: registers_.read(rax, operation.left()); return std::nullopt;
    case Opcode::Trunc: registers_.read(rax, operation.left()); break;
    case Opcode::SExt:
      registers_.read(rax, operation.left());
      code_.sign_extend(rax, from);
      break;
    case Opcode::Select:
      registers_.read(rcx, operation.arguments[1]);
      registers_.read(rdx, operation.arguments[2]);
      compare(operation.left(), Value::boolean(false));
      code_.mov(rax, rdx);
      code_.cmovne(rax, rcx);
      return std::nullopt;
    default: call_definition(operation); return std::nullopt;
  }
  code_.wrap(operation.type());
  return std::nullopt;
}

/// The address of a load or a store. Computing it may change rax and rdx.
Xbyak::RegExp Operations::address_of(const Operation& access) {
  if (access.left().is_constant()) {
    code_.mov(rax, access.left().bits() + access.offset);
    return rax;
  }
  const Register base = registers_.in_register(access.left(), rax);
  if (fits_immediate(access.offset)) {
    return base + access.offset;
  }
  code_.mov(rdx, access.offset);
  return base + rdx;
}

void Operations::load(const Operation& load) {
  const Xbyak::RegExp address = address_of(load);
  switch (bit_width(load.type())) {
    case 64: code_.mov(rax, qword[address]); break;
    case 32: code_.mov(eax, dword[address]); break;
    case 16: code_.movzx(eax, word[address]); break;
    case 8: code_.movzx(eax, byte[address]); break;
    default:
      registers_.around_call([&] {
        code_.lea(rsi, ptr[address]);
        code_.mov(edi, static_cast<unsigned>(load.type()));
        code_.call_address(reinterpret_cast<Word>(&ir::load));
      });
  }
}

void Operations::store(const Operation& store) {
  const Value value = store.right();
  if (byte_size(value.type()) == 8 && is_immediate(value)) {
    code_.mov(qword[address_of(store)], value.bits());
    return;
  }
  const Register bits = registers_.in_register(value, rcx);
  const Xbyak::RegExp address = address_of(store);
  switch (byte_size(value.type())) {
    case 8: code_.mov(qword[address], bits); break;
    case 4: code_.mov(dword[address], bits.cvt32()); break;
    case 2: code_.mov(word[address], bits.cvt16()); break;
    case 1: code_.mov(byte[address], bits.cvt8()); break;
    default:
      registers_.around_call([&] {
        code_.lea(rax, ptr[address]);
        code_.mov(rdx, bits);
        code_.mov(rsi, rax);
        code_.mov(edi, static_cast<unsigned>(value.type()));
        code_.call_address(reinterpret_cast<Word>(&ir::store));
      });
  }
}

}  // namespace weft::target::x86_64
