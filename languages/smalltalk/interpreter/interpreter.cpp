// The portal and its dispatch loop. A guest call is a C++ call of activate().
#include "interpreter/interpreter.hpp"

#include "debugging/context.hpp"
#include "debugging/stopping.hpp"
#include "interpreter/home.hpp"
#include "interpreter/instructions.hpp"
#include "objects/integers.hpp"

namespace st {
namespace {

// One do: serves every block in a program. With the block among the greens, each gets a loop of its
// own, in which it is inlined.
struct Entry {
  BOOST_HANA_DEFINE_STRUCT(Entry, (const Code*, code), (const Code*, looped_block));
};
struct Position {
  BOOST_HANA_DEFINE_STRUCT(Position, (const Code*, code), (const Code*, looped_block),
                           (std::size_t, pc));
};

std::string describe_entry(const Entry& entry) { return entry.code->describe(0); }
std::string describe_position(const Position& position) {
  return position.code->describe(position.pc);
}

constexpr weft::Driver<Entry> entry_driver{"smalltalk call", {.location = describe_entry}};
constexpr weft::Driver<Position> loop_driver{"smalltalk", {.location = describe_position}};

// What happens when an inlined send must be sent after all; see SharedRegisters.
[[gnu::cold]] Ref finish_shared(const Code* code, std::size_t test, weft::ActivationView slots,
                                Ref receiver, Depth depth);
[[gnu::cold]] Ref send_inlined(const Code* code, std::size_t test, SharedRegisters registers,
                               Ref receiver, Depth depth);

/// The frame of a method or a block. A Context of it outlives it with a copy of its slots.
class Activation : public weft::ActivationFrame {
 public:
  [[gnu::always_inline]] explicit Activation(const Code* code)
      : ActivationFrame(code->frame_size), code_(code) {}
  Activation(const Activation&) = delete;
  Activation& operator=(const Activation&) = delete;
  [[gnu::always_inline]] ~Activation() {
    if (code_->live_contexts != 0) [[unlikely]] {
      Context::outlive(*code_, view());
    }
  }

