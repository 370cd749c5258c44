// What the tests of the passes are written with.
#pragma once

#include "ir/text.hpp"
#include "ir/verifier.hpp"
#include "optimizer/optimizer.hpp"
#include "support/catch.hpp"

namespace weft::optimizer {

/// A heap whose integers have the tag 1: box, unbox, kind, new, barrier, take, drop and malloc.
std::span<const ir::Primitive> primitives();

/// A text without a heading has the parameters va, vb and vp (i64), vbyte, vtruth and vreal. A
/// bar stands for a line break.
inline ir::Trace read(std::string text) {
  std::ranges::replace(text, '|', '\n');
  if (text.find("entry") == std::string::npos) {
    text = "entry b0(va:i64, vb:i64, vp:i64, vbyte:i8, vtruth:i1, vreal:f64):\n" + text;
  }
  ir::Trace trace = ir::parse(text, primitives());
  ir::verify(trace);
  return trace;
}

inline std::string optimized(const std::string& text, PassSet passes, ir::AliasTable aliases = {}) {
  const ir::Trace trace = optimize(read(text), passes, aliases);
  ir::verify(trace);
  return to_text(trace);
}

/// The first pass is the one under test: its helpers alone must not do the work.
inline void rewrites(std::initializer_list<Pass> passes, const std::string& before,
                     const std::string& after) {
  CAPTURE(before);
  PassSet set = PassSet::only(passes);
  CHECK(optimized(before, set) == to_text(read(after)));
  set.disable(*passes.begin());
  CHECK(optimized(before, set) != to_text(read(after)));
}

inline void keeps(std::initializer_list<Pass> passes, const std::string& text) {
  CHECK(optimized(text, PassSet::only(passes)) == to_text(read(text)));
}

}  // namespace weft::optimizer
