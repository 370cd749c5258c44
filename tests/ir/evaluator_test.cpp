#include "ir/evaluator.hpp"

#include <fmt/format.h>

#include "ir/known_results.hpp"
#include "ir/sandbox.hpp"
#include "ir/semantics.hpp"
#include "ir/verifier.hpp"
#include "support/catch.hpp"

namespace weft::ir {
namespace {

using testing::sandbox;

Outcome run(const Trace& trace, std::vector<Word> arguments = {}, BlockId entry = 0) {
  verify(trace);
  testing::Sandbox& box = sandbox();
  box.reset();
  std::ranges::copy(arguments, box.context.slots.begin());
  return evaluate(trace, entry, box.context, box.room, box.invalidated);
}

Word slot(std::size_t index) { return sandbox().context.slots.at(index); }

TEST_CASE("pure operations have their known results") {
  for (const testing::KnownResult& known : testing::known_results) {
    CAPTURE(known.operation);
    CHECK(run(known.trace()).result == known.expected().bits());
  }
}

TEST_CASE("only a division by zero or one that overflows traps") {
  CHECK(traps(Opcode::URem, Type::I8, 1, 0));
  CHECK(traps(Opcode::SDiv, Type::I8, 0x80, 0xff));
  CHECK(traps(Opcode::SRem, Type::I8, 0x80, 0xff));
  CHECK_FALSE(traps(Opcode::UDiv, Type::I8, 0x80, 0xff));
  CHECK_FALSE(traps(Opcode::SDiv, Type::I16, 0x80, 0xff));
  CHECK_FALSE(traps(Opcode::Mul, Type::I8, 1, 0));
}

TEST_CASE("an access touches only the bytes of its type") {
  Word memory = 0x8877665544332211;
  const Trace trace = parse(R"(
    entry b0(v0:i64):
      store v0, -1:i20 offset=1
      v1:i3 = load v0 offset=5
      finish v1)");
  CHECK(run(trace, {word_of(&memory)}).result == 6);
  CHECK(memory == 0x887766550fffff11);
}

TEST_CASE("a jump passes all its arguments at once") {
  const Trace trace = parse(R"(
    entry b0():
      jump 0, 1, 10 target=1
    entry b1(v0:i64, v1:i64, v2:i64):
      v3:i1 = eq v2, 0
      branch v3, false target=2
      v4:i64 = add v0, v1
      v5:i64 = sub v2, 1
      jump v4, v0, v5 target=1
    b2():
      finish v0, v1)");
  CHECK(run(trace).result == 55);
  CHECK(slot(1) == 34);
  CHECK(run(trace, {5, 3, 1}, 1).result == 8);
}

TEST_CASE("only a failing guard does its deferred work") {
  Link link;
  const Trace trace = parse(fmt::format(R"(
    entry b0(v0:i64):
      guard v0, 1 address={:#x} [7, v1] {{v1:i64 = local offset=8 size=8; store v1, v0}}
      finish 3)",
                                        word_of(&link)));
  const Word local = word_of(&sandbox().locals[8]);
  CHECK(run(trace, {1}).link == nullptr);
  CHECK(load(Type::I64, local) != 1);
  CHECK(run(trace, {2}).link == &link);
  CHECK(slot(0) == 7);
  CHECK(slot(1) == local);
  CHECK(load(Type::I64, local) == 2);
}

TEST_CASE("a call has results and an exception, and can invalidate the code") {
  const Thunk thunk = [](Word function, Word* values) {
    sandbox().invalidated = values[0] == 1;
    values[1] = function;
    values[0] = 0x1234;
    return pointer_at<void>(99);
  };
  Link link;
  const Trace trace = parse(fmt::format(R"(
    entry b0(v0:i64):
      v1:i8 = call 5, v0 size=2 address={:#x} throws invalidates
      v2:i64 = result v1 offset=1
      v3:i64 = thrown v1
      guard_valid address={:#x} []
      finish v1, v2, v3)",
                                        reinterpret_cast<Word>(thunk), word_of(&link)));
  CHECK(run(trace, {0}).result == 0x34);
  CHECK(slot(1) == 5);
  CHECK(slot(2) == 99);
  CHECK(run(trace, {1}).link == &link);
}

}  // namespace
}  // namespace weft::ir
