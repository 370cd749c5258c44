#include "cli/line_editor.hpp"

#include <fmt/format.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <utility>

#include "syntax/unicode.hpp"

namespace st {
namespace {

// The keys that libedit itself binds to the steps through the history.
constexpr const char* ctrl_p = "\x10";
constexpr const char* ctrl_n = "\x0E";

std::size_t terminal_width() {
  constexpr std::size_t usual = 80;
  winsize size{};
  return ioctl(STDOUT_FILENO, TIOCGWINSZ, &size) == 0 && size.ws_col > 0 ? size.ws_col : usual;
}

void print_in_columns(const std::set<std::string>& words) {
  constexpr std::size_t most_shown = 100;
  const std::size_t count = std::min(words.size(), most_shown);
  const std::vector<std::string> shown(words.begin(), std::next(words.begin(), count));
  const std::size_t width = std::ranges::max(shown, {}, &std::string::size).size() + 2;
  const std::size_t columns = std::max<std::size_t>(1, terminal_width() / width);
  for (std::size_t i = 0; i < count; ++i) {
    if ((i + 1) % columns == 0 || i + 1 == count) {
      fmt::print("{}\n", shown[i]);
    } else {
      fmt::print("{:{}}", shown[i], width);
    }
  }
  if (count < words.size()) {
    fmt::print("and {} more\n", words.size() - count);
  }
}

/// What all the words have after the stem, in whole characters.
std::string common_ending(const Completions& completions) {
  const std::u32string first = unicode::decode(*completions.words.begin());
  const std::u32string last = unicode::decode(*completions.words.rbegin());
  const std::string common =
      unicode::encode(std::u32string(first.begin(), std::ranges::mismatch(first, last).in1));
  return common.substr(std::min(common.size(), completions.stem.size()));
}

}  // namespace

template <unsigned char (LineEditor::*Action)()>
void LineEditor::bind(const wchar_t* name, std::initializer_list<const char*> keys) {
  el_wset(  // el_set would leak its wide copies of the texts.
      editor_.get(), EL_ADDFN, name, name,
      +[](EditLine* editor, int) { return (of(editor).*Action)(); });
  const std::string narrow_name(name, name + std::wcslen(name));
  for (const char* key : keys) {
    el_set(editor_.get(), EL_BIND, key, narrow_name.c_str(), nullptr);
  }
}

LineEditor::LineEditor(Completer completer) : completer_(std::move(completer)) {
  el_set(editor_.get(), EL_CLIENTDATA, this);
  el_set(editor_.get(), EL_EDITOR, "emacs");
  el_set(editor_.get(), EL_PROMPT, +[](EditLine* editor) { return of(editor).prompt_; });
  el_wset(
      editor_.get(), EL_GETCFN,
      +[](EditLine* editor, wchar_t* key) { return of(editor).read_key(*key); });
  bind<&LineEditor::complete>(L"complete", {"^I"});
  bind<&LineEditor::up>(L"up", {"\\e[A", "\\eOA"});
  bind<&LineEditor::down>(L"down", {"\\e[B", "\\eOB"});
  bind<&LineEditor::to_line_start>(L"line-start", {"^A", "\\e[H", "\\eOH", "\\e[1~"});
  bind<&LineEditor::to_line_end>(L"line-end", {"^E", "\\e[F", "\\eOF", "\\e[4~"});
  bind<&LineEditor::break_line>(L"break-line", {"\\e\\r", "\\e\\n"});
  el_set(editor_.get(), EL_BIND, "\\e[3~", "ed-delete-next-char", nullptr);
  el_set(editor_.get(), EL_HIST, history, history_.get());
  history(history_.get(), &event_, H_SETSIZE, 1000);
  history(history_.get(), &event_, H_SETUNIQUE, 1);
  if (const char* home = std::getenv("HOME")) {
    history_file_ = std::string(home) + "/.weft_st_history";
    history(history_.get(), &event_, H_LOAD, history_file_.c_str());
  }
}

Line LineEditor::read(const char* prompt) {
  prompt_ = prompt;
  is_cancelled_ = false;
  keyboard_.emplace();
  el_resize(editor_.get());  // The window may have changed while a program ran.
  // Before the prompt shows, or early keys would be lost.
  el_set(editor_.get(), EL_PREP_TERM, 1);
  int count = 0;
  const char* text = el_gets(editor_.get(), &count);
  keyboard_.reset();
  if (text == nullptr) {
    leave_text();
    return {is_cancelled_ ? Line::Kind::Cancelled : Line::Kind::End};
  }
  std::string line = text;
  if (line.ends_with('\n')) {
    line.pop_back();
  }
  return {Line::Kind::Text, line};
}

void LineEditor::remember(const std::string& input) {
  history(history_.get(), &event_, H_ENTER, input.c_str());
  history(history_.get(), &event_, H_SAVE, history_file_.c_str());
}

LineEditor& LineEditor::of(EditLine* editor) {
  void* owner = nullptr;
  el_get(editor, EL_CLIENTDATA, &owner);
  return *static_cast<LineEditor*>(owner);
}

int LineEditor::read_key(wchar_t& key) {
  while (true) {
    const auto [kind, value] = keyboard_->next();
    if (kind != Keyboard::Event::Kind::Signal) {
      key = value;
      return kind == Keyboard::Event::Kind::Key ? 1 : 0;
    }
    if (value == SIGINT) {
      is_cancelled_ = true;
      return 0;
    }
    if (value == SIGWINCH) {
      el_resize(editor_.get());
      continue;
    }
    if (value == SIGTSTP && rest_of_line() < after_cursor().size()) {
      leave_text();
      std::fflush(stdout);
    }
    // The shell gets the terminal as it gave it, and may have changed it by the time we go on.
    el_set(editor_.get(), EL_PREP_TERM, 0);
    Keyboard::deliver(value);
    el_set(editor_.get(), EL_PREP_TERM, 1);
    if (value == SIGCONT) {
      el_resize(editor_.get());
      redraw();
    }
  }
}

void LineEditor::redraw() {
  std::putchar('\r');
  el_set(editor_.get(), EL_REFRESH);
}

void LineEditor::leave_text() {
  fmt::print("{}", std::string(std::ranges::count(after_cursor(), L'\n') + 1, '\n'));
}

std::wstring_view LineEditor::before_cursor() const {
  const LineInfoW& line = *el_wline(editor_.get());
  return {line.buffer, line.cursor};
}

std::wstring_view LineEditor::after_cursor() const {
  const LineInfoW& line = *el_wline(editor_.get());
  return {line.cursor, std::max(line.cursor, line.lastchar)};
}

std::size_t LineEditor::column() const {
  return before_cursor().size() - (before_cursor().rfind(L'\n') + 1);  // npos wraps to 0.
}

std::size_t LineEditor::rest_of_line() const {
  return std::min(after_cursor().find(L'\n'), after_cursor().size());
}

unsigned char LineEditor::complete() {
  const std::wstring_view line = before_cursor().substr(before_cursor().size() - column());
  const bool is_indentation = line.find_first_not_of(L" \t") == std::wstring_view::npos;
  Completions completions;
  if (!is_indentation) {
    completions =
        completer_(unicode::encode(std::u32string(before_cursor().begin(), before_cursor().end())));
  }
  // Pharo's code is full of tabs, which pasting must keep.
  if (is_indentation || (completions.stem.empty() && Keyboard::has_keys_waiting())) {
    el_insertstr(editor_.get(), "\t");
    return CC_REFRESH;
  }
  if (completions.words.empty()) {
    return CC_REFRESH_BEEP;
  }
  if (const std::string ending = common_ending(completions);
      !ending.empty() || completions.words.size() == 1) {
    el_insertstr(editor_.get(), ending.c_str());
    return CC_REFRESH;
  }
  leave_text();
  print_in_columns(completions.words);
  redraw();
  return CC_NORM;
}

unsigned char LineEditor::up() {
  const std::size_t from = column();
  if (from == before_cursor().size()) {
    el_push(editor_.get(), ctrl_p);
    return CC_NORM;
  }
  el_cursor(editor_.get(), -static_cast<int>(from + 1));
  el_cursor(editor_.get(), -static_cast<int>(column() - std::min(column(), from)));
  return CC_CURSOR;
}

unsigned char LineEditor::down() {
  const std::size_t from = column();
  if (rest_of_line() == after_cursor().size()) {
    el_push(editor_.get(), ctrl_n);
    return CC_NORM;
  }
  el_cursor(editor_.get(), static_cast<int>(rest_of_line() + 1));
  el_cursor(editor_.get(), static_cast<int>(std::min(rest_of_line(), from)));
  return CC_CURSOR;
}

unsigned char LineEditor::to_line_start() {
  el_cursor(editor_.get(), -static_cast<int>(column()));
  return CC_CURSOR;
}

unsigned char LineEditor::to_line_end() {
  el_cursor(editor_.get(), static_cast<int>(rest_of_line()));
  return CC_CURSOR;
}

unsigned char LineEditor::break_line() {
  el_insertstr(editor_.get(), "\n");
  return CC_REFRESH;
}

}  // namespace st
