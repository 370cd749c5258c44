// From tokens to bytecode, in one pass.
#include "compiler.hpp"

#include <algorithm>
#include <array>
#include <charconv>
#include <unordered_set>
#include <utility>
#include <vector>

#include "lexer.hpp"

namespace python {
namespace {

using Type = Token::Type;

enum Precedence : std::uint8_t { Disjunction, Conjunction, Negation, Comparison, Sum, Term, Sign };

struct Operator {
  std::string_view symbol;
  Precedence precedence;
  Op op;
};

constexpr auto operators = std::to_array<Operator>({
    {"or", Disjunction, Op::Or},
    {"and", Conjunction, Op::And},
    {"<", Comparison, Op::Less},
    {"<=", Comparison, Op::LessOrEqual},
    {">", Comparison, Op::Greater},
    {">=", Comparison, Op::GreaterOrEqual},
    {"==", Comparison, Op::Equal},
    {"!=", Comparison, Op::Equal},
    {"is", Comparison, Op::Is},
    {"in", Comparison, Op::In},
    {"not", Comparison, Op::In},
    {"+", Sum, Op::Add},
    {"-", Sum, Op::Subtract},
    {"*", Term, Op::Multiply},
    {"/", Term, Op::Divide},
    {"//", Term, Op::FloorDivide},
    {"%", Term, Op::Modulo},
});

const Operator* find_operator(std::string_view symbol) {
  const auto* found = std::ranges::find(operators, symbol, &Operator::symbol);
  return found != operators.end() ? found : nullptr;
}

/// `=`, `+=` and the like.
bool assigns(const Token& token) {
  return token.type == Type::Symbol && token.text.ends_with('=') &&
         find_operator(token.text) == nullptr;
}

/// The compiler of one function, or of the top level.
class Compiler {
 public:
  Compiler(Program& program, const Token* first) : program_(program), next_(first) {}

  const Code& top_level() {
    while (next_->type != Type::End) {
      statement();
    }
    return finish(program_.names.intern("<module>"), 0);
  }

 private:
  struct Loop {
    std::size_t start;
    std::size_t depth;  ///< Of the stack within its body.
    std::vector<std::size_t> breaks;
  };

  // ---- Tokens ----

  [[noreturn]] void refuse(const std::string& message) const {
    throw SyntaxError{next_->line, message};
  }

  bool advance_if(bool is_wanted) {
    next_ += is_wanted ? 1 : 0;
    return is_wanted;
  }

  bool accept(std::string_view symbol) { return advance_if(next_->is(symbol)); }
  bool accept(Type type) { return advance_if(next_->type == type); }

  void expect(std::string_view symbol) {
    if (!accept(symbol)) {
      refuse("expected '" + std::string(symbol) + "'");
    }
  }

  void end_line() {
    if (!accept(Type::Newline)) {
      refuse("expected the end of the line");
    }
  }

  Name name() {
    if (!accept(Type::Name)) {
      refuse("expected a name");
    }
    return program_.names.intern(next_[-1].text);
  }

  /// Calls `item` for each of a list with commas, and returns how many there were.
  template <class Item>
  std::size_t items_until(std::string_view close, Item item) {
    std::size_t count = 0;
    while (!accept(close)) {
      item();
      ++count;
      if (!next_->is(close)) {
        expect(",");
      }
    }
    return count;
  }

  /// The compiler recurses, so the source may only nest so far.
  template <class Part>
  void nested(Part part) {
    constexpr std::size_t most_nesting = 200;
    if (++nesting_ > most_nesting) {
      refuse("too many levels of nesting");
    }
    part();
    --nesting_;
  }

  // ---- Instructions ----

  std::size_t emit(Instruction instruction, std::size_t pops, std::size_t pushes) {
    instruction.slot = depth_ - pops;
    instruction.line = next_[-1].line;
    depth_ = instruction.slot + pushes;
    most_depth_ = std::max(most_depth_, depth_);
    code_.push_back(instruction);
    return code_.size() - 1;
  }

  void land(std::size_t jump) { code_[jump].number = code_.size(); }

  void pop(std::size_t count) {
    if (count != 0) {
      emit({.op = Op::Pop, .number = count}, count, 0);
    }
  }

  void constant(Ref value) {
    emit({.op = Op::LoadCell, .cell = &program_.constants.emplace_back(value)}, 0, 1);
  }

  void copy(std::size_t slot) { emit({.op = Op::LoadSlot, .number = slot}, 0, 1); }

