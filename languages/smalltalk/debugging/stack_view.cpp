#include "debugging/stack_view.hpp"

#include "loading/loader.hpp"

namespace st {
namespace {

bool is_floor(const weft::Caller& caller) { return caller.position<Instruction>() == nullptr; }

bool is_plumbing(const Code& code) {
  const Class& owner = code.holder->instance_side();
  if (owner.space != Space::Kernel || code.selector == nullptr) {
    return false;
  }
  const std::string& selector = code.selector->name;
  return owner.name == "ExceptionHandler" || owner.name == "Processor" ||
         selector.starts_with("doesNotUnderstand:") ||
         (owner.name == "Block1" && selector == "ensure:");
}

}  // namespace

bool is_above_floor() {
  weft::Caller caller = weft::Backtrace().innermost();
  while (caller && !is_floor(caller)) {
    caller = caller.next();
  }
  return static_cast<bool>(caller);
}

CodePosition position_of(const Vm& vm, const weft::Caller& caller) {
  return vm.codes.position_of(caller.position<Instruction>());
}

weft::Caller first_in_view(const Vm& vm, weft::Caller caller, bool passes_floors) {
  for (; caller && (passes_floors || !is_floor(caller)); caller = caller.next()) {
    if (!is_floor(caller) && !is_plumbing(*position_of(vm, caller).code)) {
      return caller;
    }
  }
  return {};
}

std::vector<weft::Caller> stack_view(Vm& vm) {
  const Class& exception = kernel_class(vm, "Exception");
  std::vector<weft::Caller> view;
  for (weft::Caller caller = first_in_view(vm, weft::Backtrace().innermost()); caller;
       caller = first_in_view(vm, caller.next())) {
    const Code& code = *position_of(vm, caller).code;
    if (!view.empty() || !code.holder->instance_side().inherits_from(exception)) {
      view.push_back(caller);
    }
  }
  return view;
}

std::string describe_stack(Vm& vm) {
  constexpr std::size_t shown_at_each_end = 12;
  const std::vector<weft::Caller> view = stack_view(vm);
  std::string text;
  for (std::size_t i = 0; i < view.size(); ++i) {
    if (i < shown_at_each_end || view.size() - i <= shown_at_each_end) {
      text += "\n  " + position_of(vm, view[i]).describe();
    } else if (i == shown_at_each_end) {
      text += "\n  ... " + std::to_string(view.size() - (2 * shown_at_each_end)) + " more ...";
    }
  }
  return text;
}

void add_backtrace(Vm& vm, Stop& reason) {
  if (reason.wants_backtrace()) {
    reason.add_backtrace(describe_stack(vm));
  }
}

}  // namespace st
