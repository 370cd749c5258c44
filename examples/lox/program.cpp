#include "program.hpp"

#include <weft/call_depth.hpp>

#include "calls.hpp"
#include "natives.hpp"
#include "parser.hpp"

namespace lox {

Global& Program::global(Name name) {
  Global& found = globals[name];
  found.name = name;
  return found;
}

Program parse(std::string_view source) {
  Program program;
  Parser(source, program).script();
  return program;
}

void run(Program& program) {
  for (const Native& native : natives()) {
    program.global(program.intern(native.name)).define(make_with_parts(NativeKind, &native, 0));
  }
  // Enough for every call to be made from the deepest node, and for each level to be a portal. Only
  // the pages that are used cost memory.
  constexpr std::size_t bytes_per_level = 4096;
  weft::run_with_call_depth(max_call_depth, (program.height + 1) * bytes_per_level,
                            [&](weft::CallDepth depth) {
                              const weft::Frame frame(program.frame_size);
                              static_cast<void>(program.script->execute({frame.view(), depth}));
                            });
}

}  // namespace lox
