// Parses in two steps. `LineParser` knows the syntax, and takes one line apart. `TraceBuilder`
// knows the names of operations, types and fields, and resolves the variables.
#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <map>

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

[[noreturn]] void fail(const std::string& problem) { throw ParseError(problem); }

class LineParser {
 public:
  explicit LineParser(std::string_view text) : tokens_(split_tokens(text)) {}

  syntax::Line parse() {
    syntax::Line line;
    if (peek() == "entry" || peek(1) == "(") {
      line = heading();
    } else if (!tokens_.empty()) {
      line = statement();
    }
    if (!peek().empty()) {
      fail(fmt::format("unexpected '{}'", peek()));
    }
    return line;
  }

 private:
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

  [[nodiscard]] bool at_value() const {
    const std::string_view token = peek();
    return token == "true" || token == "false" || token.find_first_of("-0123456789") == 0 ||
           token.starts_with('v');
  }

  syntax::Term definition() {
    const std::string_view name = take();
    expect(":");
    return {name, take()};
  }

  syntax::Term value() {
    syntax::Term term{take(), ""};
    const bool is_number = !term.is_variable() && term.word != "true" && term.word != "false";
    if (is_number && accept(":")) {
      term.type = take();
    }
    return term;
  }

  std::vector<syntax::Term> values() {
    std::vector<syntax::Term> terms;
    if (at_value()) {
      do {
        terms.push_back(value());
      } while (accept(","));
    }
    return terms;
  }

  syntax::Operation operation() {
    syntax::Operation parsed;
    if (peek(1) == ":") {
      parsed.result = definition();
      expect("=");
    }
    parsed.opcode = take();
    parsed.arguments = values();
    while (!peek().empty() && punctuation.find(peek()) == std::string_view::npos) {
      const std::string_view name = take();
      parsed.attributes.push_back({name, accept("=") ? take() : ""});
    }
    return parsed;
  }

  syntax::Statement statement() {
    syntax::Statement parsed{operation(), std::nullopt};
    if (accept("[")) {
      parsed.snapshot = {values(), {}};
      if (const std::string_view token = take(); token != "]") {
        fail(fmt::format("expected ']', found '{}'", token));
      }
      if (accept("{")) {
        do {
          parsed.snapshot->deferred.push_back(operation());
        } while (accept(";"));
        expect("}");
      }
    }
    return parsed;
  }

  syntax::Heading heading() {
    syntax::Heading parsed{accept("entry"), take(), {}};
    expect("(");
    if (peek() != ")") {
      do {
        parsed.parameters.push_back(definition());
      } while (accept(","));
    }
    expect(")");
    expect(":");
    return parsed;
  }

  std::vector<std::string_view> tokens_;
  std::size_t next_ = 0;
};

template <class Number, class... Base>
Number parse_number(std::string_view text, Base... base) {
  Number result{};
  const auto [end, error] = std::from_chars(text.begin(), text.end(), result, base...);
  if (error != std::errc() || end != text.end()) {
    fail(fmt::format("'{}' is not a number that fits here", text));
  }
  return result;
}

Word parse_bits(std::string_view text) {
  return text.starts_with("0x") ? parse_number<Word>(text.substr(2), 16)
                                : parse_number<std::int64_t>(text);
}

Type type_named(std::string_view name) {
  for (auto code = 1U; code <= static_cast<unsigned>(Type::Ref); ++code) {
    if (name == to_text(static_cast<Type>(code))) {
      return static_cast<Type>(code);
    }
  }
  fail(fmt::format("unknown type '{}'", name));
}

class TraceBuilder {
 public:
  explicit TraceBuilder(std::span<const Primitive> primitives) : primitives_(primitives) {}

  Trace build(std::string_view text) {
    trace_.entry_count = 0;
    syntax::parse_lines(text, [&](const syntax::Line& line) {
      if (const auto* heading = std::get_if<syntax::Heading>(&line)) {
        add_block(*heading);
      } else {
        add_statement(std::get<syntax::Statement>(line));
      }
    });
    return std::move(trace_);
  }

 private:
  Value define(const syntax::Term& term) {
    const auto [entry, is_new] =
        variables_.emplace(term.word, trace_.new_variable(type_named(term.type)));
    if (!is_new) {
      fail(fmt::format("'{}' is defined twice", term.word));
    }
    return entry->second;
  }

  [[nodiscard]] Value value(const syntax::Term& term) const {
    const std::string_view word = term.word;
    if (word == "true" || word == "false") {
      return Value::boolean(word == "true");
    }
    if (term.is_variable()) {
      const auto found = variables_.find(word);
      if (found == variables_.end()) {
        fail(fmt::format("'{}' is not defined", word));
      }
      return found->second;
    }
    const Type type = term.type.empty() ? Type::I64 : type_named(term.type);
    const bool is_decimal_float = is_float(type) && !word.starts_with("0x");
    return Value::constant(
        type, is_decimal_float ? from_number(parse_number<double>(word), type) : parse_bits(word));
  }

