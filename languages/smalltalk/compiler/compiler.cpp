// One pass over the tree. Each expression is told the register that its value should go to.
#include "compiler/compiler.hpp"

#include <algorithm>
#include <array>
#include <span>
#include <unordered_map>
#include <utility>

#include "compiler/control.hpp"
#include "compiler/scopes.hpp"
#include "syntax/lexer.hpp"

namespace st {
namespace {

using ast::Node;
using Kind = Node::Kind;

constexpr Register nowhere;
constexpr Register self = Register::variable(0);

constexpr auto arithmetic = std::to_array<std::pair<std::string_view, Op>>({
    {"+", Op::Add},
    {"-", Op::Subtract},
    {"*", Op::Multiply},
    {"<", Op::Less},
    {"<=", Op::LessOrEqual},
    {">", Op::Greater},
    {">=", Op::GreaterOrEqual},
    {"=", Op::Equal},
});

/// What a method and all its blocks share.
struct Context {
  const Source& source;
  const Scopes& scopes;
  const std::vector<std::string>& fields;
  const ScriptVariables& script;
  std::set<std::string> declared = {};  ///< By this script, so far.

  [[nodiscard]] bool is_script_variable(const std::string& name) const {
    return script.names.contains(name) || declared.contains(name);
  }
};

template <class T>
std::size_t append(std::vector<T>& table, T entry) {
  table.push_back(std::move(entry));
  return table.size() - 1;
}

/// Compiles one method, or one block that is not inlined.
class Generator {
 public:
  enum class Role { Method, Script, Block };

  Generator(Context& context, Role role) : context_(context), role_(role) {}

  Bytecode function(const Node& body) && {
    const Scope& scope = context_.scopes.of(body);
    place_ = body.place;
    code_.excerpt = {body.place, body.end};
    code_.arity = body.parameters.size();
    new_variable();  // self
    for (std::size_t i = 0; i < code_.arity; ++i) {
      registers_[scope.variables[i]] = new_variable();
    }
    for (const Variable* captured : scope.captures) {
      registers_[captured] = new_variable();
      name(*captured);
    }
    if (scope.returns_home) {
      code_.closure = new_variable();
    }
    if (role_ != Role::Block && context_.source.is_transient()) {
      code_.keeper = registers_[&context_.scopes.keeper()] = new_variable();
    }
    if (role_ != Role::Block && context_.scopes.home().is_captured) {
      code_.home = registers_[&context_.scopes.home()] = new_variable();
      emit(Op::MakeHome, code_.home);
    }
    open_scope(body);
    const Register result = role_ == Role::Method ? self : new_temporary();
    statements(body, role_ == Role::Method ? nowhere : result);
    emit(Op::Return, nowhere, result);
    place_temporaries();
    return std::move(code_);
  }

 private:
  // ---- Instructions and registers ----

  [[nodiscard]] std::size_t here() const { return code_.instructions.size(); }

  std::size_t emit(Op op, Register a = {}, Register b = {}, Register c = {}, std::intptr_t n = 0) {
    code_.lines.push_back(place_.line);
    return append(code_.instructions, {op, 0, a, b, c, n});
  }

  void emit_named(Op op, const std::string& name, Register a, Register b = {}, Register c = {}) {
    emit(op, a, b, c, append(code_.names, name));
  }

  void land(std::size_t jump) { code_.instructions[jump].n = here(); }

  std::size_t grow(std::size_t& count, std::size_t& most) {
    most = std::max(most, ++count);
    if (most_variables_ + most_temporaries_ >= Register::limit) {
      context_.source.fail(
          place_,
          "this needs more than 32000 variables, arguments and elements of brace arrays at once");
    }
    return count - 1;
  }
  Register new_variable() { return Register::variable(grow(variables_, most_variables_)); }
  Register new_temporary() { return Register::temporary(grow(temporaries_, most_temporaries_)); }

