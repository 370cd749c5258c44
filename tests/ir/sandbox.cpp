#include "ir/sandbox.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "ir/evaluator.hpp"
#include "ir/semantics.hpp"

namespace weft::testing {
namespace {

void record(std::initializer_list<Word> words) {
  sandbox().calls.insert(sandbox().calls.end(), words);
}

}  // namespace

/// Takes five arguments and has two results. It leaves half its calls to `complete_call`.
extern "C" ir::Outcome sandbox_portal(ir::Context* context, ir::Room* room, ir::Link* link) {
  const auto [a, b, c, d, e] = *reinterpret_cast<const std::array<Word, 5>*>(&context->slots);
  record({ir::word_of(room), a, b, c, d, e});
  std::fill_n(context->slots.begin(), 16, hash(a, b));
  return {hash(c, d) % 2 == 0 ? nullptr : link, hash(b, c)};
}

/// The `ir::Code` that calls `sandbox_portal`. Each machine has it in assembly, in its own folder.
extern "C" void sandbox_portal_code();

std::string to_text(const Observation& observation) {
  return fmt::format("link {:#x}\nvalues {:x}\nmemory {:x}\ncalls {:x}", observation.link,
                     fmt::join(observation.values, " "), fmt::join(observation.memory, " "),
                     fmt::join(observation.calls, " "));
}

void Sandbox::reset() {
  Word count = 0;
  for (auto& region : regions) {
    std::ranges::generate(region, [&] { return ++count % 2 == 0 ? count : hash(count, 0); });
  }
  locals.fill(std::byte{0xa5});
  heap.reset();
  invalidated = false;
  calls.clear();
  portal.code = &sandbox_portal_code;
  std::fill_n(context.slots.begin(), 64, ~Word{0});
  context.thaw = [](ir::Context*, Word owner, std::uint32_t) {
    invalidate_sometimes(owner - ir::word_of(&sandbox().regions));
  };
  class_checks = {};
  context.epoch = 1;
  context.check_classes = [](ir::Context* its_context, ir::ClassCheck* check) {
    check->epoch = its_context->epoch;
    invalidate_sometimes(check->epoch + (check - sandbox().class_checks.data()));
  };
  context.complete_call = [](ir::Context*, ir::StackSegment* its_segment, ir::Link* link) {
    record({ir::word_of(its_segment), ir::word_of(link)});
    return ir::Completion{nullptr, 42};
  };
}

Sandbox& sandbox() {
  static Sandbox the_sandbox;
  return the_sandbox;
}

Observation observe(const Sample& sample, const Input& input,
                    const std::function<ir::Outcome()>& code) {
  Sandbox& box = sandbox();
  box.reset();
  std::ranges::copy(input.arguments, box.context.slots.begin());
  const ir::Outcome outcome = code();

  Observation seen{ir::word_of(outcome.link), {}, {}, box.calls};
  for (const auto& region : box.regions) {
    seen.memory.insert(seen.memory.end(), region.begin(), region.end());
  }
  const auto exit =
      std::ranges::find(sample.exits, outcome.link, [](const Exit& each) { return &each.link; });
  auto& slots = box.context.slots;
  if (exit == sample.exits.end()) {
    constexpr std::array results = {Meaning::Number, Meaning::Number, Meaning::Number};
    slots[0] = outcome.result;
    box.heap.describe(slots, results, seen.values);
    return seen;
  }
  box.heap.describe(slots, exit->values, seen.values);
  for (const Extent local : exit->locals) {
    for (Word at = 0; at < local.size; at += sizeof(Word)) {
      seen.memory.push_back(ir::load(ir::Type::I64, ir::word_of(&box.locals[local.offset + at])));
    }
  }
  return seen;
}

Observation evaluate(const ir::Trace& trace, const Sample& sample, const Input& input) {
  Sandbox& box = sandbox();
  return observe(sample, input, [&] {
    return ir::evaluate(trace, input.entry, box.context, box.room, box.invalidated);
  });
}

Word hash(Word a, Word b) {
  const Word mixed = (a + (3 * b) + 1) * 0x9e3779b97f4a7c15;
  return mixed ^ (mixed >> 29);
}

Word logged_hash(Word a, Word b) {
  record({a, b});
  return hash(a, b);
}

Word scramble(Word address) {
  const Word old = ir::load(ir::Type::I64, address);
  ir::store(ir::Type::I64, address, logged_hash(old, 1));
  return old;
}

double halve(double number, Word tag) {
  record({std::bit_cast<Word>(number), tag});
  return std::isnan(number) ? 0 : number / 2;
}

void note_if(Word condition, Word value) {
  if (condition != 0) {
    record({value});
  }
}

Word invalidate_sometimes(Word value) {
  sandbox().invalidated |= logged_hash(value, 2) % 3 == 0;
  return value;
}

void* unary_thunk(Word function, Word* values) {
  values[0] = reinterpret_cast<Word (*)(Word)>(function)(values[0]);
  return nullptr;
}

void* binary_thunk(Word function, Word* values) {
  values[0] = reinterpret_cast<Word (*)(Word, Word)>(function)(values[0], values[1]);
  return nullptr;
}

void* throwing_thunk(Word function, Word* values) {
  binary_thunk(function, values);
  values[1] = values[0] >> 7;
  return values[0] % 16 == 0 ? &sandbox() : nullptr;
}

void* halve_thunk(Word /*function*/, Word* values) {
  values[0] = std::bit_cast<Word>(halve(std::bit_cast<double>(values[0]), values[1]));
  return nullptr;
}

void* note_thunk(Word /*function*/, Word* values) {
  note_if(values[0], values[1]);
  return nullptr;
}

}  // namespace weft::testing
