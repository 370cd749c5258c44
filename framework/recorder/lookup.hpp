// Records the search of a jump cache, as ordinary operations.
#pragma once

#include "code/jump_cache.hpp"
#include "recorder/trace_builder.hpp"

namespace weft::recorder {

/// Returns the link of the location with these greens.
inline ir::Value record_lookup(TraceBuilder& builder, code::JumpCache& cache,
                               ir::Arguments greens) {
  using ir::Opcode;
  using ir::Type;
  using ir::Value;
  const auto compute = [&](Opcode opcode, Value left, Value right) {
    return builder.record(opcode, Type::I64, {left, right});
  };
  Value sum = Value::word(0);
  for (Value& green : greens) {
    green = builder.as_word(green);
    sum = compute(Opcode::Add, sum, green);
  }
  const Value hash = compute(Opcode::Mul, sum, Value::word(code::JumpCache::multiplier));
  const Value index = compute(Opcode::LShr, hash, Value::word(64 - code::JumpCache::index_bits));
  const Value row =
      compute(Opcode::Add, compute(Opcode::Mul, index, Value::word(cache.row_bytes())),
              Value::word(cache.first_row()));
  const auto load = [&](std::size_t column) {
    return builder.record({.opcode = Opcode::Load,
                           .arguments = {row},
                           .offset = static_cast<std::int64_t>(column * sizeof(ir::Word)),
                           .alias = ir::shared_memory},
                          Type::I64);
  };
  Value difference = Value::word(0);
  for (std::size_t column = 0; column < greens.size(); ++column) {
    difference =
        compute(Opcode::Or, difference, compute(Opcode::Xor, load(column), greens[column]));
  }
  const Value is_missing = builder.record(Opcode::ULt, Type::I1, {Value::word(0), difference});
  ir::Operation fill{.opcode = Opcode::Call,
                     .arguments = {Value::word(ir::word_of(&cache)), is_missing, row},
                     .address = reinterpret_cast<ir::Word>(&code::JumpCache::fill),
                     .alias = ir::no_memory,
                     .flags = {ir::Flag::Conditional}};
  fill.arguments.insert(fill.arguments.end(), greens.begin(), greens.end());
  builder.record(std::move(fill), Type::I1);
  return load(greens.size());
}

}  // namespace weft::recorder
