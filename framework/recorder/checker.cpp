#include "recorder/checker.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cstdlib>

#include "jitcode/program.hpp"

namespace weft::recorder {
namespace {

using ir::Opcode;
using ir::Type;
using ir::Value;
using ir::Word;

/// Past this many results of one function, they are forgotten.
constexpr std::size_t most_results = 1 << 20;

bool is_moving(Value value) { return value.type() == Type::Ref && value.is_variable(); }

Value hash_of(TraceBuilder& builder, const ir::Arguments& values) {
  const auto mix = [&](Opcode opcode, Value left, Value right) {
    return builder.record(opcode, Type::I64, {left, right});
  };
  Value hash = Value::word(0);
  for (const Value value : values) {
    hash = mix(Opcode::Xor, hash, builder.as_word(value));
    hash = mix(Opcode::RotateLeft, mix(Opcode::Mul, hash, Value::word(0x9e3779b97f4a7c15)),
               Value::word(29));
  }
  return hash;
}

Value has_bits_of(TraceBuilder& builder, Value found, Value expected) {
  return found.type() == Type::Ref
             ? builder.record(Opcode::Eq, Type::I1, {found, expected})
             : builder.record(Opcode::Eq, Type::I1,
                              {builder.as_word(found), builder.as_word(expected)});
}

template <class Function>
void record_call(TraceBuilder& builder, Function* function, ir::Arguments arguments) {
  arguments.insert(arguments.begin(), Value::word(reinterpret_cast<Word>(function)));
  builder.record({.opcode = Opcode::Call,
                  .arguments = std::move(arguments),
                  .alias = ir::no_memory,
                  .flags = {ir::Flag::Direct}},
                 Type::I1);
}

}  // namespace

Value Checker::claim(const TraceBuilder& builder, Claim made) {
  made.checker = this;
  made.line = made.line.empty() ? builder.authors_line() : made.line;
  const auto key = std::pair(made.line, made.lie);
  return Value::word(ir::word_of(&claims_.try_emplace(key, std::move(made)).first->second));
}

void Checker::check_assumption(TraceBuilder& builder, Value fact) {
  const Value claimed = claim(builder, {.lie = "the fact given to assume is false",
                                        .cure = "remove the hint, or test the fact with an if"});
  record_call(builder, &require, {claimed, fact, Value::word(0)});
}

void Checker::check_folded_load(TraceBuilder& builder, Word address, Value folded) {
  const Value claimed = claim(
      builder,
      {.lie = "an immutable field that is read here has been changed",
       .cure = "make it a QuasiImmutable, and write it with set(); in C, call weft_thaw first"});
  const Value found = builder.record(
      {.opcode = Opcode::Load, .arguments = {Value::word(address)}, .alias = ir::shared_memory},
      folded.type());
  record_call(builder, &require,
              {claimed, has_bits_of(builder, found, folded), Value::word(address)});
}

void Checker::check_side(TraceBuilder& builder, Value address, bool is_in_stack) {
  const Value claimed =
      claim(builder, {.lie = "this access has been both within the guest's stack and outside of it",
                      .cure = "pass its pointer through weft_stack_or_heap"});
  const Value test = Value::word(reinterpret_cast<Word>(builder.stack.test()));
  record_call(builder, &require_side,
              {claimed, test, builder.stack.owner(), address, Value::boolean(is_in_stack)});
}

void Checker::check_result(TraceBuilder& builder, const jitcode::Function& callee,
                           const ir::Arguments& arguments, const ir::Arguments& results,
                           const ir::Arguments& folded, Value exception) {
  const jitcode::Image& image = builder.image();
  const Value claimed = claim(
      builder,
      {.line = jitcode::source_text(image, callee.source),
       .lie = fmt::format("'{}' is WEFT_ELIDABLE, but has answered differently for the same "
                          "arguments, when called from {}",
                          image.string(callee.name), builder.authors_line()),
       .cure = "pass it all that its result depends on, such as a version, or remove the hint",
       .results = &results_[&callee]});
  for (std::size_t index = 0; index < folded.size(); ++index) {
    record_call(builder, &require,
                {claimed, has_bits_of(builder, results[index], folded[index]), Value::word(0)});
  }
  // An object's address says nothing once it has moved.
  if (std::ranges::none_of(arguments, is_moving) && std::ranges::none_of(results, is_moving) &&
      std::ranges::none_of(arguments, &Value::is_handle)) {
    record_call(builder, &require_same_result,
                {claimed, hash_of(builder, arguments), hash_of(builder, results), exception});
  }
}

void Checker::note_store(const TraceBuilder& builder, Word address, std::size_t size) {
  for (std::size_t byte = 0; byte < size; ++byte) {
    writers_[address + byte] = builder.authors_line();
  }
}

void Checker::forget_results() {
  for (auto& [function, results] : results_) {
    results = Results();  // Clearing would keep the buckets, and take as long each time.
  }
}

void Checker::require(const Claim* claim, Word holds, Word address) noexcept {
  if (holds == 0) {
    report(*claim, address);
  }
}

void Checker::require_side(const Claim* claim, StackSides::Test contains, const void* owner,
                           const void* address, bool is_in_stack) noexcept {
  if ((contains(owner, address) != 0) != is_in_stack) {
    report(*claim, 0);
  }
}

void Checker::require_same_result(const Claim* claim, Word arguments, Word result,
                                  Word exception) noexcept {
  if (claim->results->size() >= most_results) {
    *claim->results = Results();
  }
  if (exception == 0 && claim->results->try_emplace(arguments, result).first->second != result) {
    report(*claim, 0);
  }
}

void Checker::report(const Claim& claim, Word address) {
  std::string text = fmt::format("{}: error: {}\n", claim.line, claim.lie);
  if (const auto writer = claim.checker->writers_.find(address);
      writer != claim.checker->writers_.end()) {
    text += fmt::format("{}: note: it was written here\n", writer->second);
  }
  std::fflush(nullptr);
  fmt::print(stderr, "{}  cure: {}\n", text, claim.cure);
  std::_Exit(EXIT_FAILURE);  // Compiled code cannot be unwound, and tier 2 may be at work.
}

}  // namespace weft::recorder
