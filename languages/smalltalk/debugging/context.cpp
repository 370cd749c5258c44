#include "debugging/context.hpp"

#include <algorithm>
#include <boost/range/adaptor/reversed.hpp>
#include <set>

#include "debugging/stack_view.hpp"
#include "loading/loader.hpp"
#include "loading/methods.hpp"

namespace st {
namespace {

/// The slots of a Context.
namespace context {
enum : std::size_t {
  code,
  pc,
  identity,  ///< Of the frame, or nil once that has ended.
  keeper,
  first_copy,
};
}

}  // namespace

Context::Context(Vm& vm, const weft::Caller& caller) : vm_(vm) {
  const auto [code, pc] = position_of(vm, caller);
  const auto known = vm.live_contexts.find(caller.identity());
  if (known != vm.live_contexts.end()) {
    object_ = known->second.object;
  } else {
    const ClassIndex index = kernel_class(vm, "Context").index;
    object_.set(weft::allocate(index, weft::Format::Fixed, context::first_copy + code->frame_size));
    weft::set_slot(object(), context::code, box_address(code));
    weft::set_slot(object(), context::identity, box_address(caller.identity()));
    weft::set_slot(object(), context::keeper, code->keeper_or_nil());
    vm.live_contexts.emplace(caller.identity(), LiveContext{object_, caller});
    code->live_contexts.set(code->live_contexts + 1);
  }
  weft::set_slot(object(), context::pc, weft::box_integer(pc));
}

WEFT_DONT_LOOK_INSIDE Ref Context::of_innermost(Vm& vm) {
  return Context(vm, weft::Backtrace().innermost()).object();
}

WEFT_DONT_LOOK_INSIDE void Context::outlive(const Code& code, weft::ActivationView frame) noexcept {
  const auto entry = code.vm->live_contexts.extract(frame.identity());
  if (!entry) {
    return;
  }
  const Ref object = entry.mapped().object.get();
  weft::set_slot(object, context::identity, nil());
  for (std::size_t i = 0; i < code.frame_size; ++i) {
    weft::set_slot(object, context::first_copy + i, frame.get(i));
  }
  code.live_contexts.set(code.live_contexts - 1);
}

weft::Caller Context::caller() const {
  const Ref identity = weft::slot(object(), context::identity);
  return identity != nil() ? vm_.live_contexts.at(unbox_address<const void>(identity)).caller
                           : weft::Caller();
}

CodePosition Context::position() const {
  if (const weft::Caller live = caller()) {
    return position_of(vm_, live);
  }
  return {unbox_address<const Code>(weft::slot(object(), context::code)),
          static_cast<std::size_t>(weft::unbox_integer(weft::slot(object(), context::pc)))};
}

std::vector<Context::Variable> Context::variables() const {
  const auto [code, pc] = position();
  std::vector<Variable> found;
  std::set<std::string_view> names;
  for (const NamedVariable& variable : boost::adaptors::reverse(code->variables)) {
    if (variable.start <= pc && pc < variable.end && names.insert(variable.name).second) {
      found.push_back({variable.name, variable.place});
    }
  }
  std::ranges::sort(found, {}, [](const Variable& variable) { return variable.place.index(); });
  for (const auto& [name, cell] : code->script_variables) {
    if (!names.contains(name)) {
      found.push_back({name, {}, cell});
    }
  }
  return found;
}

Ref Context::frame_slot(std::size_t index) const {
  const weft::Caller live = caller();
  return live ? live.get(index) : weft::follow(weft::slot(object(), context::first_copy + index));
}

// The variable may be in a cell for closures, and that in a box for SharedRegisters.
Ref Context::holder_of(const Variable& variable) const {
  if (variable.cell != nullptr) {
    return variable.cell->get();
  }
  Ref holder;
  Ref value = frame_slot(variable.place.index());
  while (class_index_of(value) == cell_class || class_index_of(value) == shared_slot_class) {
    holder = std::exchange(value, weft::slot(value, 0));
  }
  return holder;
}

Ref Context::read(const Variable& variable) const {
  const Ref holder = holder_of(variable);
  return holder.is_null() ? frame_slot(variable.place.index()) : weft::slot(holder, 0);
}

void Context::write(const Variable& variable, Ref value) const {
  const weft::Root saved(value);
  if (const Ref holder = holder_of(variable); !holder.is_null()) {
    weft::set_slot(holder, 0, saved.get());
  } else if (const weft::Caller live = caller()) {
    live.set(variable.place.index(), saved.get());
  } else {
    weft::set_slot(object(), context::first_copy + variable.place.index(), saved.get());
  }
}

Workspace Context::workspace(const Workspace& outer) const {
  const Class& holder = *position().code->holder;
  Workspace visible = visible_variables(holder.instance_side());
  visible.variables.assignment_declares = outer.variables.assignment_declares;
  for (const auto& [name, cell] : outer.cells) {
    if (std::ranges::count(holder.fields, name) == 0) {
      visible.cells.emplace(name, cell);
    }
  }
  visible.cells["thisContext"].set(weft::allocate_with(cell_class, object()));
  for (const Variable& variable : variables()) {
    weft::Root& cell = visible.cells[variable.name];
    cell.set(holder_of(variable));
    if (cell.get().is_null()) {
      cell.set(weft::allocate_with(cell_class, read(variable)));
    }
  }
  for (const auto& [name, cell] : visible.cells) {
    visible.variables.names.insert(name);
  }
  return visible;
}

Ref Context::evaluate(const SourcePointer& source, Workspace& outer, Depth depth) const {
  Workspace visible = workspace(outer);
  const std::set<std::string> known = visible.variables.names;
  struct Copy {
    Variable variable;
    weft::Root cell;
    weft::Root before;
  };
  std::vector<Copy> copies;
  for (const Variable& variable : variables()) {
    if (holder_of(variable).is_null()) {
      const weft::Root& cell = visible.cells[variable.name];
      copies.push_back({variable, cell, weft::Root(weft::slot(cell.get(), 0))});
    }
  }

  const weft::Frame self(1);
  self.set(0, receiver());
  Class& holder = *position().code->holder;
  const weft::Root result(run_script_as(vm_, source, visible, holder, {self.view(), depth}));

  // The text may have run the activation on, by a generator, so only what it has assigned counts.
  const std::vector<Variable> in_scope = variables();
  for (const auto& [variable, cell, before] : copies) {
    const auto is_it = [&](const Variable& other) {
      return other.place == variable.place && other.name == variable.name;
    };
    if (weft::follow(weft::slot(cell.get(), 0)) != before.get() &&
        std::ranges::any_of(in_scope, is_it)) {
      write(variable, weft::slot(cell.get(), 0));
    }
  }
  for (const auto& [name, cell] : visible.cells) {
    if (!known.contains(name)) {
      outer.cells.insert_or_assign(name, cell);
      outer.variables.names.insert(name);
    }
  }
  return result.get();
}

}  // namespace st
