// Reading lines from a terminal, with history and completion.
#pragma once

#include <histedit.h>

#include <functional>
#include <memory>
#include <optional>
#include <string>

#include "cli/completion.hpp"
#include "cli/keyboard.hpp"

namespace st {

struct Line {
  enum class Kind { Text, Cancelled, End };

  Kind kind;
  std::string text = {};  ///< It has several lines if it was recalled from the history.
};

class LineEditor {
 public:
  /// Is given the text before the cursor, and must not throw.
  using Completer = std::function<Completions(const std::string&)>;

  explicit LineEditor(Completer completer);

  Line read(const char* prompt);

  /// Adds a whole input to the history, and to its file.
  void remember(const std::string& input);

 private:
  static LineEditor& of(EditLine* editor);
  template <unsigned char (LineEditor::*Action)()>
  void bind(const wchar_t* name, std::initializer_list<const char*> keys);

  /// Serves the signals that come meanwhile. Returns 1 for a key, and 0 if the reading must end.
  int read_key(wchar_t& key);
  void redraw();
  /// Moves below the text, so that what is printed next does not overwrite it.
  void leave_text();

  [[nodiscard]] std::wstring_view before_cursor() const;
  [[nodiscard]] std::wstring_view after_cursor() const;
  [[nodiscard]] std::size_t column() const;
  [[nodiscard]] std::size_t rest_of_line() const;

  // What keys do. Each returns one of libedit's CC_ codes.
  /// Adds what all candidates agree on, or else lists them.
  unsigned char complete();
  /// These two move between the lines of the text, and past its ends through the history.
  unsigned char up();
  unsigned char down();
  unsigned char to_line_start();
  unsigned char to_line_end();
  unsigned char break_line();

  Completer completer_;
  std::unique_ptr<History, void (*)(History*)> history_{history_init(), history_end};
  std::unique_ptr<EditLine, void (*)(EditLine*)> editor_{el_init("weft-st", stdin, stdout, stderr),
                                                         el_end};
  HistEvent event_{};
  std::string history_file_;
  const char* prompt_ = "";
  std::optional<Keyboard> keyboard_;  ///< Only during a read.
  bool is_cancelled_ = false;         ///< Whether Ctrl-C has ended this read.
};

}  // namespace st