  /// Temporaries come after the variables, whose number is known only now.
  void place_temporaries() {
    const auto shift = [this](Register& place) {
      if (place.exists() && place.is_temporary()) {
        place = Register::temporary(most_variables_ + place.index());
      }
    };
    for (Instruction& instruction : code_.instructions) {
      shift(instruction.a);
      shift(instruction.b);
      shift(instruction.c);
    }
    for (InlinedSend& send : code_.inlined_sends) {
      shift(send.result);
      for (InlinedSend::Argument& argument : send.arguments) {
        shift(argument.result);
      }
    }
    code_.frame_size = most_variables_ + most_temporaries_;
  }

  // ---- Scopes ----

  /// The parameters have their registers already.
  void open_scope(const Node& block) {
    for (const Variable* variable : context_.scopes.of(block).variables) {
      if (!registers_.contains(variable)) {
        registers_[variable] = new_variable();
      }
      name(*variable);
      if (variable->needs_cell()) {
        emit(Op::MakeCell, registers_[variable], registers_[variable]);
      }
    }
  }

  void name(const Variable& variable) {
    if (is_identifier(variable.name)) {
      code_.variables.push_back({std::string(variable.name), registers_.at(&variable)});
    }
  }

  /// Leaves the registers nil, which is how the next scope, or the next round, expects them.
  void release_variables(std::size_t first) {
    if (variables_ > first) {
      emit(Op::Clear, Register::variable(first), {}, {}, variables_ - first);
    }
    variables_ = first;
  }

  void statements(const Node& block, Register result) {
    if (block.children.empty()) {
      emit(Op::LoadNil, result);
    }
    for (const Node& statement : block.children) {
      evaluate(statement, &statement == &block.children.back() ? result : nowhere);
    }
  }

  // ---- Expressions ----

  void evaluate(const Node& node, Register result) {
    const std::size_t temporaries = temporaries_;
    const Place outer = std::exchange(place_, node.place);
    switch (node.kind) {
      case Kind::Literal: literal(node.literal, result); break;
      case Kind::Variable: load(node, result); break;
      case Kind::Assignment: assign(node, result); break;
      case Kind::Send: send(node, result); break;
      case Kind::Proceed: emit_named(Op::Proceed, node.name, result, children(node)); break;
      case Kind::Cascade: cascade(node, result); break;
      case Kind::Cascaded: emit(Op::Copy, result, cascade_.receiver); break;
      case Kind::Braces:
        emit(Op::MakeArray, result, children(node), {}, node.children.size());
        break;
      case Kind::Block: closure(node, result); break;
      case Kind::Return: answer(node); break;
      case Kind::Definition:
        emit(Op::Define, result, {}, {}, append(code_.definitions, node.definition));
        break;
      case Kind::Declaration: declare(node, result); break;
    }
    place_ = outer;
    temporaries_ = temporaries;
  }

  Register into_temporary(const Node& node) {
    const Register temporary = new_temporary();
    evaluate(node, temporary);
    return temporary;
  }

  /// Evaluates the children into a run of temporaries, and returns the first.
  Register children(const Node& node) {
    const Register first = Register::temporary(temporaries_);
    for (const Node& child : node.children) {
      into_temporary(child);
    }
    return first;
  }

  /// A register that holds the value: a variable's own, if it has one.
  Register operand(const Node& node) {
    if (node.kind == Kind::Variable) {
      const Variable* variable = context_.scopes.variable(node);
      if (variable != nullptr && !variable->needs_cell()) {
        return registers_.at(variable);
      }
      if (node.name == "self") {
        return self;
      }
    }
    return into_temporary(node);
  }

  void literal(const ast::Literal& value, Register result) {
    constexpr std::size_t digits_that_always_fit = 18;
    if (value.kind == ast::Literal::Kind::Nil) {
      emit(Op::LoadNil, result);
    } else if (value.kind == ast::Literal::Kind::Integer &&
               value.text.size() <= digits_that_always_fit) {
      emit(Op::LoadInteger, result, {}, {}, std::stoll(value.text));
    } else {
      emit(Op::LoadLiteral, result, {}, {}, append(code_.literals, value));
    }
  }

