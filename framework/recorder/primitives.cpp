#include "recorder/primitives.hpp"

#include "optimizer/sweep.hpp"
#include "support/messages.hpp"

namespace weft::recorder {
namespace {

using ir::Flag;
using ir::Opcode;
using ir::Operation;
using ir::Primitive;
using ir::Role;
using ir::Type;
using ir::Value;
using ir::Word;
using jitcode::Instruction;
using jitcode::Kind;
using jitcode::Operand;

constexpr unsigned most_steps_in_body = 200;
constexpr float unlikely = 0.001F;

Word call_natively(Word thunk, Word function, Word argument) {
  std::array<Word, ir::most_results> values{argument};
  reinterpret_cast<ir::Thunk>(thunk)(function, values.data());
  return values[0];
}

/// A trace makes an object only when it escapes, where the interpreter would not expect a throw.
void* delayed_new(std::size_t bytes) noexcept {
  void* memory = ::operator new(bytes, std::nothrow);
  if (memory == nullptr) {
    support::exit_out_of_memory("at a 'new' in compiled code");
  }
  return memory;
}

void* delayed_new_thunk(Word /*function*/, Word* values) {
  values[0] = ir::word_of(delayed_new(values[0]));
  return nullptr;
}

void find_range(Primitive& unbox) {
  optimizer::Sweep sweep({}, {});
  ir::Renaming renaming;
  sweep.output.new_block();
  renaming.bind(unbox.body.blocks[0].parameters[0], sweep.output.new_variable(Type::Ref));
  for (const Operation& operation : unbox.body.blocks[0].operations) {
    if (operation.opcode == Opcode::Finish) {
      const optimizer::Interval range =
          sweep.knowledge.bounds.of(renaming(operation.left()), sweep);
      unbox.least = range.low;
      unbox.greatest = range.high;
    } else {
      const Value result = sweep.emit(renaming.copy(operation, sweep.output));
      renaming.bind(operation.result, result);
    }
  }
}

}  // namespace

/// Follows both sides of each branch, and so copies the code behind a join.
class Primitives::Unfolder {
 public:
  Unfolder(Primitives& owner, const jitcode::Function& function)
      : owner_(owner), image_(owner.image_), function_(function) {}

  ir::Trace run() {
    Registers registers(function_.register_count);
    body_.new_block();
    for (std::size_t index = 0; index < function_.parameter_count; ++index) {
      const auto type = static_cast<Type>(image_.lists[function_.parameter_types][index]);
      registers[index] = body_.blocks[0].parameters.emplace_back(body_.new_variable(type));
    }
    return function_.code.count != 0 && unfold(0, 0, registers) ? std::move(body_) : ir::Trace();
  }

 private:
  using Registers = std::vector<Value>;

  [[nodiscard]] Value value(Operand operand, const Registers& registers) const {
    return jitcode::is_constant(operand)
               ? Value::constant(image_.constant_types[~operand], image_.constant(operand))
               : registers[operand];
  }

  Value write(ir::BlockId block, Operation operation, Type type = Type::Void) {
    if (type != Type::Void) {
      operation.result = body_.new_variable(type);
    }
    return body_.blocks[block].operations.emplace_back(std::move(operation)).result;
  }

  Value base_of(ir::BlockId block, const Instruction& access, const Registers& registers) {
    const Value base = value(access.a, registers);
    return access.c == jitcode::unused
               ? base
               : write(block,
                       {.opcode = Opcode::Add, .arguments = {base, value(access.c, registers)}},
                       Type::I64);
  }

  bool unfold(ir::BlockId block, std::uint32_t next, Registers registers) {
    const auto at = [&](Operand operand) { return value(operand, registers); };
    while (++steps_ < most_steps_in_body) {
      const Instruction& now = image_.code_of(function_)[next++];
      const std::span<const Operand> list = image_.lists[now.list];
      switch (now.kind) {
        case Kind::Compute: {
          ir::Arguments operands{at(now.a), at(now.b), at(now.c)};
          operands.resize(arity(now.opcode));
          registers[now.result] =
              write(block, {.opcode = now.opcode, .arguments = operands}, now.type);
          break;
        }
        case Kind::Load:
          registers[now.result] = write(block,
                                        {.opcode = Opcode::Load,
                                         .arguments = {base_of(block, now, registers)},
                                         .offset = now.offset,
                                         .alias = now.index},
                                        now.type);
          break;
        case Kind::Store:
          write(block, {.opcode = Opcode::Store,
                        .arguments = {base_of(block, now, registers), at(now.b)},
                        .offset = now.offset,
                        .alias = now.index});
          break;
        case Kind::Call:
          if (!call(block, now, registers)) {
            return false;
          }
          break;
        case Kind::Goto:
          for_each_move(image_, now, [&](Operand to, Operand from) { registers[to] = at(from); });
          next = now.target;
          break;
        case Kind::Branch: return branch(block, now, registers);
        case Kind::Switch:
          for (std::size_t index = 0; index < list.size(); index += 2) {
            const Value is_case = write(
                block,
                {.opcode = Opcode::Eq,
                 .arguments = {at(now.a),
                               Value::constant(at(now.a).type(), image_.constant(list[index]))}},
                Type::I1);
            const ir::BlockId side = body_.new_block();
            write(block, {.opcode = Opcode::Branch,
                          .arguments = {is_case, Value::boolean(false)},
                          .target = side,
                          .failure_rate = 0.5F});
            if (!unfold(side, list[index + 1], registers)) {
              return false;
            }
          }
          next = now.otherwise;
          break;
        case Kind::Return:
          write(block, {.opcode = Opcode::Finish,
                        .arguments = list.empty() ? ir::Arguments() : ir::Arguments{at(list[0])}});
          return true;
        default: return false;
      }
    }
    return false;
  }

