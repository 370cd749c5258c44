// Seeded random programs for a register machine on the heap. Each must end with the same graph of
// objects in every JIT mode, while small collections go on.
#include <cstdlib>
#include <random>
#include <unordered_map>
#include <weft/heap.hpp>

#include "repeat.hpp"

namespace tests {
namespace {

using namespace weft;

constexpr ClassIndex node_class = first_language_class;
constexpr std::size_t register_count = 5;
constexpr std::size_t counter = register_count;  // A slot of its own.

// clang-format off
enum class Op : std::uint8_t {
  Integer, Float, Add, Pair, Get, Set, Move, Clear, Load, Save, Peek, Poke, SkipIfSame, SkipIfInteger,
  SkipOften, Call, Collect, Touch, Loop, Return
};
// clang-format on

struct Instruction {
  Op op;
  std::uint8_t a;
  std::uint8_t b;
  std::uint8_t c;
};

struct Routine {
  ImmutableArray<Instruction> code;
  Immutable<const Routine*> callee;
  Immutable<QuasiImmutableRoot*> global;
  Immutable<int64_t> rounds;
  Immutable<bool> is_opaque;
};

struct Position {
  BOOST_HANA_DEFINE_STRUCT(Position, (const Routine*, routine), (std::size_t, pc));
};

constexpr Driver<Position> entry_driver{
    "entry", {.never_inline = [](const Position& at) { return at.routine->is_opaque.get(); }}};
constexpr Driver<Position> loop_driver{"loop"};

bool is_pair(Ref value) { return class_index(value) == node_class; }

Ref add(Ref a, Ref b) {
  if (is_integer(a) && is_integer(b)) {
    return box_integer((unbox_integer(a) + unbox_integer(b)) % 1000);
  }
  return is_float(a) ? box_float((unbox_float(a) * 0.75) + (is_float(b) ? unbox_float(b) / 8 : 1))
                     : b;
}

WEFT_DONT_LOOK_INSIDE void swap_first_two(FrameView frame) {
  const Ref first = frame.get(0);
  frame.set(0, frame.get(1));
  frame.set(1, first);
}

/// `outer` is the caller's frame, or for some routines the one before that.
Ref run(const Routine& routine, Ref argument, FrameView outer) {
  entry_driver.jit_merge_point({&routine, 0});
  const Frame frame(register_count + 1);
  frame.set(0, argument);
  frame.set(counter, box_integer(routine.rounds));
  for (std::size_t pc = 0;;) {
    loop_driver.jit_merge_point({&routine, pc});
    const auto [op, a, b, c] = routine.code[pc++];
    const auto left = [&] { return unbox_integer(frame.get(counter)); };
    switch (op) {
      case Op::Integer: frame.set(a, box_integer(b < 2 ? c : left())); break;
      case Op::Float:
        frame.set(a, box_float(static_cast<double>(left()) * (b < 2 ? 1e100 : 0.5)));
        break;
      case Op::Add: frame.set(a, add(frame.get(b), frame.get(c))); break;
      case Op::Pair: frame.set(a, allocate_with(node_class, frame.get(b), frame.get(c))); break;
      case Op::Get:
        frame.set(a, is_pair(frame.get(b)) ? slot(frame.get(b), c % 2) : frame.get(c));
        break;
      case Op::Set:
        if (is_pair(frame.get(a))) {
          set_slot(frame.get(a), c % 2, frame.get(b));
        }
        break;
      case Op::Move: frame.set(a, frame.get(b)); break;
      case Op::Clear: frame.set(a, nil()); break;
      case Op::Load: frame.set(a, routine.global->get()); break;
      case Op::Save:
        if (left() == 1 + (20 * b)) {
          routine.global->set(frame.get(a));
        }
        break;
      case Op::Peek: frame.set(a, outer.get(c < 4 ? b : left() % register_count)); break;
      case Op::Poke: outer.set(c < 4 ? b : left() % register_count, frame.get(a)); break;
      case Op::SkipIfSame:
        pc += !is_float(frame.get(a)) && frame.get(a) == frame.get(b) ? 1 : 0;
        break;
      case Op::SkipIfInteger: pc += is_integer(frame.get(a)) ? 1 : 0; break;
      case Op::SkipOften: pc += left() % (2 + (7 * b)) != 0 ? 1 : 0; break;
      case Op::Call:
        if (const Routine* callee = routine.callee) {
          frame.set(a, run(*callee, frame.get(b), c < 4 ? frame.view() : outer));
        }
        break;
      case Op::Collect:
        if (left() % (1 + (9 * b)) == 0) {
          scavenge();
        }
        break;
      case Op::Touch: swap_first_two(b < 3 ? frame.view() : outer); break;
      case Op::Loop:
        frame.set(counter, box_integer(left() - 1));
        if (left() > 0) {
          pc = 0;
          safepoint();
          loop_driver.can_enter_jit({&routine, pc});
        }
        break;
      case Op::Return: return allocate_with(node_class, frame.get(a), frame.get(b));
    }
  }
}

std::vector<Instruction> random_code(std::mt19937& random) {
  const auto any = [&] { return static_cast<std::uint8_t>(random() % register_count); };
  // Each program has its own few operations, so that some keep their objects virtual.
  std::vector<Op> menu{Op::Pair, Op::Get, Op::Call};
  while (menu.size() < 9) {
    menu.push_back(static_cast<Op>(random() % static_cast<unsigned>(Op::Loop)));
  }
  std::vector<Instruction> code(3 + (random() % 12));
  std::ranges::generate(
      code, [&] { return Instruction{menu[random() % menu.size()], any(), any(), any()}; });
  code.insert(code.end(),
              {{Op::Move, 0, 0, 0}, {Op::Loop, 0, 0, 0}, {Op::Return, any(), any(), 0}});
  return code;
}

/// Depends on the graph's values and on which objects are one, but not on addresses.
uint64_t fingerprint(std::vector<Ref> pending) {
  std::unordered_map<uint64_t, uint64_t> numbers;
  uint64_t hash = 0;
  while (!pending.empty()) {
    const Ref value = pending.back();
    pending.pop_back();
    uint64_t word = is_float(value) ? std::bit_cast<uint64_t>(unbox_float(value)) : value.bits();
    if (value == nil()) {
      word = 0;
    } else if (is_pair(value)) {
      const auto [entry, is_new] = numbers.try_emplace(word, numbers.size());
      word = 8 * entry->second;
      if (is_new) {
        pending.insert(pending.end(), {slot(value, 0), slot(value, 1)});
      }
    }
    hash = scramble(static_cast<int64_t>(hash >> 1)) + word;
  }
  return hash;
}

int64_t run_seed(unsigned seed) {
  std::mt19937 random(seed);
  const Heap heap(std::string(seed % 8 < 2 ? "eden=16K,verify" : "eden=16K") +
                  (seed % 2 != 0 ? ",restless" : ""));
  if (seed % 2 == 0) {
    set_nil(allocate(node_class + 1, Format::Empty, 0));
    collect_all();
  }
  QuasiImmutableRoot global(allocate_with(node_class, box_integer(1), box_float(2)));
  const auto routine = [&](const Routine* callee, int64_t its_rounds) {
    return Routine{random_code(random), callee, &global, its_rounds, random() % 4 == 0};
  };
  const Routine leaf = routine(nullptr, random() % 4 == 0 ? 6 : 1);
  const Routine middle = routine(&leaf, random() % 4 == 0 ? 3 : 1);
  const Routine top = routine(&middle, 150);
  const Frame outermost(register_count + 1);
  outermost.set(counter, run(top, global.get(), outermost.view()));
  std::vector<Ref> roots{global.get()};
  for (std::size_t index = 0; index <= counter; ++index) {
    roots.push_back(outermost.get(index));
  }
  return static_cast<int64_t>(fingerprint(roots));
}

unsigned from_environment(const char* name, unsigned otherwise) {
  const char* text = std::getenv(name);
  return text != nullptr ? std::stoul(text) : otherwise;
}

TEST_CASE("random programs on the heap", "[random]") {
  const unsigned first = from_environment("WEFT_TEST_SEED", 1);
  for (unsigned seed = first; seed < first + from_environment("WEFT_TEST_COUNT", 12); ++seed) {
    INFO("WEFT_TEST_SEED=" << seed);
    check_modes([seed] { return run_seed(seed); });
  }
}

}  // namespace
}  // namespace tests
