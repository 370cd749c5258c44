#include "interpreter.hpp"

#include <memory>
#include <weft/jit.hpp>

#include "operators.hpp"

namespace python {
namespace {

using weft::box_boolean;
using weft::box_integer;
using weft::FrameView;
using weft::unbox_integer;

/// Reads an operand and clears its slot. An object that is left in a slot stays alive, and a trace
/// would have to make it.
Ref take(FrameView slots, std::size_t index) {
  const Ref value = slots.get(index);
  slots.set(index, {});
  return value;
}

/// Calls `action` with 0, 1, 2... The count comes from the code, so a trace unrolls the loop.
template <class Action>
WEFT_UNROLL_SAFE void unrolled(std::size_t count, Action action) {
  for (std::size_t index = 0; index < count; ++index) {
    action(index);
  }
}

void clear(FrameView slots, std::size_t count) {
  unrolled(count, [slots](std::size_t index) { slots.set(index, {}); });
}

// ---- Attributes --------------------------------------------------------------------------------

Ref find_in_class(Program& program, Ref object, Name name) {
  switch (weft::class_index(object)) {
    case ClassKind: return class_in(object).find_method(name);
    case weft::string_class: return program.string_methods.find_method(name);
    case weft::list_class: return program.list_methods.find_method(name);
    case weft::dictionary_class: return program.dictionary_methods.find_method(name);
    default: return {};
  }
}

/// A trace that goes on to call a method does not make the bound one.
Ref get_attribute(Program& program, Ref object, const weft::ReadSite& site) {
  Ref found;
  if (is_a(InstanceKind, object)) {
    const weft::Property property = site.find(object);
    if (property.is_in(object)) {
      return property.get(object);
    }
    found = property.method();
  } else {
    found = find_in_class(program, object, site.name());
  }
  if (found.is_null()) {
    fail_on_name("AttributeError", "object has no attribute '%'", site.name());
  }
  const bool binds =
      (is_a(FunctionKind, found) || is_a(BuiltinKind, found)) && !is_a(ClassKind, object);
  return binds ? weft::allocate_with(BoundMethodKind, object, found) : found;
}

void set_attribute(Ref object, const Site& site, Ref value) {
  if (is_a(InstanceKind, object)) {
    site.write.set(object, value);
  } else if (is_a(ClassKind, object)) {
    class_in(object).define_method(site.read.name(), value);
  } else {
    fail_on_type("AttributeError", "cannot set an attribute of a '%' object", object);
  }
}

void delete_attribute(Ref object, Name name) {
  if (!is_a(InstanceKind, object) || !weft::remove_property(object, name)) {
    fail_on_name("AttributeError", "cannot delete the attribute '%'", name);
  }
}

// ---- Calls -------------------------------------------------------------------------------------

Ref call_function(Program& program, Ref function, Arguments arguments) {
  if (is_a(FunctionKind, function)) {
    return call_code(weft::promote(target_of<Code>(function)), arguments);
  }
  if (!is_a(BuiltinKind, function)) {
    fail_on_type("TypeError", "'%' object is not callable", function);
  }
  const Builtin* builtin = weft::promote(target_of<Builtin>(function));
  if (arguments.count < builtin->fewest_arguments || arguments.count > builtin->most_arguments) {
    fail_on_name("TypeError", "wrong number of arguments for %()",
                 program.names.intern(builtin->name));
  }
  return builtin->run(program, arguments);
}

/// The first of `all` is the callee. A receiver takes its place.
Ref call(Program& program, Arguments all) {
  const Ref callee = all[0];
  if (is_a(BoundMethodKind, callee)) {
    all.values.set(0, weft::immutable_slot(callee, 0));
    return call_function(program, weft::immutable_slot(callee, 1), all);
  }
  if (!is_a(ClassKind, callee)) {
    return call_function(program, callee, {all.values.from(1), all.count - 1, all.depth});
  }
  Class& cls = class_in(callee);
  all.values.set(0, weft::make_instance(InstanceKind, cls, callee));
  if (const Ref init = cls.find_method(program.init); !init.is_null()) {
    call_function(program, init, all);
  } else if (all.count != 1) {
    fail_on_type("TypeError", "%() takes no arguments", all[0]);
  }
  return all[0];
}

// ---- Generators and iteration ------------------------------------------------------------------

namespace generator {

constexpr std::size_t pc_slot = 1;
constexpr std::size_t first_saved = 2;
// These stand for a pc.
constexpr std::int64_t running = -1;
constexpr std::int64_t ended = -2;

/// Keeps the `count` slots that are in use at `pc`.
void save(Ref self, std::size_t pc, FrameView frame, std::size_t count) {
  weft::set_slot(self, pc_slot, box_integer(static_cast<std::int64_t>(pc)));
  unrolled(count, [=](std::size_t i) { weft::set_slot(self, first_saved + i, frame.get(i)); });
}

void end(const Code* code, FrameView frame) {
  weft::set_slot(frame.get(code->frame_size - 1), pc_slot, box_integer(ended));
}

}  // namespace generator

/// A loop's state is three slots: what it goes over, a position, and the version of a dictionary.
void begin_iteration(FrameView state) {
  const Ref source = state.get(0);
  state.set(1, is_a(RangeKind, source) ? weft::immutable_slot(source, 0) : box_integer(0));
  if (weft::is_dictionary(source)) {
    state.set(2, box_integer(static_cast<std::int64_t>(weft::dictionary_version(source))));
  }
}

/// Returns null at the end.
Ref next_item(FrameView state, weft::CallDepth depth) {
  const Ref source = state.get(0);
  if (is_a(GeneratorKind, source)) {
    return resume(source, depth);
  }
  const std::int64_t position = unbox_integer(state.get(1));
  switch (weft::class_index(source)) {
    case RangeKind: {
      const std::int64_t stop = unbox_integer(weft::immutable_slot(source, 1));
      const std::int64_t step = unbox_integer(weft::immutable_slot(source, 2));
      if (step > 0 ? position >= stop : position <= stop) {
        return {};
      }
      state.set(1, box_integer(weft::fits_integer(position + step) ? position + step : stop));
      return box_integer(position);
    }
    case weft::list_class:
    case weft::string_class:
      if (static_cast<std::size_t>(position) >= length(source)) {
        return {};
      }
      state.set(1, box_integer(position + 1));
      return get_item(source, box_integer(position));
    case weft::dictionary_class: {
      if (std::cmp_not_equal(weft::dictionary_version(source), unbox_integer(state.get(2)))) {
        fail("RuntimeError", "dictionary changed size during iteration");
      }
      const std::size_t found = weft::dictionary_next(source, position);
      if (found == weft::no_entry) {
        return {};
      }
      state.set(1, box_integer(static_cast<std::int64_t>(found) + 1));
      return weft::dictionary_key(source, found);
    }
    default: fail_on_type("TypeError", "'%' object is not iterable", source);
  }
}

// ---- Exceptions --------------------------------------------------------------------------------

[[gnu::cold]] Ref make_error(const Program& program, const char* class_name, const char* message) {
  const Ref cls = program.errors.at(class_name).get();
  const Ref error = weft::make_instance(InstanceKind, class_in(cls), cls);
  weft::set_property(error, program.message, weft::make_string(message));
  return error;
}

/// Takes the operand of a `raise`, which may be a class to call.
Ref require_exception(Program& program, Arguments operand) {
  const Ref value = is_a(ClassKind, operand[0]) ? call(program, operand) : operand[0];
  if (!is_instance(value, class_in(program.exception.get()))) {
    fail("TypeError", "exceptions must derive from Exception");
  }
  return value;
}

bool matches(Ref exception, Ref cls) {
  if (!is_a(ClassKind, cls)) {
    fail_on_type("TypeError", "cannot catch a '%' object", cls);
  }
  return is_instance(exception, class_in(cls));
}

// ---- The loop ----------------------------------------------------------------------------------

struct Position {
  BOOST_HANA_DEFINE_STRUCT(Position, (const Code*, code), (std::size_t, pc));
};

std::string describe(const Position& at) {
  return *at.code->name + ':' + std::to_string(at.code->instructions[at.pc].line);
}

constexpr weft::Driver<Position> driver{"python", {.location = describe}};

Ref require_bound(Ref value, const char* class_name, Name name) {
  if (value.is_null()) {
    fail_on_name(class_name, "name '%' is not defined", name);
  }
  return value;
}

/// Does an instruction that goes on to the next one.
[[gnu::always_inline]] inline void step(Program& program, const Instruction& now, FrameView frame,
                                        weft::CallDepth depth) {
  const FrameView top = frame.from(now.slot);
  const auto left = [top] { return top.get(0); };
  const auto right = [top] { return take(top, 1); };
  Ref result;
  switch (now.op) {
    case Op::LoadCell: result = require_bound(now.cell->get(), "NameError", now.name); break;
    case Op::LoadSlot:
      result = require_bound(frame.get(now.number), "UnboundLocalError", now.name);
      break;
    case Op::GetAttribute: result = get_attribute(program, left(), now.site->read); break;
    case Op::GetItem: result = get_item(left(), right()); break;
    case Op::StoreCell: now.cell->set(left()); break;
    case Op::StoreSlot: frame.set(now.number, left()); break;
    case Op::SetAttribute: set_attribute(right(), *now.site, left()); break;
    case Op::SetItem: set_item(right(), take(top, 2), left()); break;
    case Op::DeleteAttribute: delete_attribute(left(), now.site->read.name()); break;
    case Op::DeleteItem: delete_item(left(), right()); break;
    case Op::Pop: clear(top, now.number); break;
    case Op::Not: result = box_boolean(!is_true(left())); break;
    case Op::Negate:
      result = weft::is_integer(left()) ? make_integer(-unbox_integer(left()))
                                        : weft::box_float(-require_float(left()));
      break;
    case Op::Add: result = add(left(), right()); break;
    case Op::Subtract: result = subtract(left(), right()); break;
    case Op::Multiply: result = multiply(left(), right()); break;
    case Op::Divide: result = divide(left(), right()); break;
    case Op::FloorDivide: result = floor_divide(left(), right()); break;
    case Op::Modulo: result = modulo(left(), right()); break;
    case Op::Less: result = box_boolean(is_less(left(), right(), false)); break;
    case Op::LessOrEqual: result = box_boolean(is_less(left(), right(), true)); break;
    case Op::Greater: result = box_boolean(is_less(right(), left(), false)); break;
    case Op::GreaterOrEqual: result = box_boolean(is_less(right(), left(), true)); break;
    case Op::Equal: result = box_boolean(are_equal(left(), right())); break;
    case Op::Is: result = box_boolean(left() == right()); break;
    case Op::In: result = box_boolean(contains(right(), left())); break;
    case Op::MakeList:
      result = weft::make_list(now.number);
      unrolled(now.number, [=](std::size_t i) { weft::list_append(result, take(top, i)); });
      break;
    case Op::MakeDictionary:
      result = weft::make_dictionary();
      unrolled(now.number / 2,
               [=](std::size_t i) { set_item(result, take(top, 2 * i), take(top, (2 * i) + 1)); });
      break;
    case Op::MakeClass: result = make_class(*now.name, left()); break;
    case Op::Call:
      result = call(program, {top, 1 + now.number, depth});
      clear(top.from(1), now.number);
      break;
    case Op::Iterate: begin_iteration(top); return;
    case Op::Matches: top.set(1, box_boolean(matches(left(), right()))); return;
    default: __builtin_unreachable();
  }
  top.set(0, result);
}

/// A generator's loop mostly yields within a round or two. If those rounds are not reported as back
/// edges, the consumer's trace inlines them, and the two loops become one.
constexpr std::size_t inlined_rounds = 3;

Ref run(const Code* code, std::size_t pc, FrameView frame, weft::CallDepth depth) {
  for (std::size_t rounds = 0;;) {
    driver.jit_merge_point({code, pc});
    Program& program = *code->program.get();
    const Instruction& now = code->instructions[pc++];
    const FrameView top = frame.from(now.slot);
    Raised raised;
    try {
      switch (now.op) {
        case Op::Jump: pc = now.number; break;
        case Op::JumpUnless:
          if (!is_true(take(top, 0))) {
            pc = now.number;
          }
          break;
        case Op::And:
        case Op::Or:
          if (is_true(top.get(0)) == (now.op == Op::Or)) {
            pc = now.number;
          }
          break;
        case Op::Next:
          top.set(3, next_item(top, depth));
          if (top.get(3).is_null()) {
            pc = now.number;
          }
          break;
        case Op::Loop:
          weft::safepoint();
          pc = now.number;
          if (!code->is_generator || ++rounds > inlined_rounds) {
            driver.can_enter_jit({code, pc});
          }
          break;
        case Op::Yield:
          generator::save(frame.get(code->frame_size - 1), pc, frame, now.slot);
          return top.get(0);
        case Op::Return:
          if (code->is_generator) {
            generator::end(code, frame);
            return {};
          }
          return top.get(0);
        case Op::Raise: raised.exception = require_exception(program, {top, 1, depth}); break;
        case Op::Reraise: raised = {top.get(1), top.get(0)}; break;
        default: step(program, now, frame, depth);
      }
      if (now.op != Op::Raise && now.op != Op::Reraise) [[likely]] {
        continue;
      }
    } catch (const Raised& callees) {
      raised = callees;
    } catch (const Fault& fault) {
      raised = {make_error(program, fault.class_name, fault.message.c_str()), {}};
    } catch (const weft::StackOverflow&) {
      raised = {make_error(program, "RecursionError", "maximum recursion depth exceeded"), {}};
    }
    if (now.op != Op::Reraise) {
      const Ref line = box_integer(static_cast<std::int64_t>(now.line));
      raised.traceback =
          weft::allocate_with(TracebackKind, weft::box_address(code), line, raised.traceback);
    }
    if (now.handler == 0) {
      if (code->is_generator) {
        generator::end(code, frame);
      }
      throw Raised(raised);
    }
    // A handler begins by popping nothing, just above its two operands.
    pc = now.handler;
    const std::size_t first = code->instructions[pc].slot - 2;
    clear(frame.from(first), code->frame_size - 1 - first);
    frame.set(first, raised.traceback);
    frame.set(first + 1, raised.exception);
  }
}

}  // namespace

Ref call_code(const Code* code, Arguments arguments) {
  if (arguments.count != code->parameter_count) {
    fail_on_name("TypeError", "wrong number of arguments for %()", code->name);
  }
  if (code->is_generator) {
    const Ref made = weft::allocate(GeneratorKind, weft::Format::Fixed,
                                    generator::first_saved + code->frame_size - 1);
    weft::initialize_slot(made, 0, weft::box_address(code));
    generator::save(made, 0, arguments.values, arguments.count);
    return made;
  }
  const weft::CallDepth depth = arguments.depth.deeper();
  const weft::Frame frame(code->frame_size);
  unrolled(arguments.count,
           [view = frame.view(), arguments](std::size_t i) { view.set(i, arguments[i]); });
  weft::safepoint();
  return run(code, 0, frame.view(), depth);
}

Ref resume(Ref self, weft::CallDepth depth) {
  using namespace generator;
  const Code* code = weft::promote(target_of<Code>(self));
  const std::int64_t pc = weft::promote(unbox_integer(weft::slot(self, pc_slot)));
  if (pc == ended) {
    return {};
  }
  if (pc == running) {
    fail("ValueError", "generator already executing");
  }
  const weft::CallDepth inner = depth.deeper();
  const weft::Frame frame(code->frame_size);
  const std::size_t count = pc == 0 ? code->parameter_count.get() : code->instructions[pc - 1].slot;
  unrolled(count, [view = frame.view(), self](std::size_t i) {
    view.set(i, weft::slot(self, first_saved + i));
  });
  frame.set(code->frame_size - 1, self);
  weft::set_slot(self, pc_slot, box_integer(running));
  return run(code, pc, frame.view(), inner);
}

WEFT_DONT_LOOK_INSIDE Ref make_class(const std::string& name, Ref base) {
  constexpr std::size_t most_depth = 1000;
  if (base != weft::the_nil() && (!is_a(ClassKind, base) || class_in(base).depth() == most_depth)) {
    fail_on_value("TypeError", "cannot inherit from %", base);
  }
  Class* inherited = base != weft::the_nil() ? &class_in(base) : nullptr;
  const Ref cls = weft::make_native(ClassKind, std::make_unique<Class>(name, inherited), 1);
  weft::initialize_slot(cls, 1, base);
  return cls;
}

}  // namespace python
