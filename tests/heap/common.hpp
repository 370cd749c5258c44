// A tiny guest language for the heap's tests: cells, arrays and lists.
#pragma once

#include <cstdint>
#include <string>

#include "support/catch.hpp"
#include "weft/heap.hpp"

namespace weft::test {

inline constexpr ClassIndex cell_class = first_language_class;
inline constexpr ClassIndex array_class = first_language_class + 1;
inline constexpr ClassIndex other_class = first_language_class + 2;
inline constexpr std::size_t megabyte = std::size_t{1} << 20;

/// Slot 0 is a number, and slot 1 the next cell.
inline Ref cell(std::int64_t number, Ref next = Ref()) {
  return allocate_with(cell_class, box_integer(number), next);
}

inline std::int64_t number_of(Ref value) { return unbox_integer(slot(follow(value), 0)); }

inline Ref array(std::size_t count) { return allocate(array_class, Format::Indexed, count); }

inline Ref ephemeron(Ref key, Ref value) {
  const Ref made = allocate(other_class, Format::Ephemeron, 3);
  initialize_slot(made, 0, key);
  initialize_slot(made, 1, value);
  return made;
}

/// Puts cells numbered from 1 to `count` before the list in slot 0.
inline void grow_list(FrameView frame, std::int64_t count) {
  for (std::int64_t i = 1; i <= count; ++i) {
    frame.set(0, cell(i, frame.get(0)));
    safepoint();
  }
}

inline std::int64_t sum_of_list(Ref list) {
  std::int64_t sum = 0;
  for (; !list.is_null(); list = slot(list, 1)) {
    sum += number_of(list);
  }
  return sum;
}

/// A provider that leaves it to the test to call note().
struct Forgetful final : RootProvider {
  void visit_strong(RootVisitor& visitor) override { visitor.visit(value); }

  Ref value;
  RootRegistration registration{*this, {.on_scavenge = RootPolicy::OnScavenge::VisitIfYoung}};
};

/// Runs the calling test once with each compactor.
inline std::string each_compactor() {
  return GENERATE(as<std::string>(), "compactor=slide", "compactor=pig");
}

/// Runs the calling test once with each kind of collection.
inline auto each_collection() { return GENERATE(&scavenge, &collect_all); }

}  // namespace weft::test