  /// The instruction that reads a variable.
  Instruction variable(Name named) {
    const auto local = locals_.find(named);
    return local != locals_.end()
               ? Instruction{.op = Op::LoadSlot, .number = local->second, .name = named}
               : Instruction{.op = Op::LoadCell, .name = named, .cell = &program_.globals[named]};
  }

  Instruction attribute(Name named) {
    return {.op = Op::GetAttribute, .site = &program_.sites.emplace_back(named)};
  }

  static std::size_t operands_of(const Instruction& read) {
    return read.op == Op::GetItem ? 2 : read.op == Op::GetAttribute ? 1 : 0;
  }

  /// Writes what `read` reads. The value lies below the operands.
  void store(Instruction read) {
    const std::size_t operands = operands_of(read);
    read.op = read.op == Op::LoadCell   ? Op::StoreCell
              : read.op == Op::LoadSlot ? Op::StoreSlot
              : read.op == Op::GetItem  ? Op::SetItem
                                        : Op::SetAttribute;
    emit(read, 1 + operands, 0);
  }

  const Code& finish(Name named, std::size_t parameter_count) {
    code_.push_back({.op = Op::LoadCell,
                     .slot = depth_,
                     .cell = &program_.constants.emplace_back(weft::the_nil())});
    code_.push_back({.op = Op::Return, .slot = depth_});
    const std::size_t frame_size = std::max(most_depth_, depth_ + 1) + 1;
    return program_.codes.emplace_back(
        Code{&program_, named, parameter_count, frame_size, yields_, std::move(code_)});
  }

  // ---- Expressions ----

  void expression(int loosest = Disjunction) {
    nested([&] {
      if (loosest <= Negation && accept("not")) {
        expression(Negation);
        emit({Op::Not}, 1, 1);
      } else if (accept("-")) {
        expression(Sign);
        emit({Op::Negate}, 1, 1);
      } else {
        primary();
      }
    });
    for (bool has_compared = false; next_->type == Type::Symbol;) {
      const Operator* found = find_operator(next_->text);
      if (found == nullptr || found->precedence < loosest) {
        break;
      }
      if (found->precedence == Comparison && std::exchange(has_compared, true)) {
        refuse("comparisons cannot be chained");
      }
      ++next_;
      right_operand(*found);
    }
  }

  void right_operand(const Operator& applied) {
    if (applied.precedence < Negation) {
      const std::size_t jump = emit({applied.op}, 1, 0);
      expression(applied.precedence + 1);
      land(jump);
      return;
    }
    if (applied.symbol == "not") {
      expect("in");
    }
    const bool negates = applied.symbol == "not" || applied.symbol == "!=" ||
                         (applied.op == Op::Is && accept("not"));
    expression(applied.precedence + 1);
    emit({applied.op}, 2, 1);
    if (negates) {
      emit({Op::Not}, 1, 1);
    }
  }

  void primary() {
    for (atom();;) {
      if (accept(".")) {
        emit(attribute(name()), 1, 1);
      } else if (accept("[")) {
        expression();
        expect("]");
        emit({Op::GetItem}, 2, 1);
      } else if (accept("(")) {
        const std::size_t count = items_until(")", [this] { expression(); });
        emit({.op = Op::Call, .number = count}, 1 + count, 1);
      } else {
        return;
      }
    }
  }

  void atom() {
    if (next_->type == Type::Name) {
      emit(variable(name()), 0, 1);
    } else if (accept(Type::String)) {
      constant(weft::make_string(next_[-1].text));
    } else if (next_->type == Type::Number) {
      constant(number());
    } else if (accept("None")) {
      constant(weft::the_nil());
    } else if (accept("True") || accept("False")) {
      constant(weft::box_boolean(next_[-1].is("True")));
    } else if (accept("[")) {
      const std::size_t count = items_until("]", [this] { expression(); });
      emit({.op = Op::MakeList, .number = count}, count, 1);
    } else if (accept("{")) {
      const std::size_t count = 2 * items_until("}", [this] {
                                  expression();
                                  expect(":");
                                  expression();
                                });
      emit({.op = Op::MakeDictionary, .number = count}, count, 1);
    } else if (accept("(")) {
      expression();
      expect(")");
    } else {
      refuse("expected an expression");
    }
  }

  Ref number() {
    const std::string& text = next_->text;
    const bool is_float = text.find_first_of(".e") != std::string::npos;
    const char* const end = text.data() + text.size();
    double real = 0;
    std::int64_t whole = 0;
    const auto [stop, error] = is_float ? std::from_chars(text.data(), end, real)
                                        : std::from_chars(text.data(), end, whole);
    if (stop != end || error != std::errc() || !weft::fits_integer(whole)) {
      refuse("a number is invalid, or too large");
    }
    ++next_;
    return is_float ? weft::box_float(real) : weft::box_integer(whole);
  }