  void closure(const Node& block, Register result) {
    if (block.parameters.size() > max_block_arity) {
      context_.source.fail(block.place, "a block takes at most 15 arguments");
    }
    Bytecode code = Generator(context_, Role::Block).function(block);
    for (const Variable* captured : context_.scopes.of(block).captures) {
      code.captures.push_back(registers_.at(captured));
    }
    emit(Op::MakeBlock, result, {}, {}, append(code_.blocks, std::move(code)));
  }

  void answer(const Node& node) {
    const Register value = operand(node.children[0]);
    if (role_ == Role::Block) {
      emit(Op::ReturnHome, nowhere, value, registers_.at(&context_.scopes.home()));
    } else {
      emit(Op::Return, nowhere, value);
    }
  }

  // ---- Variables ----

  void declare(const Node& node, Register result) {
    for (const ast::Name& name : node.locals) {
      check_declarable(context_.source, name);
      context_.declared.insert(name.text);
      const Register value = new_temporary();
      emit(Op::LoadNil, value);
      emit(Op::StoreCell, nowhere, workspace_cell(name.text), value);
      temporaries_ -= 2;
    }
    emit(Op::LoadNil, result);
  }

  Register workspace_cell(const std::string& name) {
    const Register cell = new_temporary();
    emit_named(Op::LoadWorkspace, name, cell);
    return cell;
  }

  bool emit_field(Op op, const std::string& name, Register a, Register b) {
    // From the end, because a field hides an inherited one of the same name.
    const auto found = std::find(context_.fields.rbegin(), context_.fields.rend(), name);
    if (found == context_.fields.rend()) {
      return false;
    }
    const std::size_t index = context_.fields.rend() - found - 1;
    emit(op, a, b, {}, append(code_.fields, {name, index}));
    return true;
  }

  void load(const Node& node, Register result) {
    if (const Variable* variable = context_.scopes.variable(node)) {
      emit(variable->needs_cell() ? Op::LoadCell : Op::Copy, result, registers_.at(variable));
    } else if (node.name == "self" || node.name == "super") {
      emit(Op::Copy, result, self);
    } else if (context_.is_script_variable(node.name)) {
      emit(Op::LoadCell, result, workspace_cell(node.name));
    } else if (emit_field(Op::LoadField, node.name, result, {})) {
      return;
    } else if (node.name == "thisContext") {
      emit(Op::LoadContext, result);
    } else {
      emit_named(Op::LoadGlobal, node.name, result);
    }
  }

  void assign(const Node& node, Register result) {
    const Variable* variable = context_.scopes.variable(node);
    if (variable != nullptr && !variable->needs_cell()) {
      evaluate(node.children[0], registers_.at(variable));
      if (result.exists()) {
        emit(Op::Copy, result, registers_.at(variable));
      }
      return;
    }
    if (variable == nullptr && context_.script.assignment_declares &&
        std::ranges::count(context_.fields, node.name) == 0) {
      check_declarable(context_.source, {node.name, node.place});
      context_.declared.insert(node.name);
    }
    const Register value = operand(node.children[0]);
    if (result.exists()) {
      emit(Op::Copy, result, value);
    }
    if (variable != nullptr) {
      emit(Op::StoreCell, nowhere, registers_.at(variable), value);
    } else if (context_.is_script_variable(node.name)) {
      emit(Op::StoreCell, nowhere, workspace_cell(node.name), value);
    } else if (emit_field(Op::StoreField, node.name, nowhere, value)) {
      return;
    } else if (context_.source.form().is_saved_by_pharo ||
               (context_.source.is_pharo() && is_capitalized(node.name))) {
      // Pharo saves methods that use an undeclared name. They fail here only if they run.
      emit_named(Op::StoreGlobal, node.name, nowhere, value);
    } else {
      context_.source.fail(node.place, "'" + node.name + "' is not a declared variable");
    }
  }

  // ---- Messages ----

  [[nodiscard]] bool is_super(const Node& node) const {
    return node.kind == Kind::Cascaded ? cascade_.is_super
                                       : node.kind == Kind::Variable && node.name == "super";
  }

