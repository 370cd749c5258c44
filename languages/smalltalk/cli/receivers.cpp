#include "cli/receivers.hpp"

#include <vector>

#include "cli/input.hpp"

namespace st {
namespace {

/// The statement that is being read, at one level of brackets.
struct Level {
  std::string opener = {};
  bool has_operand = false;
  bool has_binary_message = false;  ///< Since the last keyword.
  bool is_in_declaration = false;   ///< Among a block's parameters, or between bars.
  std::string keywords = {};
  const Class* operand = nullptr;   ///< With the unary messages that it has had.
  const Class* receiver = nullptr;  ///< Of the outermost message, and so of a cascade.

  /// The class of all that has been read, which is known only if that is one operand.
  [[nodiscard]] const Class* value() const {
    return keywords.empty() && !has_binary_message ? operand : nullptr;
  }
};

class ReceiverFinder {
  using Kind = Token::Kind;

 public:
  explicit ReceiverFinder(const Browser& browser) : browser_(browser) {}

  void read(const Token& token) {
    switch (token.kind) {
      case Kind::Identifier: read_name(token.text); break;
      case Kind::Keyword: read_keyword(token.text); break;
      case Kind::Operator: read_operator(token.text); break;
      case Kind::Punctuation: read_punctuation(token.text); break;
      case Kind::Integer: read_literal("SmallInteger"); break;
      case Kind::Double: read_literal("Float"); break;
      case Kind::Scaled: read_literal("ScaledDecimal"); break;
      case Kind::String: read_literal("ByteString"); break;
      case Kind::Symbol: read_literal("ByteSymbol"); break;
      case Kind::Character: read_literal("Character"); break;
      case Kind::End: break;
    }
  }

  [[nodiscard]] Position position() const {
    const Level& last = levels_.back();
    return {last.has_operand, last.operand, last.keywords.empty() ? last.value() : last.receiver,
            last.keywords, declared_};
  }

 private:
  Level& level() { return levels_.back(); }

  void set_operand(const Class* cls) {
    level().has_operand = true;
    level().operand = cls;
  }

  void read_literal(const char* class_name) { set_operand(browser_.kernel_class(class_name)); }

  void read_name(const std::string& name) {
    if (level().is_in_declaration) {
      declared_.insert(name);
    } else if (!level().has_operand) {
      set_operand(declared_.contains(name) ? nullptr : browser_.class_of_name(name));
    } else {
      if (level().keywords.empty() && !level().has_binary_message) {
        level().receiver = level().operand;
      }
      set_operand(level().operand != nullptr ? result_of(*level().operand, name) : nullptr);
    }
  }

  [[nodiscard]] const Class* result_of(const Class& receiver, const std::string& selector) const {
    return selector == "new" || selector == "basicNew" ? Browser::described_by(receiver)
           : selector == "class"                       ? browser_.class_of_class(receiver)
           : selector == "yourself"                    ? &receiver
                                                       : nullptr;
  }

  void read_keyword(const std::string& keyword) {
    if (level().keywords.empty()) {
      level().receiver = level().value();
    }
    level().keywords += keyword;
    level().has_operand = level().has_binary_message = false;
  }

  void read_operator(const std::string& text) {
    if (!level().has_operand) {  // A bar, or the sign of a number.
      level().is_in_declaration ^= text == "|";
      return;
    }
    if (level().keywords.empty()) {
      level().receiver = level().value();
    }
    level().has_binary_message = true;
    level().has_operand = false;
  }

  void read_punctuation(const std::string& text) {
    if (text == ")" || text == "]" || text == "}") {
      close_level();
    } else if (text == ":") {
      level().is_in_declaration = true;
    } else if (text == ";") {
      const Class* receiver = level().receiver;
      level() = {.opener = level().opener, .receiver = receiver};
      set_operand(receiver);
    } else if (text.find_first_of("([{") != std::string::npos) {
      levels_.push_back({text});
    } else {
      level() = {level().opener};
    }
  }

  void close_level() {
    if (levels_.size() == 1) {
      return;
    }
    const Level inner = std::move(level());
    levels_.pop_back();
    if (inner.opener != "(") {
      read_literal(inner.opener == "["    ? "BlockClosure"
                   : inner.opener == "#[" ? "ByteArray"
                                          : "Array");
    } else if (inner.keywords == "new:" && inner.receiver != nullptr) {
      set_operand(Browser::described_by(*inner.receiver));
    } else {
      set_operand(inner.value());
    }
  }

  const Browser& browser_;
  std::vector<Level> levels_{1};
  std::set<std::string> declared_;
};

}  // namespace

Position position_after(const Browser& browser, const std::string& text) {
  ReceiverFinder finder(browser);
  for_each_token(*typed_source(text), [&finder](const Token& token) { finder.read(token); });
  return finder.position();
}

}  // namespace st
