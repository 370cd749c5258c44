// Finds the variable that each name means, and how closures must capture it.
//
// A closure copies the variables that it uses. That is right unless one may be assigned after the
// copy is made; such a variable lives in a cell on the heap, and the closure copies the cell.
#pragma once

#include <deque>
#include <set>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "syntax/ast.hpp"

namespace st {

struct Scope;

struct Variable {
  std::string_view name = {};  ///< Empty if it is hidden.
  const Scope* scope = nullptr;
  std::size_t function_depth = 0;
  int loop_depth = 0;
  bool is_parameter = false;
  bool is_assigned = false;
  bool is_captured = false;
  bool may_change_after_capture = false;

  [[nodiscard]] bool needs_cell() const { return is_captured && may_change_after_capture; }
};

/// What a method or a block, inlined or not, declares and captures.
struct Scope {
  std::vector<const Variable*> variables;  ///< Parameters first.
  std::vector<const Variable*> captures;
  bool returns_home = false;
};

class Scopes {
 public:
  /// Throws ProgramError.
  Scopes(const Source& source, const ast::Node& method);

  [[nodiscard]] const Scope& of(const ast::Node& block) const { return scopes_.at(&block); }

  /// Null if the name of this Variable or Assignment is not local.
  [[nodiscard]] const Variable* variable(const ast::Node& use) const;

  /// The hidden variable through which blocks return from the method.
  [[nodiscard]] const Variable& home() const { return home_; }
  /// The hidden variable that keeps transient code alive. Every block of such code captures it.
  [[nodiscard]] const Variable& keeper() const { return keeper_; }

 private:
  void visit(const ast::Node& node);
  void visit_send(const ast::Node& send);
  void visit_function(const ast::Node& block);
  void visit_scope(const ast::Node& block);
  Variable* resolve(const ast::Node& use);
  void capture(Variable& variable);

  const Source& source_;
  Variable home_{.function_depth = 1};
  Variable keeper_{.function_depth = 1};
  std::deque<Variable> variables_;
  std::unordered_map<const ast::Node*, Scope> scopes_;
  std::unordered_map<const ast::Node*, const Variable*> uses_;
  std::set<std::pair<const Scope*, const Variable*>> captures_;

  // Around the node that is being visited, outermost first.
  std::unordered_map<std::string_view, std::vector<Variable*>> visible_;
  std::vector<Scope*> functions_;
  int loop_depth_ = 0;
};

/// Throws ProgramError if `name` is one of the pseudo-variables.
void check_declarable(const Source& source, const ast::Name& name);

}  // namespace st
