#include "opt.hpp"

#include <fmt/ranges.h>

#include <iostream>
#include <sstream>

#include "error.hpp"
#include "files.hpp"
#include "ir/text.hpp"
#include "ir/verifier.hpp"
#include "json.hpp"
#include "optimizer/optimizer.hpp"
#include "optimizer/widen.hpp"

namespace weft::inspect {
namespace {

optimizer::PassSet passes_named(const std::string& list) {
  std::vector<optimizer::Pass> wanted;
  std::istringstream names(list);
  for (std::string name; std::getline(names >> std::ws, name, ',');) {
    const std::optional<optimizer::Pass> pass = optimizer::pass_named(name);
    if (!pass) {
      throw Error("unknown pass '{}'; the passes are {}", name,
                  fmt::join(optimizer::pass_names, ", "));
    }
    wanted.push_back(*pass);
  }
  optimizer::PassSet passes;
  for (const std::string_view name : optimizer::pass_names) {
    if (const optimizer::Pass pass = *optimizer::pass_named(name);
        std::ranges::count(wanted, pass) == 0) {
      passes.disable(pass);
    }
  }
  return passes;
}

std::string read_text(const std::string& path) {
  constexpr std::size_t most_megabytes = 16;
  std::ifstream file = path == "-" ? std::ifstream() : open_to_read(path);
  std::istream& input = path == "-" ? std::cin : file;
  std::string text;
  for (std::array<char, BUFSIZ> chunk{}; input;) {
    text.append(chunk.data(), input.read(chunk.data(), chunk.size()).gcount());
    if (text.size() > most_megabytes << 20) {
      throw Error("{}: a trace may have at most {} MB of text", path, most_megabytes);
    }
  }
  return text;
}

ir::Trace read_trace(const std::string& path) {
  const std::string text = read_text(path);
  try {
    ir::Trace trace = ir::parse(without_byte_order_mark(text));
    ir::verify_closed(trace);
    return trace;
  } catch (const ir::ParseError& error) {
    throw Error("{}: {}", path, error.what());
  } catch (const ir::InvalidTrace& error) {
    throw Error("{}: {}", path, error.what());
  }
}

}  // namespace

std::string optimize_file(const std::string& path, const std::optional<std::string>& passes) {
  const optimizer::PassSet chosen = passes ? passes_named(*passes) : optimizer::PassSet();
  ir::Trace trace = read_trace(path);
  for (ir::BlockId entry = 0; chosen.has(optimizer::Pass::Widen) && entry < trace.entry_count;
       ++entry) {
    optimizer::widen_range_checks(trace, entry, 0);
  }
  return ir::to_text(optimizer::optimize(trace, chosen, {}));
}

std::string parse_file(const std::string& path) {
  const std::string text = read_text(path);
  std::vector<ir::syntax::Line> lines;
  try {
    ir::syntax::parse_lines(without_byte_order_mark(text),
                            [&](const ir::syntax::Line& line) { lines.push_back(line); });
  } catch (const ir::ParseError& error) {
    throw Error("{}: {}", path, error.what());
  }
  return to_json_text(lines);
}

}  // namespace weft::inspect