  bool branch(ir::BlockId block, const Instruction& branch, const Registers& registers) {
    const ir::BlockId side = body_.new_block();
    const bool usually = branch.offset >= 0;
    write(block, {.opcode = Opcode::Branch,
                  .arguments = {value(branch.a, registers), Value::boolean(usually)},
                  .target = side,
                  .failure_rate = branch.offset != 0 ? unlikely : 0.5F});
    return unfold(block, usually ? branch.target : branch.otherwise, registers) &&
           unfold(side, usually ? branch.otherwise : branch.target, registers);
  }

  bool call(ir::BlockId block, const Instruction& call, Registers& registers) {
    const jitcode::Signature& signature = image_.signatures[call.index];
    const Value target = value(call.a, registers);
    const jitcode::Function* callee =
        target.is_constant() ? owner_.program_.function_at(target.bits()) : nullptr;
    if (callee == nullptr || call.may_throw || !signature.is_plain) {
      return false;
    }
    const Primitive plain{.function = target.bits(),
                          .thunk = image_.constant(signature.thunk),
                          .result = signature.results[0]};
    ir::Arguments arguments;
    for (const Operand operand : image_.lists[call.list]) {
      arguments.push_back(value(operand, registers));
    }
    if (arguments.empty() && callee->effects.has(Flag::Elidable) && is_integer(plain.result)) {
      registers[call.result] =
          Value::constant(plain.result, call_natively(plain.thunk, plain.function, 0));
      return true;
    }
    Operation operation = plain.call(arguments);
    operation.primitive =
        callee->role != Role::None && callee->role < Role::New ? &owner_.all_.at(callee) : nullptr;
    const Type type = operation.type();
    registers[call.result] = write(block, std::move(operation), type);
    return true;
  }

  Primitives& owner_;
  const jitcode::Image& image_;
  const jitcode::Function& function_;
  ir::Trace body_;
  unsigned steps_ = 0;
};

const Primitive& Primitives::of(const jitcode::Function& function) {
  if (all_.empty()) {
    describe_all();
  }
  return all_.at(&function);
}

void Primitives::describe_all() {
  for (const jitcode::Function& function : image_.functions) {
    if (function.role != Role::None) {
      const jitcode::Signature& signature = image_.signatures[function.signature];
      all_[&function] = {.role = function.role,
                         .name = image_.string(function.name),
                         .function = image_.constant(function.address),
                         .thunk = image_.constant(signature.thunk),
                         .result = signature.results[0],
                         .is_authors = function.is_authors_allocator,
                         .writes = function.is_authors_allocator ? function.writes : ir::no_memory,
                         .is_immediate = function.effects.has(Flag::Elidable)};
    }
  }
  for (auto& [function, primitive] : all_) {
    primitive.body = Unfolder(*this, *function).run();
    if (primitive.role == Role::Unbox && is_integer(primitive.result) &&
        primitive.body.blocks.size() == 1) {
      find_range(primitive);
    }
    if (primitive.role == Role::New && !primitive.is_authors) {
      primitive.function = reinterpret_cast<Word>(&delayed_new);
      primitive.thunk = reinterpret_cast<Word>(&delayed_new_thunk);
    }
    if (primitive.role == Role::Box) {
      relate(primitive, function->pair);
    } else if (primitive.role == Role::Singleton) {
      relate_singleton(primitive);
    }
  }
}

void Primitives::relate(Primitive& box, std::uint32_t pair) {
  const Word sample = call_natively(box.thunk, box.function, 0);
  for (auto& [function, other] : all_) {
    if (other.role == Role::Unbox && function->pair == pair) {
      box.unbox = &other;
    } else if (other.role == Role::Test) {
      box.test_results.emplace_back(
          &other,
          Value::constant(other.result, call_natively(other.thunk, other.function, sample)));
      other.boxes.push_back(&box);
    }
  }
}

void Primitives::relate_singleton(const Primitive& singleton) {
  const Word immediate = call_natively(singleton.thunk, singleton.function, 0);
  for (auto& [function, test] : all_) {
    if (test.role == Role::Test && !ir::is_address(immediate)) {
      const Value result =
          Value::constant(test.result, call_natively(test.thunk, test.function, immediate));
      if (!result.is(0)) {
        test.singletons.push_back({result, Value::constant(Type::Ref, immediate)});
      }
    }
  }
}

}  // namespace weft::recorder
