// Lazy become, and pinning, which is a become to a copy in old space.
//
// An object turns into a forwarder, and only frames and roots are searched for it. References in
// other objects stay until a miss path or a collection comes across them. Each operation checks and
// allocates first, and changes things only when it can no longer fail.
#include <fmt/format.h>

#include <algorithm>
#include <unordered_set>
#include <vector>

#include "heap/allocation.hpp"
#include "heap/state.hpp"

namespace weft {
namespace {

using heap::HeapState;
using heap::Object;
using heap::Placement;

struct Pair {
  Object from;
  Object to;
};

Object checked_for_become(HeapState& state, Ref value) {
  value = follow(value);
  if (value == nil()) {
    throw Refused("nil cannot take part in a become");
  }
  if (!value.is_object()) {
    throw Refused("only objects can take part in a become");
  }
  heap::require_own(state, value);
  if (state.pins.contains(Object(value).address())) {
    throw Refused("a pinned object cannot take part in a become");
  }
  if (state.stacks.find(value) != nullptr) {
    throw Refused("a guest stack cannot take part in a become");
  }
  return Object(value);
}

/// Leaves out the pairs of an object with itself, for which there is nothing to do.
std::vector<Pair> checked_pairs(HeapState& state, std::span<const Ref> from,
                                std::span<const Ref> to) {
  if (from.size() != to.size()) {
    throw Refused(fmt::format("a become cannot pair {} objects with {}", from.size(), to.size()));
  }
  std::vector<Pair> pairs;
  for (std::size_t i = 0; i < from.size(); ++i) {
    const Pair pair{checked_for_become(state, from[i]), checked_for_become(state, to[i])};
    if (pair.from != pair.to) {
      pairs.push_back(pair);
    }
  }
  return pairs;
}

void refuse_overlaps(std::span<const Pair> pairs, bool is_one_way) {
  std::vector<heap::Word> sources(pairs.size());
  std::ranges::transform(pairs, sources.begin(), [](Pair pair) { return pair.from.bits(); });
  std::ranges::sort(sources);
  if (std::ranges::adjacent_find(sources) != sources.end()) {
    throw Refused("an object cannot become two others");
  }
  // This also rules out a cycle of forwarders. An exchange forwards to fresh copies.
  const auto targets_a_source = [&](Pair pair) {
    return std::ranges::binary_search(sources, pair.to.bits());
  };
  if (is_one_way && std::ranges::any_of(pairs, targets_a_source)) {
    throw Refused("an object cannot be both forwarded and a target in one become");
  }
}

/// The JIT hears of every object, but the language only of those that it has marked as watched.
/// That flag is the language's own, so the JIT cannot use it.
void announce_change(HeapState& state, Object object) {
  state.service.renew_version();
  if (jit_roots != nullptr) {
    jit_roots->before_watched_changes(object.ref());
  }
  if (is_watched(object.ref())) {
    state.roots.before_watched_changes(object.ref());
  }
}

void forward_all(HeapState& state, std::span<const Pair> pairs, bool copy_hash) {
  bool only_young = true;
  std::vector<heap::Word> forwarders;
  forwarders.reserve(pairs.size());
  for (const auto& [from, to] : pairs) {
    announce_change(state, from);
    if (copy_hash && from.hash() != 0) {
      announce_change(state, to);
      to.set_hash(from.hash());
    }
    from.forward_to(to);
    write_barrier(from.ref(), to.ref());
    forwarders.push_back(from.bits());
    only_young = only_young && detail::is_young(from.ref());
  }
  heap::VisitorOf visitor([](Ref& root) { root = follow(root); });
  visitor.visit(detail::hot.nil);
  state.totals.scanned_slots += state.stacks.follow_forwarders(forwarders);
  state.roots.visit_for_become(visitor, only_young);
  state.roots.after_become();
}

}  // namespace

// Each object is forwarded to a copy of the other.
void become(std::span<const Ref> first, std::span<const Ref> second) {
  HeapState& state = heap::serving();
  std::vector<Pair> pairs;
  std::size_t words = 0;
  for (const auto& [one, other] : checked_pairs(state, first, second)) {
    pairs.insert(pairs.end(), {{one, other}, {other, one}});
    words += one.extent().words() + other.extent().words();
  }
  refuse_overlaps(pairs, false);
  heap::require_budget(state, words);
  for (Pair& pair : pairs) {
    pair.to = heap::copy_of(state, pair.to, Placement::Anywhere);
  }
  forward_all(state, pairs, true);
  ++state.totals.becomes;
}

void become(Ref first, Ref second) { become({&first, 1}, {&second, 1}); }

void become_forward(std::span<const Ref> from, std::span<const Ref> to, bool copy_hash) {
  HeapState& state = heap::serving();
  const std::vector<Pair> pairs = checked_pairs(state, from, to);
  refuse_overlaps(pairs, true);
  forward_all(state, pairs, copy_hash);
  ++state.totals.becomes;
}

void become_forward(Ref from, Ref to, bool copy_hash) {
  become_forward({&from, 1}, {&to, 1}, copy_hash);
}

void change_class(Ref object, ClassIndex index) {
  HeapState& state = heap::serving();
  object = follow(object);
  if (!object.is_object() || class_index(object) == float_class) {
    throw Refused("an immediate or a float cannot change its class");
  }
  heap::require_own(state, object);
  if (!state.classes.is_instantiable(index)) {
    throw Refused(fmt::format("{} is not the index of a class of objects", index));
  }
  announce_change(state, Object(object));
  Object(object).set_class_index(index);
  write_barrier(object, object);  // The marker must see the new class.
  state.roots.after_become();
}

// ---- Following ---------------------------------------------------------------------------------

// A collector has its own idea of where a chain ends, and another heap's objects may only be read.
Ref detail::shorten_chain(Ref forwarder) noexcept {
  Ref end = forwarder;
  while (is_forwarder(end)) {
    end = Ref::from_bits(Object(end).target());
  }
  if (hot.heap != nullptr && !is_collecting && hot.heap->owns(forwarder)) {
    for (Ref link = forwarder; link != end;) {
      const Ref next = Ref::from_bits(std::exchange(Object(link).references().front(), end.bits()));
      weft::write_barrier(link, end);
      link = next;
    }
  }
  return end;
}

Ref follow_slot(Ref object, std::size_t index) {
  object = follow(object);
  if (!object.is_object() || index >= Object(object).references().size()) {
    throw Refused(fmt::format("there is no slot {} to follow", index));
  }
  const Ref value = follow(slot(object, index));
  set_slot(object, index, value);
  return value;
}

// Breadth first, so that an object is first met at its least depth and need be scanned only once.
bool follow_arguments(FrameView arguments, std::size_t count, std::size_t depth) {
  bool found = false;
  std::vector<Ref> level;
  for (std::size_t i = 0; i < count; ++i) {
    found = found || is_forwarder(arguments.get(i));
    arguments.set(i, follow(arguments.get(i)));
    level.push_back(arguments.get(i));
  }
  std::unordered_set<heap::Word> scanned;
  for (; depth > 0 && !level.empty(); --depth) {
    for (const Ref holder : std::exchange(level, {})) {
      if (!holder.is_object() || !scanned.insert(holder.bits()).second) {
        continue;
      }
      for (std::size_t i = 0; i < Object(holder).references().size(); ++i) {
        if (is_forwarder(slot(holder, i))) {
          follow_slot(holder, i);
          found = true;
        }
        if (depth > 1) {
          level.push_back(slot(holder, i));
        }
      }
    }
  }
  return found;
}

// ---- Pinning -----------------------------------------------------------------------------------

Ref pin(Ref object) {
  HeapState& state = heap::serving();
  object = follow(object);
  if (!object.is_object()) {
    throw Refused("only an object can be pinned");
  }
  heap::require_own(state, object);
  if (detail::is_young(object) && object == nil()) {
    collect_all();  // Languages know nil by its bits, so no slot may hold a forwarder to it.
    object = nil();
  } else if (detail::is_young(object)) {
    const Pair move{Object(object), heap::copy_of(state, Object(object), Placement::Old)};
    forward_all(state, {&move, 1}, true);
    object = move.to.ref();
  }
  state.pins.insert(Object(object).address());
  return object;
}

void unpin(Ref value) { heap::serving().pins.erase(heap::address_of(follow(value).bits())); }

bool is_pinned(Ref value) {
  return heap::serving().pins.contains(heap::address_of(follow(value).bits()));
}

}  // namespace weft
