#include "debugging/suspension.hpp"

#include <algorithm>

#include "debugging/stack_view.hpp"
#include "debugging/stopping.hpp"
#include "debugging/suspension_state.hpp"
#include "interpreter/interpreter.hpp"
#include "loading/loader.hpp"

namespace st {
namespace {

/// Sets ExceptionHandler's `innermost`, and returns what it was. A send might be interrupted.
Ref exchange_handlers(Vm& vm, Ref handlers) {
  const Class& cls = kernel_class(vm, "ExceptionHandler");
  const Fields& fields = cls.metaclass->fields;
  const std::size_t index = std::ranges::find(fields, "innermost") - fields.begin();
  const Ref before = weft::slot(cls.object.get(), index);
  weft::set_slot(cls.object.get(), index, handlers);
  return before;
}

}  // namespace

WEFT_DONT_LOOK_INSIDE Ref stop_or_debug(Vm& vm, Stop reason, Depth depth, bool is_halt) {
  // An error in what the debugger evaluates is only reported.
  if (!vm.debugger || is_above_floor()) {
    return stop(vm, std::move(reason));
  }
  add_backtrace(vm, reason);
  Suspension::State state{vm, std::move(reason), is_halt, depth, stack_view(vm)};
  if (state.activations.empty()) {
    return stop(vm, std::move(state.reason));
  }
  const auto in_program = std::ranges::find_if(state.activations, [&](const weft::Caller& caller) {
    return position_of(vm, caller).code->space != Space::Kernel;
  });
  state.selected =
      in_program != state.activations.end() ? in_program - state.activations.begin() : 0;

  const weft::Frame handlers(1);
  handlers.set(0, exchange_handlers(vm, nil()));
  const Floor floor;
  Suspension suspension(state);
  const bool resumes = vm.debugger(suspension);
  exchange_handlers(vm, handlers.get(0));
  if (state.is_over) {
    return unwinding();
  }
  return resumes ? state.answer.get() : stop(vm, std::move(state.reason));
}

WEFT_DONT_LOOK_INSIDE Ref refuse_resumption(Vm& vm, Ref outcome, Depth depth) {
  while (outcome != unwinding()) {
    outcome = stop_or_debug(vm, Stop("Error: the program cannot go on from here"), depth, true);
  }
  return outcome;
}

void Suspension::State::put_handlers_aside() const { exchange_handlers(vm, nil()); }

std::string Suspension::take_report() { return state_.reason.take_report(); }
bool Suspension::is_halt() const { return state_.is_halt; }
bool Suspension::is_over() const { return state_.is_over; }
std::size_t Suspension::size() const { return state_.activations.size(); }
std::size_t Suspension::selected() const { return state_.selected; }
void Suspension::select(std::size_t number) { state_.selected = number; }

std::string Suspension::describe(std::size_t number) const {
  return position_of(state_.vm, state_.activations[number]).describe();
}

Suspension::Listing Suspension::listing() const {
  const auto [code, pc] = position_of(state_.vm, state_.activations[state_.selected]);
  const Excerpt excerpt =
      code->selector != nullptr ? code->method().excerpt : code->source->whole();
  return {code->source->text_of(excerpt), excerpt.start.line, code->lines[pc]};
}

std::vector<std::string> Suspension::variable_names() const {
  const Context context = state_.selected_context();
  std::vector<std::string> names = {"self"};
  for (const Context::Variable& variable : context.variables()) {
    names.push_back(variable.name);
  }
  for (const std::string& field : context.position().code->holder->fields) {
    if (std::ranges::count(names, field) == 0) {
      names.push_back(field);
    }
  }
  return names;
}

}  // namespace st
