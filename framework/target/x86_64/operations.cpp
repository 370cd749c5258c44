#include "target/x86_64/operations.hpp"

#include <bit>

#include "ir/semantics.hpp"

namespace weft::target::x86_64 {

using ir::Opcode;
using ir::Operation;
using ir::Type;
using ir::Value;
using ir::Word;

namespace {

/// The condition that holds if the operands of a comparison change places.
Condition mirrored(Condition relation) {
  return relation == Condition::Below  ? Condition::Above
         : relation == Condition::Less ? Condition::Greater
                                       : relation;
}

bool is_whole_register(Type type) {
  const unsigned width = bit_width(type);
  return width >= 8 && std::has_single_bit(width);
}

}  // namespace

/// As `RegisterAllocator::in_register`, for an operation that leaves rax alone until it has read
/// it.
Register Operations::in_any_register(Value value, const Register& spare) {
  return registers_.in_register(value,
                                registers_.operand_of(value) == Operand::in(rax) ? rax : spare);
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

// ---- Tests -------------------------------------------------------------------------------------

Condition Operations::compare(Value left, Value right, Condition relation) {
  if (is_immediate(left) && !is_immediate(right)) {
    std::swap(left, right);
    relation = mirrored(relation);
  }
  const Operand first = registers_.operand_of(left);
  if (!is_immediate(right)) {
    const Register second = in_any_register(right, rcx);
    code_.cmp(in_any_register(left, rdx), second);
  } else if (first.kind == Operand::Kind::Frame) {
    code_.cmp(frame_word(first.index), right.bits());
  } else if (const Register number = in_any_register(left, r11); right.is(0)) {
    code_.test(number, number);
  } else {
    code_.cmp(number, right.bits());
  }
  return relation;
}

bool Operations::test_bits(const Operation& masking, Word bits) {
  const Word mask = masking.right().bits();
  const bool is_low_mask = (mask & (mask + 1)) == 0;
  if (!masking.right().is_constant() || mask > INT32_MAX || bits > mask ||
      (bits != 0 && !is_low_mask)) {
    return false;
  }
  Register number = registers_.in_register(masking.left(), rax);
  if (bits != 0) {
    code_.lea(eax, ptr[number - bits]);
    number = rax;
  }
  if (mask <= INT8_MAX) {
    code_.test(number.cvt8(), mask);
  } else {
    code_.test(number.cvt32(), mask);
  }
  return true;
}

std::optional<Condition> Operations::test(const Operation& operation) {
  const Type from = operation.left().type();
  const auto has_overflowed = [&](auto emit) {
    if (from != Type::I64) {
      return std::optional<Condition>();
    }
    emit();
    return std::optional(Condition::Overflow);
  };
  switch (operation.opcode) {
    case Opcode::Eq: return compare(operation.left(), operation.right(), Condition::Equal);
    case Opcode::ULt: return compare(operation.left(), operation.right(), Condition::Below);
    case Opcode::SLt:
      if (from == Type::I64) {
        return compare(operation.left(), operation.right(), Condition::Less);
      }
      read_signed(operation);
      code_.cmp(rax, rcx);
      return Condition::Less;
    case Opcode::AddOverflows:
      return has_overflowed([&] {
        read_signed(operation);
        code_.add(rax, rcx);
      });
    case Opcode::SubOverflows:
      return has_overflowed([&] {
        read_signed(operation);
        code_.sub(rax, rcx);
      });
    case Opcode::MulOverflows:
      return has_overflowed([&] {
        if (is_immediate(operation.right())) {
          code_.imul(rax, registers_.in_register(operation.left(), rax),
                     static_cast<int>(operation.right().bits()));
        } else {
          read_signed(operation);
          code_.imul(rax, rcx);
        }
      });
    case Opcode::FLt:
    case Opcode::FLe:
      if (from != Type::F64) {
        return std::nullopt;
      }
      read_doubles(operation);
      code_.ucomisd(xmm1, xmm0);  // Swapped, since only "above" is false when one is a NaN.
      return operation.opcode == Opcode::FLt ? Condition::Above : Condition::AboveOrEqual;
    default: return std::nullopt;
  }
}

// ---- Numbers -----------------------------------------------------------------------------------

/// Reads the left operand into the result's register, and calls `emit` with that and the right one.
template <class Emit>
Register Operations::combine(const Operation& operation, Emit emit) {
  const Register result = registers_.destination(operation);
  if (is_immediate(operation.right())) {
    registers_.read(result, operation.left());
    emit(result, static_cast<std::uint32_t>(operation.right().bits()));
  } else {
    const Register right = registers_.in_register(operation.right(), rcx);
    registers_.read(result, operation.left());
    emit(result, right);
  }
  return result;
}

Register Operations::add(const Operation& operation) {
  const Register result = registers_.destination(operation);
  if (is_immediate(operation.right())) {
    const Register left = registers_.in_register(operation.left(), rax);
    code_.lea(result, ptr[left + operation.right().bits()]);
  } else {
    const Register right = in_any_register(operation.right(), rcx);
    code_.lea(result, ptr[in_any_register(operation.left(), rdx) + right]);
  }
  code_.wrap(operation.type(), result);
  return result;
}

Register Operations::multiply(const Operation& operation) {
  const Register result = registers_.destination(operation);
  if (is_immediate(operation.right())) {
    code_.imul(result, registers_.in_register(operation.left(), rax),
               static_cast<int>(operation.right().bits()));
  } else {
    const Register right = registers_.in_register(operation.right(), rcx);
    registers_.read(result, operation.left());
    code_.imul(result, right);
  }
  code_.wrap(operation.type(), result);
  return result;
}

Register Operations::shift(const Operation& operation) {
  const Type type = operation.type();
  const bool is_by_constant = operation.right().is_constant();
  if (type != Type::I64 && (!is_by_constant || operation.opcode == Opcode::RotateLeft)) {
    return call_definition(operation);
  }
  const Register result = registers_.destination(operation);
  if (!is_by_constant) {
    registers_.read(rcx, operation.right());
  }
  registers_.read(result, operation.left());
  const auto shift_by = [&](const auto& count) {
    switch (operation.opcode) {
      case Opcode::Shl: code_.shl(result, count); break;
      case Opcode::LShr: code_.shr(result, count); break;
      case Opcode::RotateLeft: code_.rol(result, count); break;
      default: code_.sign_extend(result, type); code_.sar(result, count);
    }
  };
  if (is_by_constant) {
    shift_by(static_cast<int>(operation.right().bits() % bit_width(type)));
  } else {
    shift_by(cl);
  }
  if (operation.opcode != Opcode::LShr) {
    code_.wrap(type, result);
  }
  return result;
}

Register Operations::divide(const Operation& operation) {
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
  return rax;
}

Register Operations::compute_on_doubles(const Operation& operation) {
  read_doubles(operation);
  switch (operation.opcode) {
    case Opcode::FAdd: code_.addsd(xmm0, xmm1); break;
    case Opcode::FSub: code_.subsd(xmm0, xmm1); break;
    case Opcode::FMul: code_.mulsd(xmm0, xmm1); break;
    case Opcode::FDiv: code_.divsd(xmm0, xmm1); break;
    default: code_.sqrtsd(xmm0, xmm0);
  }
  const Register result = registers_.destination(operation);
  code_.movq(result, xmm0);
  return result;
}

Register Operations::call_definition(const Operation& operation) {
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
  return rax;
}

Register Operations::compute(const Operation& operation) {
  const Type from = operation.left().type();
  switch (operation.opcode) {
    case Opcode::Add: return add(operation);
    case Opcode::Mul: return multiply(operation);
    case Opcode::Sub:
      return combine(operation, [&](const Register& left, auto right) {
        code_.sub(left, right);
        code_.wrap(from, left);
      });
    case Opcode::And:
      return combine(operation, [&](const Register& left, auto right) { code_.and_(left, right); });
    case Opcode::Or:
      return combine(operation, [&](const Register& left, auto right) { code_.or_(left, right); });
    case Opcode::Xor:
      return combine(operation, [&](const Register& left, auto right) { code_.xor_(left, right); });
    case Opcode::SDiv:
    case Opcode::UDiv:
    case Opcode::SRem:
    case Opcode::URem: return divide(operation);
    case Opcode::Shl:
    case Opcode::LShr:
    case Opcode::AShr:
    case Opcode::RotateLeft: return shift(operation);

    case Opcode::FAdd:
    case Opcode::FSub:
    case Opcode::FMul:
    case Opcode::FDiv:
    case Opcode::FSqrt:
      return from == Type::F64 ? compute_on_doubles(operation) : call_definition(operation);
    case Opcode::SIToFP:
      if (operation.type() != Type::F64) {
        return call_definition(operation);
      }
      registers_.read(rax, operation.left());
      code_.sign_extend(rax, from);
      code_.xorps(xmm0, xmm0);
      code_.cvtsi2sd(xmm0, rax);
      code_.movq(rax, xmm0);
      return rax;

    case Opcode::ZExt:
    case Opcode::Bitcast:
    case Opcode::Trunc:
    case Opcode::SExt: {
      const Register result = registers_.destination(operation);
      registers_.read(result, operation.left());
      code_.sign_extend(result, operation.opcode == Opcode::SExt ? from : Type::I64);
      code_.wrap(operation.type(), result);
      return result;
    }
    case Opcode::Select:
      registers_.read(rcx, operation.arguments[1]);
      registers_.read(rdx, operation.arguments[2]);
      compare(operation.left(), Value::boolean(false), Condition::Equal);
      code_.mov(rax, rdx);
      code_.cmovne(rax, rcx);
      return rax;
    default: return call_definition(operation);
  }
}

// ---- Memory ------------------------------------------------------------------------------------

Xbyak::RegExp Operations::at_address(Word address, const Register& spare) {
  if (const Word distance = address - ir::word_of(request_.context);
      request_.context != nullptr && fits_immediate(distance)) {
    return in_context(distance);
  }
  code_.mov(spare, address);
  return spare;
}

/// The address of a load or a store. Computing it may change rax and rdx. With `may_use_thread`,
/// the access must be the very next instruction, since this may write a prefix for it.
Xbyak::RegExp Operations::address_of(const Operation& access, bool may_use_thread) {
  if (access.left().is_constant()) {
    const Word address = access.left().bits() + access.offset;
    const Word distance = address - request_.thread_pointer;
    if (!may_use_thread || request_.thread_pointer == 0 || !fits_immediate(distance)) {
      return at_address(address, rax);
    }
    code_.putSeg(Xbyak::util::fs);
    return {distance};
  }
  const Register base = registers_.in_register(access.left(), rax);
  if (fits_immediate(access.offset)) {
    return base + access.offset;
  }
  code_.mov(rdx, access.offset);
  return base + rdx;
}

Register Operations::load(const Operation& load) {
  if (!is_whole_register(load.type())) {
    const Xbyak::RegExp address = address_of(load, false);
    registers_.around_call([&] {
      code_.lea(rsi, ptr[address]);
      code_.mov(edi, static_cast<unsigned>(load.type()));
      code_.call_address(reinterpret_cast<Word>(&ir::load));
    });
    return rax;
  }
  const Register result = registers_.destination(load);
  const Xbyak::RegExp address = address_of(load, true);
  switch (bit_width(load.type())) {
    case 64: code_.mov(result, qword[address]); break;
    case 32: code_.mov(result.cvt32(), dword[address]); break;
    case 16: code_.movzx(result.cvt32(), word[address]); break;
    default: code_.movzx(result.cvt32(), byte[address]);
  }
  return result;
}

void Operations::store(const Operation& store) {
  const Value value = store.right();
  const unsigned bytes = byte_size(value.type());
  if (bytes >= 4 && std::has_single_bit(bytes) && is_immediate(value)) {
    code_.mov((bytes == 8 ? qword : dword)[address_of(store, true)], value.bits());
    return;
  }
  const bool has_base = registers_.operand_of(store.left()).kind == Operand::Kind::Register;
  const Register bits = has_base && std::has_single_bit(bytes) ? in_any_register(value, rcx)
                                                               : registers_.in_register(value, rcx);
  const Xbyak::RegExp address = address_of(store, std::has_single_bit(bytes));
  switch (bytes) {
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
