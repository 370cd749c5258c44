// The primitives of Context, and those by which a program stops or shows its stack.
#include <algorithm>

#include "debugging/context.hpp"
#include "debugging/stack_view.hpp"
#include "debugging/stopping.hpp"
#include "interpreter/interpreter.hpp"
#include "primitives/primitives.hpp"

namespace st {
namespace {

template <bool IsHalt>
Ref abort_with(Vm& vm, Arguments arguments, const std::string& message) {
  return stop_or_debug(vm, Stop(message), arguments.depth, IsHalt);
}

WEFT_DONT_LOOK_INSIDE Ref print_stack_trace(Vm& vm, Arguments arguments) {
  vm.files.out().write("Stack trace:" + describe_stack(vm) + '\n');
  return arguments[0];
}

/// A primitive of a Context.
template <Ref (*Action)(Vm&, const Context&, Arguments)>
WEFT_DONT_LOOK_INSIDE Ref of_context(Vm& vm, Arguments arguments) {
  return Action(vm, Context(vm, arguments[0]), arguments);
}

Ref sender(Vm& vm, const Context& context, Arguments /*arguments*/) {
  const weft::Caller caller = context.caller();
  const weft::Caller next =
      caller ? first_in_view(vm, caller.next(), /*passes_floors=*/true) : caller;
  return next ? Context(vm, next).object() : nil();
}

Ref receiver(Vm& /*vm*/, const Context& context, Arguments /*arguments*/) {
  return context.receiver();
}

Ref running_method(Vm& /*vm*/, const Context& context, Arguments /*arguments*/) {
  const Code& method = context.position().code->method();
  return method.selector != nullptr ? make_method(&method) : nil();
}

Ref is_dead(Vm& /*vm*/, const Context& context, Arguments /*arguments*/) {
  return boolean(!context.caller());
}

Ref is_block_context(Vm& /*vm*/, const Context& context, Arguments /*arguments*/) {
  return boolean(context.position().code->is_block);
}

/// A partial method has one more, which is hidden.
Ref argument_count(Vm& /*vm*/, const Context& context, Arguments /*arguments*/) {
  const Code& code = *context.position().code;
  return weft::box_integer(code.arity - (code.layer != nullptr ? 1 : 0));
}

Ref argument_at(Vm& /*vm*/, const Context& context, Arguments arguments) {
  const Code& code = *context.position().code;
  return is_index(arguments[1], code.arity - (code.layer != nullptr ? 1 : 0))
             ? context.read(Register::variable(weft::unbox_integer(arguments[1])))
             : failed();
}

Ref line_number(Vm& /*vm*/, const Context& context, Arguments /*arguments*/) {
  const auto [code, pc] = context.position();
  return weft::box_integer(code->lines[pc]);
}

Ref code_name(Vm& /*vm*/, const Context& context, Arguments /*arguments*/) {
  return make_string(context.position().code->name());
}

Ref variable_names(Vm& vm, const Context& context, Arguments /*arguments*/) {
  return array_of(context.variables(), [&vm](const Context::Variable& variable) {
    return vm.intern(variable.name).object.get();
  });
}

Ref variable_at(Vm& /*vm*/, const Context& context, Arguments arguments) {
  const std::vector<Context::Variable> variables = context.variables();
  return is_index(arguments[1], variables.size()) ? context.read(variables[to_offset(arguments[1])])
                                                  : failed();
}

Ref variable_at_put(Vm& /*vm*/, const Context& context, Arguments arguments) {
  const std::vector<Context::Variable> variables = context.variables();
  if (!is_index(arguments[1], variables.size())) {
    return failed();
  }
  context.write(variables[to_offset(arguments[1])], arguments[2]);
  return arguments[2];
}

Ref evaluate_in_context(Vm& vm, Arguments arguments, const std::string& text) {
  const SourcePointer source = admit_source(vm, "evaluated text", text);
  Workspace none;
  return Context(vm, arguments[0]).evaluate(source, none, arguments.depth);
}

}  // namespace

void install_debugging_primitives(Vm& vm) {
  install(vm, "System",
          {
              {"abort:", with_text<abort_with<false>>},
              {"abortAtHalt:", with_text<abort_with<true>>},
              {"printStackTrace", print_stack_trace},
          });
  install(vm, "Context",
          {
              {"sender", of_context<sender>},
              {"receiver", of_context<receiver>},
              {"method", of_context<running_method>},
              {"isDead", of_context<is_dead>},
              {"isBlockContext", of_context<is_block_context>},
              {"numArgs", of_context<argument_count>},
              {"argumentAt:", of_context<argument_at>},
              {"lineNumber", of_context<line_number>},
              {"methodName", of_context<code_name>},
              {"tempNames", of_context<variable_names>},
              {"tempAt:", of_context<variable_at>},
              {"tempAt:put:", of_context<variable_at_put>},
              {"evaluate:", with_text<evaluate_in_context>},
          });
}

}  // namespace st