  void send(const Node& node, Register result) {
    const Node& receiver = node.children[0];
    const auto* shortcut =
        std::ranges::find(arithmetic, node.name, &std::pair<std::string_view, Op>::first);
    if (is_super(receiver)) {
      emit_named(Op::SendSuper, node.name, result, children(node));
    } else if (const Control* control = control_of(node)) {
      inline_send(node, *control, result);
    } else if (shortcut != arithmetic.end()) {
      // The receiver stays in its variable only if the argument cannot assign to that.
      const Node& argument = node.children[1];
      const Variable* variable = context_.scopes.variable(receiver);
      const bool is_stable =
          variable == nullptr || !variable->is_assigned || argument.children.empty();
      const Register left = is_stable ? operand(receiver) : into_temporary(receiver);
      const bool is_small = argument.kind == Kind::Literal &&
                            argument.literal.kind == ast::Literal::Kind::Integer &&
                            argument.literal.text.size() <= 2;
      emit_named(shortcut->second, node.name, result, left, is_small ? nowhere : operand(argument));
      code_.instructions.back().small = is_small ? std::stoi(argument.literal.text) : 0;
    } else {
      note_looped_argument(node);
      emit_named(Op::Send, node.name, result, children(node));
    }
  }

  void note_looped_argument(const Node& send) {
    const Node& receiver = send.children[0];
    if (loops_ == 0 || !send.name.starts_with("value") || receiver.kind != Kind::Variable) {
      return;
    }
    const Variable* variable = context_.scopes.variable(receiver);
    if (variable != nullptr && registers_.at(variable).index() <= code_.arity) {
      code_.looped_argument = registers_.at(variable);
    } else if (receiver.name == "self" && role_ == Role::Method &&
               !code_.looped_argument.exists()) {
      code_.looped_argument = self;
    }
  }

  void cascade(const Node& node, Register result) {
    const Register receiver = into_temporary(node.children[0]);
    for (std::size_t i = 1; i < node.children.size(); ++i) {
      const Cascade outer = std::exchange(cascade_, {receiver, is_super(node.children[0])});
      evaluate(node.children[i], i + 1 == node.children.size() ? result : nowhere);
      cascade_ = outer;
    }
    emit(Op::Clear, receiver, {}, {}, 1);
  }

  // ---- Inlined control ----

  void inline_send(const Node& node, const Control& control, Register result) {
    // The value is built in steps, which a variable must not show.
    const bool needs_temporary =
        result.exists() ? !result.is_temporary() : control.kind == Control::Kind::ShortCircuit;
    InlinedSend site{node.name};
    site.result = needs_temporary ? new_temporary() : result;
    const int is_loop = control.kind == Control::Kind::While || control.is_count() ? 1 : 0;
    loops_ += is_loop;
    if (control.kind == Control::Kind::While) {
      while_loop(node, control, site.result);
    } else {
      const std::size_t variables = variables_;
      control.is_count() ? counting_loop(node, control, site) : conditional(node, control, site);
      site.end = here();
      code_.inlined_sends.push_back(site);
      release_variables(variables);
    }
    loops_ -= is_loop;
    if (needs_temporary) {
      emit(Op::Move, result, site.result);
    }
  }

  InlinedSend::Argument inline_block(const Node& block, Register result, Register parameter = {}) {
    const std::size_t start = here();
    const std::size_t variables = variables_;
    if (parameter.exists()) {
      const Variable* variable = context_.scopes.of(block).variables[0];
      registers_[variable] = variable->is_assigned ? new_variable() : parameter;
      if (variable->is_assigned) {
        emit(Op::Copy, registers_[variable], parameter);
      }
    }
    const std::size_t first_name = code_.variables.size();
    open_scope(block);
    const std::size_t names = code_.variables.size() - first_name;
    statements(block, result);
    for (NamedVariable& variable : std::span(code_.variables).subspan(first_name, names)) {
      variable.start = start;
      variable.end = here();
    }
    release_variables(variables);
    return {nowhere, start, here(), parameter, result};
  }

