// The Python subset's lexer and compiler.
#include <weft/heap.hpp>

#include "compiler.hpp"
#include "lexer.hpp"
#include "target.hpp"

int LLVMFuzzerTestOneInput(const std::uint8_t* bytes, std::size_t size) {
  static weft::Heap heap;  // For the literals.
  try {
    python::Program program;
    python::compile(weft::testing::text_of(bytes, size), program);
  } catch (const python::SyntaxError& error) {
    weft::testing::require(error.line >= 1 && error.line <= size + 1, "an error names its place");
  }
  weft::safepoint();
  return 0;
}
