#pragma once

#include <cstddef>
#include <deque>
#include <map>
#include <string>

#include "nodes.hpp"

namespace sprig {

/// Owns all that nodes and values point to. These containers never move an element.
struct Program {
  std::map<std::string, Global> globals;
  std::deque<Local> locals;
  std::deque<Function> functions;
  NodePtr script;
  std::size_t frame_size = 0;  ///< Of the script.
  std::size_t height = 0;      ///< How deeply the source nests.
};

/// Throws Error, weft::OutOfMemory or weft::StackOverflow for whatever the guest does not catch.
void run(Program& program);

}  // namespace sprig