 private:
  const Code* code_;
};

enum class Test { Holds, Fails, NeedsSend };

/// Whether a conditional jump is taken.
[[gnu::always_inline]] inline Test test(const Vm& vm, Op op, Ref value) {
  if (op == Op::JumpIfTrue || op == Op::JumpIfFalse) {
    if (value == boolean(op == Op::JumpIfTrue)) {
      return Test::Holds;
    }
    return value == boolean(op != Op::JumpIfTrue) ? Test::Fails : Test::NeedsSend;
  }
  if (op == Op::ExpectNumber) {
    return is_number(value) ? Test::Fails : Test::NeedsSend;
  }
  if (vm.has_custom_nil_tests) {
    return Test::NeedsSend;
  }
  return (value == nil()) == (op == Op::JumpIfNil) ? Test::Holds : Test::Fails;
}

const InlinedSend* inlined_send_at(const Code& code, std::size_t test) {
  const auto found = std::ranges::find(code.inlined_sends, test, &InlinedSend::test);
  return found != code.inlined_sends.end() ? &*found : nullptr;
}

/// Is inlined into the portal, so that both merge points stand in one function.
template <class Registers>
[[gnu::always_inline]] inline Ref dispatch(const Code* code, const Code* looped_block,
                                           std::size_t pc, Registers registers, Depth depth) {
  while (true) {
    if constexpr (!Registers::are_shared) {
      loop_driver.jit_merge_point({code, looped_block, pc});
    } else if (pc == registers.end()) {
      return failed();  // The inlined block is over.
    }
    // These are read after the merge point, so that they are constants and not reds.
    Vm& vm = *code->vm;
    const Instruction& instruction = code->instructions[pc++];
    const Here here{registers.slots(), &instruction, depth};
    const auto operands = [&] { return registers.slots().from(instruction.b.index()); };

    // A case that cannot unwind puts its result and continues. The others break.
    Ref result;
    // Most comparisons feed a jump, which is then taken at once.
    const auto compares_and_jumps = [&](auto relation) __attribute__((always_inline)) {
      result = arithmetic<decltype(relation)>(vm, registers, here);
      const Instruction& next = code->instructions[pc];
      if (Registers::are_shared || next.op != Op::JumpIfFalse || !instruction.a.is_temporary() ||
          next.b != instruction.a) {
        return false;
      }
      if (result == boolean(true)) {
        ++pc;
        return true;
      }
      if (result == boolean(false)) {
        pc = next.n;
        return true;
      }
      return false;
    };
    switch (instruction.op) {
      case Op::Move: registers.put(instruction.a, registers.take(instruction.b)); continue;
      case Op::Copy: registers.put(instruction.a, registers.peek(instruction.b)); continue;
      case Op::Clear: clear(registers.slots().from(instruction.a.index()), instruction.n); continue;
      case Op::LoadNil: registers.put(instruction.a, nil()); continue;
      case Op::LoadInteger:
        registers.put(instruction.a, weft::box_integer(instruction.n));
        continue;
      case Op::LoadLiteral:
      case Op::LoadWorkspace:
        registers.put(instruction.a, operand_of<weft::QuasiImmutableRoot>(instruction).get());
        continue;
      case Op::LoadGlobal:
        result = operand_of<Global>(instruction).value.get();
        if (result == Ref()) [[unlikely]] {
          const weft::CallSite call = here.call_site();
          result = load_unbound(vm, operand_of<Global>(instruction), registers.peek(self_register),
                                depth);
        }
        break;
      case Op::StoreGlobal: {
        const weft::CallSite call = here.call_site();
        result =
            store_global(vm, operand_of<Global>(instruction), registers.take(instruction.b), depth);
        break;
      }
      case Op::LoadContext: {
        const weft::CallSite call = here.call_site();
        result = Context::of_innermost(vm);
        break;
      }
      case Op::LoadField:
        result =
            with_field(vm, registers, here, [](weft::Field& field, Ref self, std::size_t index) {
              return guest_value(field.get(self, index));
            });
        break;
      case Op::StoreField:
        result = with_field(
            vm, registers, here,
            [registers, source = instruction.b](weft::Field& field, Ref self, std::size_t index) {
              field.set(self, index, registers.peek(source));
              return guest_value(registers.peek(source));
            });
        static_cast<void>(registers.take(instruction.b));
        break;
      case Op::MakeCell:
        registers.put(instruction.a,
                      weft::allocate_with(cell_class, registers.take(instruction.b)));
        continue;
      case Op::LoadCell:
        registers.put(instruction.a, weft::slot(registers.take(instruction.b), 0));
        continue;
      case Op::StoreCell:
        registers.note_value(registers.peek(instruction.c));
        weft::set_slot(registers.take(instruction.b), 0, registers.take(instruction.c));
        continue;
      case Op::MakeArray:
        result = make_array(operands(), instruction.n);
        clear(operands(), instruction.n);
        break;
      case Op::MakeBlock:
        registers.put(instruction.a, make_closure(operand_of<Code>(instruction), registers));
        continue;
      case Op::MakeHome: registers.put(instruction.a, home::make(vm)); continue;
      case Op::Define: {
        const weft::CallSite call = here.call_site();
        result = run_definition(vm, operand_of<ast::Class>(instruction), depth);
        break;
      }

      case Op::Send: {
        const weft::CallSite call = here.call_site();
        result = send_at(vm, operand_of<SendSite>(instruction), class_index_of(operands().get(0)),
                         {operands(), depth});
        break;
      }
      case Op::SendSuper: {
        const weft::CallSite call = here.call_site();
        result = send_super(*code, operand_of<SendSite>(instruction), {operands(), depth});
        break;
      }
      case Op::Proceed: {
        const weft::CallSite call = here.call_site();
        result = send_proceed(vm, operand_of<SendSite>(instruction), {operands(), depth});
        break;
      }

      case Op::Add: result = arithmetic<std::plus<>>(vm, registers, here); break;
      case Op::Subtract: result = arithmetic<std::minus<>>(vm, registers, here); break;
      case Op::Multiply: result = arithmetic<Times>(vm, registers, here); break;
      case Op::Less:
        if (compares_and_jumps(std::less())) {
          continue;
        }
        break;
      case Op::LessOrEqual:
        if (compares_and_jumps(std::less_equal())) {
          continue;
        }
        break;
      case Op::Greater:
        if (compares_and_jumps(std::greater())) {
          continue;
        }
        break;
      case Op::GreaterOrEqual:
        if (compares_and_jumps(std::greater_equal())) {
          continue;
        }
        break;
      case Op::Equal:
        if (compares_and_jumps(std::equal_to())) {
          continue;
        }
        break;

      case Op::Jump: pc = instruction.n; continue;
      case Op::Loop:
        if (poll(vm, here) == unwinding()) {
          return unwinding();
        }
        pc = instruction.n;
        if constexpr (!Registers::are_shared) {
          loop_driver.can_enter_jit({code, looped_block, pc});
        }
        continue;
      case Op::JumpIfTrue:
      case Op::JumpIfFalse:
      case Op::JumpIfNil:
      case Op::JumpIfNotNil:
      case Op::ExpectNumber: {
        const Ref receiver = registers.take(instruction.b);
        const Test outcome = test(vm, instruction.op, receiver);
        if (outcome == Test::Fails) {
          continue;
        }
        if (outcome == Test::Holds) {
          registers.note_value(nil());
          pc = instruction.n;
          continue;
        }
        if constexpr (!Registers::are_shared) {
          return finish_shared(code, pc - 1, registers.slots(), receiver, depth);
        } else if (send_inlined(code, pc - 1, registers, receiver, depth) == unwinding()) {
          return unwinding();
        }
        pc = inlined_send_at(*code, pc - 1)->end;
        continue;
      }

      case Op::Return:
        if constexpr (Registers::are_shared) {
          if (const Ref block = registers.extras().get(Registers::block); block != nil()) {
            const weft::CallSite call = here.call_site();
            return home::return_to(vm, registers.extras().get(Registers::home),
                                   registers.take(instruction.b), registers.peek(self_register),
                                   block, depth);
          }
        }
        return guest_value(registers.take(instruction.b));
      case Op::ReturnHome: {
        const weft::CallSite call = here.call_site();
        return home::return_to(vm, registers.peek(instruction.c), registers.take(instruction.b),
                               registers.peek(self_register), registers.peek(code->closure), depth);
      }
      default: __builtin_unreachable();
    }
    if (result == unwinding()) [[unlikely]] {
      return unwinding();
    }
    registers.put(instruction.a, result);
  }
}

WEFT_UNROLL_SAFE void fill_frame(const Code& code, weft::ActivationView frame, Ref receiver,
                                 Ref first, weft::FrameView arguments) {
  for (std::size_t i = 1; i <= code.arity; ++i) {
    frame.set(i, i == 1 ? first : arguments.get(i));
  }
  if (!code.is_block) {
    frame.set(0, receiver);
    if (code.keeper->exists()) [[unlikely]] {
      frame.set(code.keeper->index(), code.keeper_object->get());
    }
    return;
  }
  frame.set(0, weft::immutable_slot(receiver, closure::self));
  for (std::size_t i = 0; i < code.captures.size(); ++i) {
    frame.set(1 + code.arity + i, weft::immutable_slot(receiver, closure::first_capture + i));
  }
  PlainRegisters(frame).put(code.closure, receiver);
}

// ---- Inlined sends that are sent after all -----------------------------------------------------

/// The slots of a closure of an inlined block, after its closure::code.
namespace inlined {
enum : std::size_t { owner = closure::code + 1, block, home, first_variable };
}

WEFT_DONT_LOOK_INSIDE Ref dispatch_shared(const Code* code, std::size_t pc,
                                          SharedRegisters registers, Depth depth) {
  return dispatch(code, nullptr, pc, registers, depth);
}

Ref close_over(const Code* code, const InlinedSend& site, const InlinedSend::Argument& block,
               SharedRegisters registers) {
  const std::size_t arity = block.parameter.exists() ? 1 : 0;
  const Ref result = weft::allocate(first_block_class + arity, weft::Format::Fixed,
                                    inlined::first_variable + site.live_variables);
  weft::set_slot(result, closure::code, box_address(code->vm->inlined_block_codes[arity]));
  weft::set_slot(result, inlined::owner, box_address(code));
  weft::set_slot(result, inlined::block, box_address(&block));
  weft::set_slot(result, inlined::home, registers.extras().get(SharedRegisters::home));
  for (std::size_t i = 0; i < site.live_variables; ++i) {
    weft::set_slot(result, inlined::first_variable + i, registers.share(i));
  }
  return result;
}

/// Puts the answer where the inlined code would have. Returns nil or unwinding().
Ref send_inlined(const Code* code, std::size_t test, SharedRegisters registers, Ref receiver,
                 Depth depth) {
  Vm& vm = *code->vm;
  const weft::CallSite call(registers.slots(), &code->instructions[test]);
  const InlinedSend* site = inlined_send_at(*code, test);
  if (site == nullptr) {
    return refuse_resumption(
        vm, signal(vm, depth, "Error", "the condition of a loop is neither true nor false"), depth);
  }
  const weft::Frame message(1 + site->arguments.size());
  message.set(0, receiver);
  std::size_t next = 1;
  for (const InlinedSend::Argument& argument : site->arguments) {
    message.set(next++, argument.value.exists() ? registers.peek(argument.value)
                                                : close_over(code, *site, argument, registers));
  }
  const Ref result = send(vm, vm.intern(site->selector), {message.view(), depth});
  if (result == unwinding()) {
    return unwinding();
  }
  registers.put(site->result, result);
  return nil();
}

/// Runs the rest of an activation, from its first such send on.
Ref finish_shared(const Code* code, std::size_t test, weft::ActivationView slots, Ref receiver,
                  Depth depth) {
  const weft::Frame extras(SharedRegisters::extra_count);
  extras.set(SharedRegisters::home, home::make(*code->vm));
  const SharedRegisters registers(slots, extras.view(), SIZE_MAX);
  const Ref result =
      send_inlined(code, test, registers, receiver, depth) == unwinding()
          ? unwinding()
          : dispatch_shared(code, inlined_send_at(*code, test)->end, registers, depth);
  if (code->home->exists()) {
    slots.set(code->home->index(), registers.peek(code->home));  // For the portal to read.
  }
  return home::leave(*code->vm, extras.get(SharedRegisters::home), result);
}

}  // namespace

WEFT_DONT_LOOK_INSIDE Ref run_inlined_block(Vm& vm, Arguments arguments) {
  const Depth depth = arguments.depth + 1;
  if (check_depth(vm, depth) == unwinding()) {
    return unwinding();
  }
  const auto* code = unbox_address<const Code>(weft::slot(arguments[0], inlined::owner));
  const auto& block =
      *unbox_address<const InlinedSend::Argument>(weft::slot(arguments[0], inlined::block));
  const Activation frame(code);
  for (std::size_t i = inlined::first_variable; i < weft::slot_count(arguments[0]); ++i) {
    frame.set(i - inlined::first_variable, weft::slot(arguments[0], i));
  }
  if (block.parameter.exists()) {
    frame.set(block.parameter.index(), arguments[1]);
  }
  const weft::Frame extras(SharedRegisters::extra_count);
  extras.set(SharedRegisters::home, weft::slot(arguments[0], inlined::home));
  extras.set(SharedRegisters::block, arguments[0]);

  const SharedRegisters registers(frame.view(), extras.view(), block.end);
  const Ref result = dispatch_shared(code, block.start, registers, depth);
  if (result != failed()) {
    return result;
  }
  return block.result.exists() ? registers.peek(block.result)
                               : extras.get(SharedRegisters::last_value);
}

Ref activate(const Code* code, const Code* looped_block, Ref receiver, Ref first, Depth depth,
             weft::FrameView slots) {
  entry_driver.jit_merge_point({code, looped_block});
  const Activation frame(code);
  fill_frame(*code, frame.view(), receiver, first, slots);
  if (check_entry(*code->vm, {frame.view(), &code->instructions[0], depth}) == unwinding()) {
    return unwinding();
  }
  const Ref result = dispatch(code, looped_block, 0, PlainRegisters(frame.view()), depth);
  return code->home->exists() ? home::leave(*code->vm, frame.get(code->home->index()), result)
                              : result;
}

}  // namespace st
