#include "lexer.hpp"

#include <algorithm>
#include <array>
#include <cctype>
#include <utility>

namespace python {
namespace {

/// Also those of Python that the compiler lacks, so that it refuses them.
constexpr auto keywords = std::to_array<std::string_view>(
    {"False", "None",     "True",  "and",    "as",   "assert", "async",  "await",    "break",
     "class", "continue", "def",   "del",    "elif", "else",   "except", "finally",  "for",
     "from",  "global",   "if",    "import", "in",   "is",     "lambda", "nonlocal", "not",
     "or",    "pass",     "raise", "return", "try",  "while",  "with",   "yield"});

// The longer ones come first, so that "<=" is not read as "<".
constexpr auto punctuation = std::to_array<std::string_view>(
    {"//=", "//", "==", "!=", "<=", ">=", "+=", "-=", "*=", "/=", "%=", "<", ">", "=",
     "+",   "-",  "*",  "/",  "%",  "(",  ")",  "[",  "]",  "{",  "}",  ",", ":", "."});

bool is_in_word(char each) {
  return std::isalnum(static_cast<unsigned char>(each)) != 0 || each == '_';
}

class Lexer {
 public:
  explicit Lexer(std::string_view source) : rest_(source) {}

  std::vector<Token> all() && {
    for (; !rest_.empty(); ++line_) {
      scan_line();
    }
    if (open_brackets_ > 0) {
      throw SyntaxError{tokens_.back().line, "a bracket was never closed"};
    }
    indent_to(0);
    add(Token::Type::End, 0);
    return std::move(tokens_);
  }

 private:
  void scan_line() {
    const std::string_view margin = take(rest_.find_first_not_of(" \t\r"));
    const bool has_code = !at_end_of_code();
    if (has_code && open_brackets_ == 0) {
      if (margin.find_first_not_of(' ') != std::string_view::npos) {
        throw SyntaxError{line_, "indent with spaces"};
      }
      indent_to(margin.size());
    }
    for (; !at_end_of_code(); take(rest_.find_first_not_of(" \t\r"))) {
      scan_token();
    }
    if (has_code && open_brackets_ == 0) {
      add(Token::Type::Newline, 0);
    }
    take(rest_.find('\n'));
    take(1);
  }

  void indent_to(std::size_t column) {
    if (column > margins_.back()) {
      margins_.push_back(column);
      add(Token::Type::Indent, 0);
    }
    for (; column < margins_.back(); margins_.pop_back()) {
      add(Token::Type::Dedent, 0);
    }
    if (column != margins_.back()) {
      throw SyntaxError{line_, "unindent does not match any outer indentation level"};
    }
  }

  void scan_token() {
    const char first = rest_[0];
    if (first == '"' || first == '\'') {
      scan_string();
    } else if (first >= '0' && first <= '9') {
      std::size_t size = 1;
      while (size < rest_.size() &&
             (is_in_word(rest_[size]) || rest_[size] == '.' ||
              ((rest_[size] == '-' || rest_[size] == '+') && rest_[size - 1] == 'e'))) {
        ++size;
      }
      add(Token::Type::Number, size);
    } else if (is_in_word(first)) {
      const std::string_view word(rest_.begin(), std::ranges::find_if_not(rest_, is_in_word));
      const bool is_keyword = std::ranges::find(keywords, word) != keywords.end();
      add(is_keyword ? Token::Type::Symbol : Token::Type::Name, word.size());
    } else {
      const auto* found =
          std::ranges::find_if(punctuation, [this](auto each) { return rest_.starts_with(each); });
      if (found == punctuation.end()) {
        throw SyntaxError{line_, "invalid character"};
      }
      open_brackets_ += first == '(' || first == '[' || first == '{' ? 1 : 0;
      if ((first == ')' || first == ']' || first == '}') && open_brackets_-- == 0) {
        throw SyntaxError{line_, "unmatched bracket"};
      }
      add(Token::Type::Symbol, found->size());
    }
  }

  void scan_string() {
    constexpr std::string_view escapes = "nt\\'\"";
    constexpr std::string_view meanings = "\n\t\\'\"";
    std::string text;
    const std::string_view mark = take(1);
    for (std::string_view each = take(1); each != mark; each = take(1)) {
      if (each.empty() || each == "\n") {
        throw SyntaxError{line_, "unterminated string literal"};
      }
      const std::size_t escape = each == "\\" ? escapes.find(take(1)) : 0;
      if (escape == std::string_view::npos) {
        throw SyntaxError{line_, "unknown escape"};
      }
      text += each == "\\" ? meanings[escape] : each[0];
    }
    tokens_.push_back({Token::Type::String, std::move(text), line_});
  }

  [[nodiscard]] bool at_end_of_code() const {
    return rest_.empty() || rest_[0] == '\n' || rest_[0] == '#';
  }

  std::string_view take(std::size_t most) {
    const std::string_view taken = rest_.substr(0, most);
    rest_.remove_prefix(taken.size());
    return taken;
  }

  void add(Token::Type type, std::size_t size) {
    tokens_.push_back({type, std::string(take(size)), line_});
  }

  std::string_view rest_;
  std::size_t line_ = 1;
  std::size_t open_brackets_ = 0;
  std::vector<std::size_t> margins_{0};
  std::vector<Token> tokens_;
};

}  // namespace

std::vector<Token> tokenize(std::string_view source) { return Lexer(source).all(); }

}  // namespace python