  // ---- Simple statements ----

  /// Compiles the operands of something to assign, and returns the instruction that would read it.
  Instruction target() {
    const bool begins_with_name = next_->type == Type::Name;
    primary();
    const Instruction read = code_.back();
    if (!begins_with_name || read.op == Op::Call) {
      refuse("cannot assign to or delete this expression");
    }
    code_.pop_back();
    depth_ = read.slot + operands_of(read);
    return read;
  }

  /// `sign` is the token that assigns.
  void assignment(const Token* sign) {
    if (sign->is("=")) {  // Python evaluates the right side first.
      const Token* const start = std::exchange(next_, sign + 1);
      expression();
      const Token* const end = std::exchange(next_, start);
      store(target());
      if (next_ != sign) {
        refuse("expected '='");
      }
      next_ = end;
      return;
    }
    const std::size_t result = depth_++;
    const Instruction read = target();
    expect(sign->text);
    const std::size_t operands = operands_of(read);
    for (std::size_t index = 0; index < operands; ++index) {
      copy(result + 1 + index);
    }
    emit(read, operands, 1);
    expression();
    emit({find_operator(sign->text.substr(0, sign->text.size() - 1))->op}, 2, 1);
    emit({.op = Op::StoreSlot, .number = result}, 1, 0);
    store(read);
  }

  void leave_round(bool breaks) {
    if (loops_.empty()) {
      refuse("'break' or 'continue' outside a loop");
    }
    const std::size_t depth = depth_;
    pop(depth - loops_.back().depth);
    if (breaks) {
      loops_.back().breaks.push_back(emit({Op::Jump}, 0, 0));
    } else {
      emit({.op = Op::Loop, .number = loops_.back().start}, 0, 0);
    }
    depth_ = depth;
  }

  void simple_statement() {
    const Token* const sign = std::find_if(next_, line_end(next_), assigns);
    if (accept("break") || accept("continue")) {
      leave_round(next_[-1].is("break"));
    } else if (is_function_ && (accept("return") || accept("yield"))) {
      const Op op = next_[-1].is("yield") ? Op::Yield : Op::Return;
      yields_ |= op == Op::Yield;
      next_->type == Type::Newline ? constant(weft::the_nil()) : expression();
      emit({op}, 1, 0);
    } else if (accept("raise")) {
      expression();
      emit({Op::Raise}, 1, 0);
    } else if (accept("del")) {
      Instruction read = target();
      const std::size_t operands = operands_of(read);
      if (operands == 0) {
        refuse("only an item or an attribute can be deleted");
      }
      read.op = read.op == Op::GetItem ? Op::DeleteItem : Op::DeleteAttribute;
      emit(read, operands, 0);
    } else if (accept("global")) {
      for (name(); accept(",");) {
        name();
      }
    } else if (assigns(*sign)) {
      assignment(sign);
    } else if (!accept("pass")) {
      expression();
      pop(1);
    }
    end_line();
  }

  static const Token* line_end(const Token* token) {
    while (token->type != Type::Newline && token->type != Type::End) {
      ++token;
    }
    return token;
  }

  // ---- Compound statements ----

  void statement() {
    if (accept("if")) {
      if_statement();
    } else if (accept("while")) {
      const std::size_t start = code_.size();
      expression();
      loop_body(start, emit({Op::JumpUnless}, 1, 0));
    } else if (accept("for")) {
      for_statement();
    } else if (accept("try")) {
      try_statement();
    } else if (is_function_ && (next_->is("def") || next_->is("class"))) {
      refuse("a function cannot contain a definition");
    } else if (accept("def")) {
      store(variable(function()));
    } else if (accept("class")) {
      class_statement();
    } else {
      simple_statement();
    }
  }

  /// A colon, and one statement or an indented block of them.
  template <class Statement>
  void suite(Statement each) {
    expect(":");
    nested([&] {
      if (!accept(Type::Newline)) {
        each();
        return;
      }
      if (!accept(Type::Indent)) {
        refuse("expected an indented block");
      }
      while (!accept(Type::Dedent)) {
        each();
      }
    });
  }

  void block() {
    const bool is_on_one_line = next_->is(":") && next_[1].type != Type::Newline;
    suite([&] { is_on_one_line ? simple_statement() : statement(); });
  }

  void land_all(const std::vector<std::size_t>& jumps) {
    for (const std::size_t jump : jumps) {
      land(jump);
    }
  }

