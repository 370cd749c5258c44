// The memory and the functions that random traces work on, and all that can be seen of one run.
#pragma once

#include <deque>
#include <functional>
#include <string>
#include <vector>

#include "ir/abi.hpp"
#include "ir/toy_heap.hpp"

namespace weft::testing {

struct Extent {
  std::int64_t offset;
  std::uint32_t size;
};

/// A link, and what its receiver may look at.
struct Exit {
  ir::Link link;
  std::vector<Meaning> values;
  std::vector<Extent> locals;
};

struct Input {
  ir::BlockId entry = 0;
  std::vector<Word> arguments;
};

struct Sample {
  ir::Trace trace;
  std::deque<Exit> exits;  ///< The trace holds their addresses, so a sample is never copied.
  std::vector<Input> inputs;
};

struct Observation {
  Word link = 0;
  std::vector<Word> values;  ///< And then the rest of the heap.
  std::vector<Word> memory;
  std::vector<Word> calls;

  friend bool operator==(const Observation&, const Observation&) = default;
};

std::string to_text(const Observation& observation);

inline constexpr std::size_t region_bytes = 48;

struct Sandbox {
  /// Each region is one alias class.
  std::array<std::array<Word, region_bytes / sizeof(Word)>, 2> regions;
  ir::StackSegment segment;
  ir::Room room{1024, &segment};
  std::array<std::byte, 1024> locals;  ///< Those of `room`.
  ToyHeap heap;
  bool invalidated;
  std::vector<Word> calls;
  std::array<ir::ClassCheck, 2> class_checks;
  ir::Link portal;
  ir::Context context;

  void reset();
};

/// There is one, since traces hold its address as a constant.
Sandbox& sandbox();

/// Runs `code` in a fresh sandbox, with the arguments in the slots.
Observation observe(const Sample& sample, const Input& input,
                    const std::function<ir::Outcome()>& code);
Observation evaluate(const ir::Trace& trace, const Sample& sample, const Input& input);

/// The functions that traces call. All but `hash` write to the log of calls.
Word hash(Word a, Word b);
Word scramble(Word address);  ///< Changes the word there.
double halve(double number, Word tag);
void note_if(Word condition, Word value);
Word invalidate_sometimes(Word value);

/// Thunks. `throwing_thunk` calls a function of two words, and has two results.
void* unary_thunk(Word function, Word* values);
void* binary_thunk(Word function, Word* values);
void* throwing_thunk(Word function, Word* values);
void* halve_thunk(Word function, Word* values);
void* note_thunk(Word function, Word* values);
Word logged_hash(Word a, Word b);

}  // namespace weft::testing