  void conditional(const Node& node, const Control& control, InlinedSend& site) {
    const Register receiver = operand(node.children[0]);
    const bool is_short_circuit = control.kind == Control::Kind::ShortCircuit;
    if (is_short_circuit) {
      emit(Op::Copy, site.result, receiver);
    }
    site.live_variables = variables_;
    site.test = emit(control.test, nowhere, receiver);
    if (is_short_circuit) {
      emit(Op::Clear, site.result, {}, {}, 1);
    }
    site.arguments.push_back(inline_block(node.children[1], site.result));

    const bool has_second_block = node.children.size() > 2;
    if (!has_second_block && (is_short_circuit || !site.result.exists())) {
      land(site.test);
      return;
    }
    const std::size_t exit = emit(Op::Jump);
    land(site.test);
    if (has_second_block) {
      site.arguments.push_back(inline_block(node.children[2], site.result));
    } else {
      emit(Op::LoadNil, site.result);
    }
    land(exit);
  }

  void while_loop(const Node& node, const Control& control, Register result) {
    const Register condition = new_temporary();
    const std::size_t top = inline_block(node.children[0], condition).start;
    const std::size_t exit = emit(control.test, nowhere, condition);
    --temporaries_;
    inline_block(node.children[1], nowhere);
    emit(Op::Loop, {}, {}, {}, top);
    land(exit);
    emit(Op::LoadNil, result);
  }

  void counting_loop(const Node& node, const Control& control, InlinedSend& site) {
    const bool is_up = control.kind == Control::Kind::CountUp;
    const Register counter = new_variable();
    const Register limit = new_variable();
    evaluate(node.children[0], counter);
    evaluate(node.children[1], limit);
    site.live_variables = variables_;
    site.test = emit(Op::ExpectNumber, nowhere, counter);
    if (site.result.exists()) {
      emit(Op::Copy, site.result, counter);
    }

    const std::size_t top = here();
    const Register scratch = new_temporary();
    emit_named(is_up ? Op::LessOrEqual : Op::GreaterOrEqual, is_up ? "<=" : ">=", scratch, counter,
               limit);
    const std::size_t exit = emit(Op::JumpIfFalse, nowhere, scratch);
    --temporaries_;  // The body may use it too.
    site.arguments = {{limit}, inline_block(node.children[2], nowhere, counter)};
    emit_named(is_up ? Op::Add : Op::Subtract, is_up ? "+" : "-", counter, counter);
    code_.instructions.back().small = 1;
    emit(Op::Loop, {}, {}, {}, top);
    land(exit);
  }

  struct Cascade {
    Register receiver;
    bool is_super = false;
  };

  Context& context_;
  Role role_;
  Bytecode code_;
  Place place_;
  Cascade cascade_;
  std::unordered_map<const Variable*, Register> registers_;
  int loops_ = 0;  // Inlined ones, around what is being compiled.
  std::size_t variables_ = 0;
  std::size_t temporaries_ = 0;
  std::size_t most_variables_ = 0;
  std::size_t most_temporaries_ = 0;
};

}  // namespace

bool is_arithmetic(std::string_view selector) {
  return std::ranges::count(arithmetic, selector, &std::pair<std::string_view, Op>::first) != 0;
}

Bytecode compile_method(const ast::Method& method, const std::vector<std::string>& fields,
                        const ScriptVariables& class_variables) {
  const Scopes scopes(*method.source, method.body);
  Context context{*method.source, scopes, fields, class_variables};
  Bytecode code = Generator(context, Generator::Role::Method).function(method.body);
  code.excerpt = method.excerpt;
  return code;
}

Bytecode compile_script(const Source& source, const ast::Node& script, ScriptVariables& variables,
                        const std::vector<std::string>& fields) {
  const Scopes scopes(source, script);
  Context context{source, scopes, fields, variables};
  Bytecode code = Generator(context, Generator::Role::Script).function(script);
  variables.names.merge(context.declared);
  return code;
}

}  // namespace st
