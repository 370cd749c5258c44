// The instructions that take more than a line. All of this is inlined into traces.
#pragma once

#include <algorithm>
#include <functional>

#include "interpreter/interpreter.hpp"
#include "interpreter/interrupts.hpp"
#include "interpreter/registers.hpp"
#include "layers/dispatch.hpp"
#include "loading/loader.hpp"
#include "loading/migration.hpp"
#include "objects/integers.hpp"

namespace st {

inline constexpr Register self_register = Register::variable(0);

/// What the linker has put in the operand.
template <class T>
T& operand_of(const Instruction& instruction) {
  return *reinterpret_cast<T*>(instruction.n);
}

/// The instruction that is running.
struct Here {
  weft::ActivationView frame;
  const Instruction* instruction;
  Depth depth;

  /// Must be held around whatever may run guest code, or stop it, so that backtraces find this.
  [[nodiscard, gnu::always_inline]] weft::CallSite call_site() const {
    return {frame, instruction};
  }
};

WEFT_UNROLL_SAFE inline void clear(weft::FrameView slots, std::size_t count) {
  for (std::size_t i = 0; i < count; ++i) {
    slots.set(i, nil());
  }
}

// ---- Sends -------------------------------------------------------------------------------------

[[gnu::cold]] inline const Code* look_up_and_remember(Vm& vm, Symbol& selector, ClassIndex index) {
  const Code* method = vm.lookup(index, selector);
  selector.recent_lookups.put(index, method);
  return method;
}

[[gnu::always_inline]] inline const Code* find_among_many(Vm& vm, Symbol& selector,
                                                          ClassIndex index) {
  const Code* method = selector.recent_lookups.find(index);
  return method != nullptr ? method : look_up_and_remember(vm, selector, index);
}

/// In a trace this leaves one guard, on the class index, unless that has had too many values.
inline const Code* find_method(Vm& vm, const SendSite& site, ClassIndex index) {
  Symbol& selector = *site.selector;
  if (weft::we_are_jitted()) {
    index = weft::promote(index);
    return weft::is_constant(index) ? vm.lookup(index, selector)
                                    : find_among_many(vm, selector, index);
  }
  if (site.cache.class_index != index || site.cache.version != selector.version) [[unlikely]] {
    site.cache = {index, selector.version, find_among_many(vm, selector, index)};
  }
  return site.cache.found;
}

[[gnu::always_inline]] inline Ref send_at(Vm& vm, const SendSite& site, ClassIndex start,
                                          Arguments arguments) {
  const Code* method = find_method(vm, site, start);
  const Ref result =
      method != nullptr ? invoke(*method, arguments) : send_unknown(vm, *site.selector, arguments);
  clear(arguments.slots, site.selector->arity + 1);
  return result;
}

/// The index of the class at which `super` starts; that of no class if there is none.
WEFT_ELIDABLE inline ClassIndex superclass_index(const Class& holder, std::uint64_t /*version*/) {
  return holder.superclass != nullptr ? holder.superclass->index.get() : weft::null_class;
}

inline Ref send_super(const Code& code, const SendSite& site, Arguments arguments) {
  Vm& vm = *code.vm;
  if (vm.has_reshaped) {
    if (!update_receiver(vm, arguments)) {
      return unwinding();
    }
    if (!vm.inherits(weft::promote(class_index_of(arguments[0])), *code.holder)) {
      return signal(vm, arguments.depth, "Error", "self is no longer of the class of this method");
    }
  }
  const std::uint64_t version = weft::promote(vm.shape_version.get());
  // In the table of clashes, `super` is the way to Pharo's method in the same class.
  const ClassIndex start =
      code.is_clash ? code.holder->index.get() : superclass_index(*code.holder, version);
  return send_at(vm, site, start, arguments);
}

inline Ref send_proceed(Vm& vm, const SendSite& site, Arguments arguments) {
  const Ref result = proceed(vm, *site.selector, arguments);
  clear(arguments.slots, site.selector->arity + 2);
  return result;
}

// ---- Arithmetic --------------------------------------------------------------------------------

struct Times {
  double operator()(double x, double y) const { return x * y; }
  std::int64_t operator()(std::int64_t x, std::int64_t y) const { return small_product(x, y); }
};

inline Ref box_result(bool truth) { return boolean(truth); }
inline Ref box_result(double number) { return weft::box_float(number); }
inline Ref box_result(std::int64_t number) { return weft::box_integer(number); }

inline Ref send_binary(Vm& vm, const SendSite& site, Ref left, Ref right, Depth depth) {
  const weft::Frame operands(2);
  operands.set(0, left);
  operands.set(1, right);
  return send_at(vm, site, class_index_of(left), {operands.view(), depth});
}

/// A trace asks for the class, and so has one guard for an operand, whichever kind that is.
inline bool is_integer_operand(Ref value) {
  return weft::we_are_jitted() ? weft::promote(class_index_of(value)) == weft::integer_class
                               : weft::is_integer(value);
}

inline bool is_float_operand(Ref value) {
  return weft::we_are_jitted() ? weft::promote(class_index_of(value)) == weft::float_class
                               : weft::is_float(value);
}

template <class Operator, class Registers>
[[gnu::always_inline]] inline Ref arithmetic(Vm& vm, Registers registers, Here here) {
  const Instruction& instruction = *here.instruction;
  const Ref left = registers.take(instruction.b);
  const Ref right =
      instruction.c.exists() ? registers.take(instruction.c) : weft::box_integer(instruction.small);
  if (!vm.has_custom_arithmetic) [[likely]] {
    if (is_integer_operand(left) && weft::is_integer(right)) [[likely]] {
      const auto result = Operator()(weft::unbox_integer(left), weft::unbox_integer(right));
      if (weft::fits_integer(result)) [[likely]] {
        return box_result(result);
      }
    } else if (is_float_operand(left) && weft::is_float(right)) {
      return box_result(Operator()(weft::unbox_float(left), weft::unbox_float(right)));
    }
  }
  const weft::CallSite call = here.call_site();
  return send_binary(vm, operand_of<const SendSite>(instruction), left, right, here.depth);
}

// ---- Fields ------------------------------------------------------------------------------------
// After a become or a redefinition, self may not be what the method was compiled for. From then on
// fields are found by name, as methods are.

inline constexpr std::size_t no_field = SIZE_MAX;

/// It is not given the site, since that may be freed, and its address taken by another.
WEFT_ELIDABLE inline std::size_t field_by_name(const Vm& vm, const Symbol& name,
                                               const Class& holder, ClassIndex index,
                                               std::uint64_t /*version*/) {
  const Class& cls = *vm.class_at(index);
  if (cls.index != index) {
    return no_field;  // It is retired.
  }
  const Fields& fields = cls.inherits_from(holder) ? holder.fields : cls.fields;
  // From the end, because a field hides an inherited one of the same name.
  const auto found = std::find(fields.rbegin(), fields.rend(), name.name);
  return found != fields.rend() ? fields.rend() - found - 1 : no_field;
}

inline std::size_t find_field(const Vm& vm, const FieldSite& site, ClassIndex index) {
  const std::uint64_t version = weft::promote(vm.shape_version.get());
  if (weft::we_are_jitted()) {
    return field_by_name(vm, *site.name, *site.holder, weft::promote(index), version);
  }
  if (site.cache.class_index != index || site.cache.version != version) {
    site.cache = {index, version, field_by_name(vm, *site.name, *site.holder, index, version)};
  }
  return site.cache.found;
}

/// For a field that was not found. Returns failed() if `self` has it after all, once it is up to
/// date, and otherwise the outcome of the Error.
[[gnu::cold]] inline Ref recover_field(Vm& vm, const FieldSite& site, Ref self, Depth depth) {
  self = up_to_date(vm, self, depth);
  if (self == unwinding()) {
    return self;
  }
  return find_field(vm, site, class_index_of(self)) != no_field
             ? failed()
             : signal(vm, depth, "Error", "self no longer has the field " + site.name->name);
}

/// Returns `access(field, self, index)`.
template <class Registers, class Access>
[[gnu::always_inline]] inline Ref with_field(Vm& vm, Registers registers, Here here,
                                             Access access) {
  const FieldSite& site = operand_of<FieldSite>(*here.instruction);
  if (!vm.has_reshaped) [[likely]] {
    return access(site.name->field, registers.peek(self_register), site.index);
  }
  Ref self = weft::follow(registers.peek(self_register));
  std::size_t index = find_field(vm, site, class_index_of(self));
  if (index == no_field) [[unlikely]] {
    const weft::CallSite call = here.call_site();
    if (const Ref outcome = recover_field(vm, site, self, here.depth); outcome != failed()) {
      return outcome;
    }
    self = weft::follow(registers.peek(self_register));
    index = find_field(vm, site, class_index_of(self));
  }
  return access(site.name->field, self, index);
}

// ---- The rest ----------------------------------------------------------------------------------

inline Ref store_global(Vm& vm, Global& global, Ref value, Depth depth) {
  if (global.value.get().is_null()) [[unlikely]] {
    return signal(vm, depth, "Error", "'" + global.name->name + "' is not a declared variable");
  }
  global.value.set(value);
  return nil();
}

template <class Registers>
WEFT_UNROLL_SAFE Ref make_closure(const Code& block, Registers registers) {
  const std::size_t count = block.captures.size();
  const Ref result = weft::allocate(block_class_for(block.arity), weft::Format::Fixed,
                                    closure::first_capture + count);
  weft::initialize_slot(result, closure::code, box_address(&block));
  weft::initialize_slot(result, closure::self, registers.peek(self_register));
  for (std::size_t i = 0; i < count; ++i) {
    weft::initialize_slot(result, closure::first_capture + i, registers.peek(block.captures[i]));
  }
  return result;
}

/// Stands at each entry and back edge. Returns nil or unwinding().
[[gnu::always_inline]] inline Ref poll(Vm& vm, Here here) {
  try {
    if (!weft::safepoint()) [[likely]] {
      return nil();
    }
    const weft::CallSite call = here.call_site();
    return serve_interrupt(vm, here.depth);
  } catch (const weft::OutOfMemory& error) {
    const weft::CallSite call = here.call_site();
    return signal_out_of_memory(vm, here.depth, error);
  }
}

/// Stands at each entry. Returns nil or unwinding().
[[gnu::always_inline]] inline Ref check_entry(Vm& vm, Here here) {
  if (weft::is_too_deep(here.depth, watched_depth)) [[unlikely]] {
    const weft::CallSite call = here.call_site();
    if (check_great_depth(vm, here.depth) == unwinding()) {
      return unwinding();
    }
  }
  return poll(vm, here);
}

}  // namespace st
