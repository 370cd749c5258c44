#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <map>
#include <utility>

#include "ir/semantics.hpp"
#include "ir/text.hpp"

namespace weft::ir {
namespace {

constexpr std::string_view punctuation = ",:;=()[]{}";
constexpr std::string_view blanks = " \t\r";

/// The optimizer recurses into each bridge, so their number needs a bound. The largest real regions
/// have under half as many blocks.
constexpr std::size_t most_blocks = 2000;

std::vector<std::string_view> split_tokens(std::string_view line) {
  line = line.substr(0, line.find('#'));
  const auto ends_word = [](char letter) {
    return punctuation.find(letter) != std::string_view::npos ||
           blanks.find(letter) != std::string_view::npos;
  };
  std::vector<std::string_view> tokens;
  while (!line.empty()) {
    const auto word =
        static_cast<std::size_t>(std::ranges::find_if(line, ends_word) - line.begin());
    const std::size_t length = std::max<std::size_t>(word, 1);
    if (blanks.find(line[0]) == std::string_view::npos) {
      tokens.push_back(line.substr(0, length));
    }
    line.remove_prefix(length);
  }
  return tokens;
}

class Parser {
 public:
  explicit Parser(std::span<const Primitive> primitives) : primitives_(primitives) {}

  Trace parse(std::string_view text) {
    trace_.entry_count = 0;
    while (!text.empty()) {
      const std::size_t length = std::min(text.find('\n'), text.size());
      ++line_;
      tokens_ = split_tokens(text.substr(0, length));
      next_ = 0;
      parse_line();
      text.remove_prefix(std::min(length + 1, text.size()));
    }
    return std::move(trace_);
  }

 private:
  [[noreturn]] void fail(std::string_view problem) const {
    throw ParseError(fmt::format("line {}: {}", line_, problem));
  }

  [[nodiscard]] std::string_view peek(std::size_t ahead = 0) const {
    return next_ + ahead < tokens_.size() ? tokens_[next_ + ahead] : "";
  }

  std::string_view take() {
    if (peek().empty()) {
      fail("the line ends too early");
    }
    return tokens_[next_++];
  }

  bool accept(std::string_view token) {
    const bool found = peek() == token;
    next_ += found ? 1 : 0;
    return found;
  }

  void expect(std::string_view token) {
    if (!accept(token)) {
      fail(fmt::format("expected '{}', found '{}'", token, peek()));
    }
  }

  template <class Number, class... Base>
  [[nodiscard]] Number number(std::string_view text, Base... base) const {
    Number result{};
    const auto [end, error] = std::from_chars(text.begin(), text.end(), result, base...);
    if (error != std::errc() || end != text.end()) {
      fail(fmt::format("'{}' is not a number that fits here", text));
    }
    return result;
  }

  [[nodiscard]] Word bits(std::string_view text) const {
    return text.starts_with("0x") ? number<Word>(text.substr(2), 16) : number<std::int64_t>(text);
  }

  Type type() {
    const std::string_view name = take();
    for (auto code = 1U; code <= static_cast<unsigned>(Type::Ref); ++code) {
      if (name == to_text(static_cast<Type>(code))) {
        return static_cast<Type>(code);
      }
    }
    fail(fmt::format("unknown type '{}'", name));
  }

  Value define(std::string_view name, Type type) {
    const auto [entry, is_new] = variables_.emplace(name, trace_.new_variable(type));
    if (!is_new) {
      fail(fmt::format("'{}' is defined twice", name));
    }
    return entry->second;
  }

  [[nodiscard]] bool at_value() const {
    const std::string_view token = peek();
    return token == "true" || token == "false" || token.find_first_of("-0123456789") == 0 ||
           token.starts_with('v');
  }

  Value value() {
    const std::string_view token = take();
    if (token == "true" || token == "false") {
      return Value::boolean(token == "true");
    }
    if (token.starts_with('v')) {
      const auto found = variables_.find(token);
      if (found == variables_.end()) {
        fail(fmt::format("'{}' is not defined", token));
      }
      return found->second;
    }
    const Type of = accept(":") ? type() : Type::I64;
    const bool is_decimal_float = is_float(of) && !token.starts_with("0x");
    return Value::constant(of,
                           is_decimal_float ? from_number(number<double>(token), of) : bits(token));
  }

