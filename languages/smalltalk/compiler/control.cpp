#include "compiler/control.hpp"

#include <algorithm>
#include <array>

namespace st {
namespace {

using enum Control::Kind;

constexpr auto controls = std::to_array<Control>({
    {"ifTrue:", Branch, Op::JumpIfFalse},
    {"ifFalse:", Branch, Op::JumpIfTrue},
    {"ifTrue:ifFalse:", Branch, Op::JumpIfFalse},
    {"ifFalse:ifTrue:", Branch, Op::JumpIfTrue},
    {"and:", ShortCircuit, Op::JumpIfFalse},
    {"&&", ShortCircuit, Op::JumpIfFalse},
    {"or:", ShortCircuit, Op::JumpIfTrue},
    {"||", ShortCircuit, Op::JumpIfTrue},
    {"ifNil:", ShortCircuit, Op::JumpIfNotNil},
    {"ifNotNil:", Branch, Op::JumpIfNil},
    {"ifNil:ifNotNil:", Branch, Op::JumpIfNotNil},
    {"ifNotNil:ifNil:", Branch, Op::JumpIfNil},
    {"whileTrue:", While, Op::JumpIfFalse},
    {"whileFalse:", While, Op::JumpIfTrue},
    {"to:do:", CountUp, Op::ExpectNumber},
    {"downTo:do:", CountDown, Op::ExpectNumber},
});

}  // namespace

const Control* control_named(std::string_view selector) {
  const auto* found = std::ranges::find(controls, selector, &Control::selector);
  return found != controls.end() ? found : nullptr;
}

const Control* control_of(const ast::Node& send) {
  const Control* control = send.kind == ast::Node::Kind::Send ? control_named(send.name) : nullptr;
  if (control == nullptr || send.children[0].kind == ast::Node::Kind::Cascaded ||
      send.children[0].name == "super") {
    return nullptr;
  }
  for (std::size_t i = 0; i < send.children.size(); ++i) {
    const ast::Node& child = send.children[i];
    if (control->inlines(i) && (child.kind != ast::Node::Kind::Block ||
                                child.parameters.size() != (control->is_count() ? 1 : 0))) {
      return nullptr;
    }
  }
  return control;
}

}  // namespace st