  void if_statement() {
    std::vector<std::size_t> exits;
    do {
      expression();
      const std::size_t skip = emit({Op::JumpUnless}, 1, 0);
      block();
      if (next_->is("elif") || next_->is("else")) {
        exits.push_back(emit({Op::Jump}, 0, 0));
      }
      land(skip);
    } while (accept("elif"));
    if (accept("else")) {
      block();
    }
    land_all(exits);
  }

  void loop_body(std::size_t start, std::size_t exit) {
    loops_.push_back({start, depth_, {exit}});
    block();
    leave_round(false);
    land_all(loops_.back().breaks);
    loops_.pop_back();
  }

  void for_statement() {
    const Name item = name();
    expect("in");
    expression();
    emit({Op::Iterate}, 1, 3);
    const std::size_t start = emit({Op::Next}, 3, 4);
    store(variable(item));
    loop_body(start, start);
    pop(3);
  }

  void try_statement() {
    const std::size_t first = code_.size();
    block();
    std::vector<std::size_t> exits{emit({Op::Jump}, 0, 0)};
    for (std::size_t index = first; index < code_.size(); ++index) {
      code_[index].handler = code_[index].handler != 0 ? code_[index].handler : code_.size();
    }
    depth_ += 2;  // The traceback and the exception.
    emit({Op::Pop}, 0, 0);
    expect("except");
    do {
      next_->is(":") ? constant(program_.exception.get()) : expression();
      emit({Op::Matches}, 2, 2);
      const std::size_t skip = emit({Op::JumpUnless}, 1, 0);
      accept("as") ? store(variable(name())) : pop(1);
      pop(1);
      block();
      exits.push_back(emit({Op::Jump}, 0, 0));
      land(skip);
      depth_ += 2;
    } while (accept("except"));
    emit({Op::Reraise}, 2, 0);
    land_all(exits);
  }

  // ---- Definitions ----

  /// Looks ahead through the body of a function: a name is local if any line there binds it.
  void find_locals() {
    const Token* end = line_end(next_);
    if (end == next_ + 1 && end->type == Type::Newline) {
      std::size_t level = 0;
      do {
        ++end;
        level += end->type == Type::Indent ? 1 : 0;
        level -= end->type == Type::Dedent && level > 0 ? 1 : 0;
      } while (level > 0);
    }
    std::unordered_set<std::string_view> globals;
    for (const Token* token = next_; token < end; ++token) {
      if (token->is("global")) {
        std::for_each(token, line_end(token),
                      [&](const Token& each) { globals.insert(each.text); });
      }
      if (token->type == Type::Name && !globals.contains(token->text) && !token[-1].is(".") &&
          (assigns(token[1]) || token[-1].is("for") || token[-1].is("as"))) {
        locals_.try_emplace(program_.names.intern(token->text), locals_.size());
      }
    }
    depth_ = locals_.size();
  }

  /// Pushes the function, and returns its name. It captures nothing, so it is a constant.
  Name function() {
    const Name named = name();
    expect("(");
    Compiler body(program_, next_);
    body.is_function_ = true;
    const std::size_t count = body.items_until(")", [&body] {
      if (!body.locals_.try_emplace(body.name(), body.locals_.size()).second) {
        body.refuse("duplicate argument in function definition");
      }
    });
    body.find_locals();
    body.block();
    next_ = body.next_;
    constant(weft::allocate_with(FunctionKind, weft::box_address(&body.finish(named, count))));
    return named;
  }

  void class_statement() {
    const Name named = name();
    next_->is("(") ? atom() : constant(weft::the_nil());
    const std::size_t cls = code_[emit({.op = Op::MakeClass, .name = named}, 1, 1)].slot;
    suite([&] {
      if (accept("pass")) {
        end_line();
        return;
      }
      const bool is_method = accept("def");
      const Name member = is_method ? function() : name();
      if (!is_method) {
        expect("=");
        expression();
        end_line();
      }
      copy(cls);
      store(attribute(member));
    });
    store(variable(named));
  }

  Program& program_;
  const Token* next_;
  std::vector<Instruction> code_;
  std::unordered_map<Name, std::size_t> locals_;  // Their slots. The top level has none.
  std::vector<Loop> loops_;
  std::size_t depth_ = 0;  // The slots in use, with the locals.
  std::size_t most_depth_ = 0;
  std::size_t nesting_ = 0;
  bool is_function_ = false;
  bool yields_ = false;
};

}  // namespace

const Code& compile(std::string_view source, Program& program) {
  const std::vector<Token> tokens = tokenize(source);
  return Compiler(program, tokens.data()).top_level();
}

}  // namespace python