  template <class Values>
  void values(Values& into) {
    if (at_value()) {
      do {
        into.push_back(value());
      } while (accept(","));
    }
  }

  void field(Operation& operation) {
    const std::string_view name = take();
    if (const auto* flag = std::ranges::find(flag_names, name); flag != flag_names.end()) {
      operation.flags.set(static_cast<Flag>(flag - flag_names.begin()));
      return;
    }
    expect("=");
    const std::string_view text = take();
    if (name == "offset") {
      operation.offset = number<std::int64_t>(text);
    } else if (name == "size") {
      operation.size = number<std::uint32_t>(text);
    } else if (name == "alias") {
      const auto* named = std::ranges::find(area_names, text);
      operation.alias =
          named != area_names.end() ? area(named - area_names.begin()) : number<AliasId>(text);
    } else if (name == "primitive") {
      const auto known = std::ranges::find(primitives_, text, &Primitive::name);
      operation.primitive = known != primitives_.end() ? &*known : nullptr;
    } else if (name == "address") {
      operation.address = bits(text);
    } else if (name == "rate") {
      operation.failure_rate = number<float>(text);
    } else if (name == "target") {
      operation.target = number<BlockId>(text);
    } else {
      fail(fmt::format("unknown field '{}'", name));
    }
  }

  Operation operation() {
    std::string_view result_name;
    Type result_type = Type::Void;
    if (peek(1) == ":") {
      result_name = take();
      expect(":");
      result_type = type();
      expect("=");
    }
    const std::string_view name = take();
    const auto* row = std::ranges::find(opcodes, name, &OpcodeInfo::name);
    if (row == opcodes.end()) {
      fail(fmt::format("unknown operation '{}'", name));
    }
    Operation parsed{.opcode = row->opcode};
    values(parsed.arguments);
    while (!peek().empty() && punctuation.find(peek()) == std::string_view::npos) {
      field(parsed);
    }
    if (result_type != Type::Void) {
      parsed.result = define(result_name, result_type);
    }
    return parsed;
  }

  // The values come first in the text, but may name the deferred operations that follow them.
  Snapshot snapshot() {
    Snapshot parsed;
    const std::size_t first_value = next_;
    while (take() != "]") {
    }
    if (accept("{")) {
      do {
        parsed.deferred.push_back(operation());
      } while (accept(";"));
      expect("}");
    }
    const std::size_t end = std::exchange(next_, first_value);
    values(parsed.values);
    expect("]");
    next_ = end;
    return parsed;
  }

  void heading() {
    if (accept("entry") && trace_.entry_count++ != trace_.blocks.size()) {
      fail("entries must be the first blocks");
    }
    if (trace_.blocks.size() == most_blocks) {
      fail(fmt::format("a trace may have at most {} blocks", most_blocks));
    }
    expect(fmt::format("b{}", trace_.blocks.size()));
    Block& block = trace_.blocks.emplace_back();
    expect("(");
    if (peek() != ")") {
      do {
        const std::string_view name = take();
        expect(":");
        block.parameters.push_back(define(name, type()));
      } while (accept(","));
    }
    expect(")");
    expect(":");
  }

  void parse_line() {
    if (tokens_.empty()) {
      return;
    }
    if (peek() == "entry" || peek(1) == "(") {
      heading();
    } else if (trace_.blocks.empty()) {
      fail("expected a heading, such as 'entry b0():'");
    } else {
      Operation parsed = operation();
      if (accept("[")) {
        parsed.snapshot = std::make_shared<Snapshot>(snapshot());
      }
      trace_.blocks.back().operations.push_back(std::move(parsed));
    }
    if (!peek().empty()) {
      fail(fmt::format("unexpected '{}'", peek()));
    }
  }

  std::span<const Primitive> primitives_;
  Trace trace_;
  std::map<std::string_view, Value> variables_;
  std::vector<std::string_view> tokens_;
  std::size_t next_ = 0;
  std::size_t line_ = 0;
};

}  // namespace

Trace parse(std::string_view text, std::span<const Primitive> primitives) {
  return Parser(primitives).parse(text);
}

}  // namespace weft::ir
