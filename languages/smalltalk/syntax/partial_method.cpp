#include "syntax/partial_method.hpp"

namespace st {
namespace {

/// No program can write this name, so none can forge a chain.
constexpr const char* hidden_name = "(hidden)";

class Binder {
  using NodeKind = ast::Node::Kind;

 public:
  Binder(const Source& source, const ast::Method& method)
      : source_(source),
        selector_(method.selector.text),
        is_around_(method.role == ast::Role::Around),
        pseudo_(is_around_ ? "proceed" : "thisResult") {}

  void visit(ast::Node& node) const {
    for (const auto* names : {&node.parameters, &node.locals}) {
      for (const ast::Name& name : *names) {
        refuse_as_variable(name.text, name.place);
      }
    }
    if (node.kind == NodeKind::Assignment) {
      refuse_as_variable(node.name, node.place);
    } else if (is_pseudo(node)) {
      if (is_around_) {
        source_.fail(node.place, "proceed must be sent this method's selector, #" + selector_,
                     "LayerError");
      }
      node.name = hidden_name;
    } else if (is_around_ && node.kind == NodeKind::Send && is_pseudo(node.children[0])) {
      node.children[0].name = "self";
      make_proceed(node);
    } else if (is_around_ && node.kind == NodeKind::Cascade && is_pseudo(node.children[0])) {
      node.children[0].name = "self";
      for (std::size_t i = 1; i < node.children.size(); ++i) {
        make_proceed(innermost_send(node.children[i]));
      }
    }
    for (ast::Node& child : node.children) {
      visit(child);
    }
  }

 private:
  [[nodiscard]] bool is_pseudo(const ast::Node& node) const {
    return node.kind == NodeKind::Variable && node.name == pseudo_;
  }

  static ast::Node& innermost_send(ast::Node& send) {
    return send.children[0].kind == NodeKind::Cascaded ? send : innermost_send(send.children[0]);
  }

  void refuse_as_variable(const std::string& name, Place place) const {
    if (name == pseudo_) {
      source_.fail(place, "'" + name + "' cannot be a variable in this method");
    }
  }

  void make_proceed(ast::Node& send) const {
    if (send.name != selector_) {
      source_.fail(send.place, "proceed takes only this method's selector, #" + selector_,
                   "LayerError");
    }
    send.kind = NodeKind::Proceed;
    send.adopt({NodeKind::Variable, send.place, hidden_name});
  }

  const Source& source_;
  std::string selector_;
  bool is_around_;
  std::string pseudo_;
};

}  // namespace

void bind_pseudo_variables(const Source& source, ast::Method& method) {
  ast::Node& body = method.body;
  if (method.role != ast::Role::Before) {
    Binder(source, method).visit(body);
  }
  body.parameters.push_back({hidden_name, body.place});
  if (method.role == ast::Role::After) {
    ast::Node answer{ast::Node::Kind::Return, body.place};
    answer.adopt({ast::Node::Kind::Variable, body.place, hidden_name});
    body.adopt(std::move(answer));
  }
}

}  // namespace st