  static void set_flag(Operation& operation, std::string_view name) {
    const auto* flag = std::ranges::find(flag_names, name);
    if (flag == flag_names.end()) {
      fail(fmt::format("unknown flag '{}'", name));
    }
    operation.flags.set(static_cast<Flag>(flag - flag_names.begin()));
  }

  void set_field(Operation& operation, std::string_view name, std::string_view text) const {
    if (name == "offset") {
      operation.offset = parse_number<std::int64_t>(text);
    } else if (name == "size") {
      operation.size = parse_number<std::uint32_t>(text);
    } else if (name == "alias") {
      const auto* named = std::ranges::find(area_names, text);
      operation.alias = named != area_names.end() ? area(named - area_names.begin())
                                                  : parse_number<AliasId>(text);
    } else if (name == "primitive") {
      const auto known = std::ranges::find(primitives_, text, &Primitive::name);
      operation.primitive = known != primitives_.end() ? &*known : nullptr;
    } else if (name == "address") {
      operation.address = parse_bits(text);
    } else if (name == "rate") {
      operation.failure_rate = parse_number<float>(text);
    } else if (name == "target") {
      operation.target = parse_number<BlockId>(text);
    } else {
      fail(fmt::format("unknown field '{}'", name));
    }
  }

  Operation operation(const syntax::Operation& written) {
    const auto* row = std::ranges::find(opcodes, written.opcode, &OpcodeInfo::name);
    if (row == opcodes.end()) {
      fail(fmt::format("unknown operation '{}'", written.opcode));
    }
    Operation built{.opcode = row->opcode};
    for (const syntax::Term& argument : written.arguments) {
      built.arguments.push_back(value(argument));
    }
    for (const auto& [name, text] : written.attributes) {
      text.empty() ? set_flag(built, name) : set_field(built, name, text);
    }
    if (!written.result.word.empty()) {
      built.result = define(written.result);
    }
    return built;
  }

  // The values come first in the text, but may name the deferred operations that follow them.
  Snapshot snapshot(const syntax::Snapshot& written) {
    Snapshot built;
    for (const syntax::Operation& each : written.deferred) {
      built.deferred.push_back(operation(each));
    }
    for (const syntax::Term& each : written.values) {
      built.values.push_back(value(each));
    }
    return built;
  }

  void add_block(const syntax::Heading& heading) {
    if (heading.is_entry && trace_.entry_count++ != trace_.blocks.size()) {
      fail("entries must be the first blocks");
    }
    if (trace_.blocks.size() == most_blocks) {
      fail(fmt::format("a trace may have at most {} blocks", most_blocks));
    }
    if (const std::string label = fmt::format("b{}", trace_.blocks.size());
        heading.label != label) {
      fail(fmt::format("expected '{}', found '{}'", label, heading.label));
    }
    Block& block = trace_.blocks.emplace_back();
    for (const syntax::Term& parameter : heading.parameters) {
      block.parameters.push_back(define(parameter));
    }
  }

  void add_statement(const syntax::Statement& statement) {
    if (trace_.blocks.empty()) {
      fail("expected a heading, such as 'entry b0():'");
    }
    Operation built = operation(statement.operation);
    if (statement.snapshot) {
      built.snapshot = std::make_shared<Snapshot>(snapshot(*statement.snapshot));
    }
    trace_.blocks.back().operations.push_back(std::move(built));
  }

  std::span<const Primitive> primitives_;
  Trace trace_;
  std::map<std::string_view, Value> variables_;
};

}  // namespace

std::string_view syntax::Operation::field(std::string_view name) const {
  const auto found = std::ranges::find(attributes, name, &Attribute::name);
  return found != attributes.end() ? found->value : "";
}

bool syntax::Operation::has_flag(std::string_view name) const {
  return std::ranges::find(attributes, name, &Attribute::name) != attributes.end();
}

syntax::Line syntax::parse_line(std::string_view text) { return LineParser(text).parse(); }

void syntax::parse_lines(std::string_view text, const std::function<void(const Line&)>& visit) {
  for (std::size_t number = 1; !text.empty(); ++number) {
    const std::size_t length = std::min(text.find('\n'), text.size());
    try {
      if (const Line line = parse_line(text.substr(0, length));
          !std::holds_alternative<Blank>(line)) {
        visit(line);
      }
    } catch (const ParseError& error) {
      fail(fmt::format("line {}: {}", number, error.what()));
    }
    text.remove_prefix(std::min(length + 1, text.size()));
  }
}

Trace parse(std::string_view text, std::span<const Primitive> primitives) {
  return TraceBuilder(primitives).build(text);
}

}  // namespace weft::ir
