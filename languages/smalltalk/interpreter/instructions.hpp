// The instructions that take more than a line. All of this is inlined into traces.
#pragma once

#include <algorithm>
#include <functional>

#include "interpreter/interpreter.hpp"
#include "interpreter/interrupts.hpp"
#include "interpreter/registers.hpp"
#include "layers/dispatch.hpp"
#include "loading/loader.hpp"

namespace st {

inline constexpr Register self_register = Register::variable(0);

/// What the linker has put in the operand.
template <class T>
T& operand_of(const Instruction& instruction) {
  return *reinterpret_cast<T*>(instruction.n);
}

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
  const std::uint64_t version = weft::promote(vm.shape_version.get());
  if (vm.has_reshaped) {
    arguments.slots.set(0, weft::follow(arguments[0]));
    if (!vm.inherits(weft::promote(class_index_of(arguments[0])), *code.holder)) {
      return signal(vm, arguments.depth, "Error", "self is no longer of the class of this method");
    }
  }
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
  std::int64_t operator()(std::int64_t x, std::int64_t y) const {
    std::int64_t product = 0;
    if (__builtin_mul_overflow(x, y, &product)) [[unlikely]] {
      return INT64_MAX;  // Fits no immediate.
    }
    return product;
  }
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
[[gnu::always_inline]] inline Ref arithmetic(Vm& vm, const Instruction& instruction,
                                             Registers registers, Depth depth) {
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
  return send_binary(vm, operand_of<const SendSite>(instruction), left, right, depth);
}

// ---- Fields ------------------------------------------------------------------------------------
// After a become or a redefinition, self may not be what the method was compiled for. From then on
// fields are found by name, as methods are.

inline constexpr std::size_t no_field = SIZE_MAX;

WEFT_ELIDABLE inline std::size_t field_by_name(const Vm& vm, const FieldSite& site,
                                               ClassIndex index, std::uint64_t /*version*/) {
  const Class& cls = *vm.class_at(index);
  const Fields& fields = cls.inherits_from(*site.holder) ? site.holder->fields : cls.fields;
  // From the end, because a field hides an inherited one of the same name.
  const auto found = std::find(fields.rbegin(), fields.rend(), site.name);
  return found != fields.rend() ? fields.rend() - found - 1 : no_field;
}

inline std::size_t find_field(const Vm& vm, const FieldSite& site, ClassIndex index) {
  const std::uint64_t version = weft::promote(vm.shape_version.get());
  if (weft::we_are_jitted()) {
    return field_by_name(vm, site, weft::promote(index), version);
  }
  if (site.cache.class_index != index || site.cache.version != version) {
    site.cache = {index, version, field_by_name(vm, site, index, version)};
  }
  return site.cache.found;
}

[[gnu::cold]] inline Ref signal_lost_field(Vm& vm, const FieldSite& site, Depth depth) {
  return signal(vm, depth, "Error", "self no longer has the field " + site.name);
}

/// Returns `access(self, index)`.
template <class Access>
[[gnu::always_inline]] inline Ref with_field(Vm& vm, const FieldSite& site, Ref self, Depth depth,
                                             Access access) {
  if (!vm.has_reshaped) [[likely]] {
    return access(self, site.index);
  }
  self = weft::follow(self);
  const std::size_t index = find_field(vm, site, class_index_of(self));
  return index != no_field ? access(self, index) : signal_lost_field(vm, site, depth);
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
[[gnu::always_inline]] inline Ref poll(Vm& vm, Depth depth) {
  try {
    return weft::safepoint() ? serve_interrupt(vm, depth) : nil();
  } catch (const weft::OutOfMemory& error) {
    return signal_out_of_memory(vm, depth, error);
  }
}

}  // namespace st
