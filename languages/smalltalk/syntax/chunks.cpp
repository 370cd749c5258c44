#include "syntax/chunks.hpp"

#include <algorithm>

#include "syntax/parser.hpp"
#include "syntax/token_cursor.hpp"

namespace st {
namespace {

constexpr std::string_view blanks = " \t\n\r\f";

bool is_file_out(const Source& source) {
  const std::string_view text = source.text().substr(0, source.text().find_last_not_of(blanks) + 1);
  return source.is_pharo() && text.ends_with('!') && !text.ends_with("$!") && !text.ends_with("#!");
}

class ChunkReader {
 public:
  explicit ChunkReader(const Source& file) : file_(file), rest_(file.text()), form_(file.form()) {
    form_.is_saved_by_pharo = true;
  }

  bool at_end() {
    take(std::min(rest_.find_first_not_of(blanks), rest_.size()));
    return rest_.empty();
  }

  /// Null for an empty chunk, which starts or ends a run of methods.
  SourcePointer next() {
    at_end();
    const SourceForm form = form_;
    std::string text;
    while (!rest_.empty()) {
      text += take(std::min(rest_.find('!'), rest_.size()));
      take(std::min<std::size_t>(1, rest_.size()));
      if (!rest_.starts_with('!') || text.empty()) {
        break;
      }
      text += take(1);
    }
    return text.empty() ? nullptr : std::make_shared<const Source>(file_.name(), text, form);
  }

 private:
  std::string_view take(std::size_t length) {
    const std::string_view taken = rest_.substr(0, length);
    rest_.remove_prefix(length);
    form_.first_line += std::ranges::count(taken, '\n');
    return taken;
  }

  const Source& file_;
  std::string_view rest_;
  SourceForm form_;  ///< Its first line is that of `rest_`.
};

/// Reads the chunks that `heading` announces: methods, or else one chunk that only a browser needs,
/// such as the comment of a class.
void read_announced(ChunkReader& chunks, const SourcePointer& heading,
                    std::vector<Script>& scripts) {
  TokenCursor tokens(heading);
  ast::Class extension;
  extension.source = heading;
  extension.kind = ast::Class::Kind::Extension;
  extension.name = tokens.name("the name of a class");
  const bool is_class_side = tokens.accept("class") || tokens.accept("classSide");
  if (tokens.peek().text == "commentStamp:" || tokens.at("reorganize")) {
    chunks.next();
    return;
  }
  if (tokens.peek().text != "methodsFor:" && !tokens.at("methods")) {
    tokens.fail("methodsFor: or commentStamp:");
  }
  while (const SourcePointer method = chunks.next()) {
    (is_class_side ? extension.class_side : extension.instance_side)
        .methods.push_back(parse_method(method, method->whole()));
  }
  ast::Node definition{ast::Node::Kind::Definition, extension.name.place};
  definition.definition = std::make_shared<const ast::Class>(std::move(extension));
  scripts.push_back({heading, {ast::Node::Kind::Block, definition.place}});
  scripts.back().block.adopt(std::move(definition));
}

}  // namespace

std::vector<Script> parse_program(const SourcePointer& source) {
  std::vector<Script> scripts;
  if (!is_file_out(*source)) {
    scripts.push_back({source, parse_script(source)});
    return scripts;
  }
  ChunkReader chunks(*source);
  while (!chunks.at_end()) {
    if (const SourcePointer statements = chunks.next()) {
      scripts.push_back({statements, parse_script(statements)});
    } else if (const SourcePointer heading = chunks.next()) {
      read_announced(chunks, heading, scripts);
    }
  }
  return scripts;
}

}  // namespace st
