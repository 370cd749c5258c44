#include "compiler/scopes.hpp"

#include "compiler/control.hpp"

namespace st {

using ast::Node;

void check_declarable(const Source& source, const ast::Name& name) {
  for (const std::string_view reserved : {"self", "super", "nil", "true", "false"}) {
    if (name.text == reserved) {
      source.fail(name.place, "'" + name.text + "' cannot be a variable");
    }
  }
}

Scopes::Scopes(const Source& source, const Node& method) : source_(source) {
  visit_function(method);
}

const Variable* Scopes::variable(const Node& use) const {
  const auto found = uses_.find(&use);
  return found != uses_.end() ? found->second : nullptr;
}

void Scopes::visit(const Node& node) {
  if (node.kind == Node::Kind::Block) {
    visit_function(node);
    return;
  }
  if (node.kind == Node::Kind::Send) {
    visit_send(node);
    return;
  }
  for (const Node& child : node.children) {
    visit(child);
  }
  if (node.kind == Node::Kind::Variable) {
    resolve(node);
  } else if (node.kind == Node::Kind::Return && functions_.size() > 1) {
    functions_.back()->returns_home = true;
    capture(home_);
  } else if (Variable* target = node.kind == Node::Kind::Assignment ? resolve(node) : nullptr) {
    if (target->is_parameter && source_.is_pharo()) {
      source_.fail(node.place, "'" + node.name + "' is an argument, which cannot be assigned");
    }
    target->is_assigned = true;
    // In a loop, a capture further down the text comes before the next round's assignment.
    target->may_change_after_capture |= target->is_captured || loop_depth_ > target->loop_depth;
  }
}

void Scopes::visit_send(const Node& send) {
  const Control* control = control_of(send);
  for (std::size_t i = 0; i < send.children.size(); ++i) {
    if (control == nullptr || !control->inlines(i)) {
      visit(send.children[i]);
      continue;
    }
    const int loops = control->is_count() || control->kind == Control::Kind::While ? 1 : 0;
    loop_depth_ += loops;
    visit_scope(send.children[i]);
    loop_depth_ -= loops;
  }
}

void Scopes::visit_function(const Node& block) {
  functions_.push_back(&scopes_[&block]);
  if (source_.is_transient()) {
    capture(keeper_);
  }
  visit_scope(block);
  functions_.pop_back();
}

void Scopes::visit_scope(const Node& block) {
  Scope& scope = scopes_[&block];
  for (const auto* names : {&block.parameters, &block.locals}) {
    for (const ast::Name& name : *names) {
      check_declarable(source_, name);
      std::vector<Variable*>& namesakes = visible_[name.text];
      const bool is_parameter = names == &block.parameters;
      // In SOM a local may repeat a name, and then hides the earlier variable.
      if ((is_parameter || source_.is_pharo()) && !namesakes.empty() &&
          namesakes.back()->scope == &scope) {
        source_.fail(name.place, "'" + name.text + "' is declared twice");
      }
      variables_.push_back({name.text, &scope, functions_.size(), loop_depth_, is_parameter});
      namesakes.push_back(&variables_.back());
      scope.variables.push_back(&variables_.back());
    }
  }
  for (const Node& statement : block.children) {
    visit(statement);
  }
  for (const auto* names : {&block.parameters, &block.locals}) {
    for (const ast::Name& name : *names) {
      visible_[name.text].pop_back();
    }
  }
}

Variable* Scopes::resolve(const Node& use) {
  const auto found = visible_.find(use.name);
  if (found == visible_.end() || found->second.empty()) {
    return nullptr;
  }
  Variable* variable = found->second.back();
  capture(*variable);
  uses_[&use] = variable;
  return variable;
}

/// Every block between the declaration and the use must pass the variable on.
void Scopes::capture(Variable& variable) {
  for (std::size_t depth = variable.function_depth; depth < functions_.size(); ++depth) {
    variable.is_captured = true;
    if (captures_.emplace(functions_[depth], &variable).second) {
      functions_[depth]->captures.push_back(&variable);
    }
  }
}

}  // namespace st
