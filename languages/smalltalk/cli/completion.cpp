#include "cli/completion.hpp"

#include <algorithm>
#include <cctype>
#include <filesystem>

#include "cli/commands.hpp"
#include "cli/input.hpp"
#include "cli/receivers.hpp"

namespace st {
namespace {

template <class Words>
Completions matching(const std::string& stem, const Words& words) {
  Completions result{stem, {}};
  for (const std::string& word : words) {
    if (word.starts_with(stem)) {
      result.words.insert(word);
    }
  }
  return result;
}

std::string last_word(const std::string& text) {
  const auto is_in_word = [](unsigned char byte) {
    return byte >= 0x80 || byte == '_' || std::isalnum(byte) != 0;
  };
  return {std::find_if_not(text.rbegin(), text.rend(), is_in_word).base(), text.end()};
}

Completions complete_path(std::string path) {
  namespace fs = std::filesystem;
  if (path == "~") {
    return {path, {"~/"}};
  }
  path.erase(0, path.starts_with('\'') || path.starts_with('"') ? 1 : 0);
  const std::size_t start = path.rfind('/') + 1;  // npos wraps to 0.
  const std::string stem = path.substr(start);
  std::vector<std::string> names;
  std::error_code ignored;
  for (const fs::directory_entry& entry :
       fs::directory_iterator(start > 0 ? expand_home(path.substr(0, start)) : ".", ignored)) {
    const std::string name = entry.path().filename();
    if (!name.starts_with('.') || !stem.empty()) {
      names.push_back(entry.is_directory(ignored) ? name + '/' : name);
    }
  }
  return matching(stem, names);
}

Completions complete_class(const Browser& browser, const std::string& text) {
  const std::string stem = last_word(text);
  return matching(stem, stem == text ? browser.globals() : std::set<std::string>{"class"});
}

Completions complete_method(const Browser& browser, const std::string& text) {
  const std::optional<MethodName> name = parse_method_name(text);
  if (!name) {
    return complete_class(browser, text);
  }
  const Class* side = browser.class_of_name(name->class_name);
  if (side != nullptr && !name->is_class_side) {
    side = Browser::described_by(*side);
  }
  return side != nullptr ? matching(name->selector, browser.selectors(side)) : Completions{};
}

/// The unary selectors that may come next, and the next keyword of the others.
std::set<std::string> next_messages(const Browser& browser, const Position& position) {
  std::set<std::string> words;
  for (const std::string& selector : browser.selectors(position.unary_receiver)) {
    if (is_identifier(selector)) {
      words.insert(selector);
    }
  }
  const std::size_t start = position.keywords.size();
  for (const std::string& selector : browser.selectors(position.keyword_receiver)) {
    const std::size_t colon = selector.find(':', start);
    if (colon != std::string::npos && selector.starts_with(position.keywords)) {
      words.insert(selector.substr(start, colon + 1 - start));
    }
  }
  return words;
}

Completions complete_code(const Browser& browser, const std::string& text) {
  const std::string stem = last_word(text);
  const std::string before = text.substr(0, text.size() - stem.size());
  if (before.ends_with('#')) {
    std::set<std::string> symbols = browser.selectors(nullptr);
    symbols.merge(browser.globals());
    return matching(stem, symbols);
  }
  Position position = position_after(browser, before);
  if (position.wants_message) {
    return matching(stem, next_messages(browser, position));
  }
  std::set<std::string> names = std::move(position.declared);
  names.insert({"self", "super"});
  names.merge(browser.variables());
  names.merge(browser.globals());
  return matching(stem, names);
}

}  // namespace

Completions complete(const Browser& browser, const std::string& input) try {
  const std::optional<CommandCall> call = parse_command(input);
  if (!call) {
    return complete_code(browser, input);
  }
  const std::size_t gap = input.find(call->name) + call->name.size();
  if (gap == input.size()) {
    return matching(call->name, command_names());
  }
  // Unlike that of the call, this keeps its trailing blanks.
  const std::string argument =
      input.substr(std::min(input.find_first_not_of(blank_characters, gap), input.size()));
  switch (call->operand()) {
    case Operand::Path: return complete_path(argument);
    case Operand::Code: return complete_code(browser, argument);
    case Operand::Class: return complete_class(browser, argument);
    case Operand::Method: return complete_method(browser, argument);
    case Operand::Number:
    case Operand::Nothing: break;
  }
  return {};
} catch (const std::exception&) {
  return {};  // The cursor is in a string, a folder cannot be read, or the heap is full.
}

}  // namespace st
