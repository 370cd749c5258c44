#pragma once

#include <cstddef>
#include <deque>
#include <string_view>
#include <unordered_map>

#include "function.hpp"
#include "node.hpp"
#include "variables.hpp"

namespace lox {

/// Owns all that nodes and values point to. These containers never move an element.
struct Program {
  weft::NameTable names;
  std::unordered_map<Name, Global> globals;
  std::deque<Local> locals;
  std::deque<Function> functions;
  StatementPtr script;
  std::size_t frame_size = 0;  ///< Of the script.
  std::size_t height = 0;      ///< How deeply the source nests.

  Name intern(std::string_view text) { return names.intern(text); }
  Global& global(Name name);
};

/// Throws CompileError.
Program parse(std::string_view source);

/// Throws RuntimeError.
void run(Program& program);

}  // namespace lox
