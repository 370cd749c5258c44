#include "program.hpp"

#include <weft/stack.hpp>

namespace sprig {
namespace {

/// Enough for every call to be made from the deepest node of the tree. Only used pages cost memory.
std::size_t stack_bytes(const Program& program) {
  constexpr std::size_t bytes_per_level = 4096;  // Any level may be a portal.
  return (max_call_depth + 1) * (program.height + 1) * bytes_per_level;
}

}  // namespace

void run(Program& program) {
  weft::run_on_large_stack(stack_bytes(program), [&] {
    const weft::Frame frame(program.frame_size);
    static_cast<void>(program.script->evaluate({frame.view(), 0}));
  });
}

}  // namespace sprig
