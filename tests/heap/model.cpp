// Random operations on the heap and on a plain model of its object graph, which must stay alike.
//
// The model has no addresses, spaces or forwarders: a become rewrites every edge at once. A full
// collection must clear and fire exactly what the model says. A scavenge takes all of old space to
// be alive, so it may do any part of that, and the model adopts its choice. The same goes for the
// step that comes with each scavenge under `restless`.
#include <algorithm>
#include <map>
#include <optional>
#include <random>
#include <set>
#include <vector>

#include "common.hpp"

namespace weft::test {
namespace {

/// Positive for a node, zero for nil, negative for that integer.
using Value = std::int64_t;
using Values = std::set<Value>;

constexpr std::size_t root_count = 24;
/// Each object has its node's number here. Slot 0 is left for an ephemeron's key.
constexpr std::size_t number_slot = 1;

struct Node {
  Format kind = Format::Fixed;
  std::vector<Value> slots;
  Value cls = 0;
  bool is_armed = false;
  std::optional<std::uint32_t> hash;
  Ref pinned_at;
};

void expect(bool holds, const char* what) {
  if (!holds) {
    FAIL(what);
  }
}

struct Model {
  std::map<Value, Node> nodes;
  std::vector<Value> roots = std::vector<Value>(root_count);

  /// Adds what is strongly reachable to `alive`. Returns the ephemerons whose keys are not.
  Values trace(Values& alive, std::vector<Value> work) const {
    Values waiting;
    while (!work.empty()) {
      const Value value = work.back();
      work.pop_back();
      if (value > 0 && alive.insert(value).second) {
        const Node& node = nodes.at(value);
        work.push_back(node.cls);
        if (node.is_armed) {
          waiting.insert(value);
        } else if (node.kind != Format::Weak) {
          work.insert(work.end(), node.slots.begin(), node.slots.end());
        }
      }
      if (work.empty()) {
        std::erase_if(waiting, [&](Value ephemeron) {
          const std::vector<Value>& slots = nodes.at(ephemeron).slots;
          const bool has_key = slots[0] <= 0 || alive.contains(slots[0]);
          work.insert(work.end(), slots.begin(), has_key ? slots.end() : slots.begin());
          return has_key;
        });
      }
    }
    return waiting;
  }

  /// Returns the ephemerons that fire.
  Values collect() {
    Values alive;
    Values fired;
    for (std::vector<Value> work = roots; !work.empty();) {
      for (const Value ephemeron : trace(alive, std::exchange(work, {}))) {
        fired.insert(ephemeron);
        nodes[ephemeron].is_armed = false;
        work.insert(work.end(), nodes[ephemeron].slots.begin(), nodes[ephemeron].slots.end());
      }
    }
    std::erase_if(nodes, [&](const auto& entry) { return !alive.contains(entry.first); });
    rewrite([&](Value value) { return value > 0 && !alive.contains(value) ? 0 : value; });
    return fired;
  }

  template <class Function>
  void rewrite(Function replacement) {
    std::ranges::transform(roots, roots.begin(), replacement);
    for (auto& [number, node] : nodes) {
      std::ranges::transform(node.slots, node.slots.begin(), replacement);
      node.cls = replacement(node.cls);
    }
  }
};

class Session {
 public:
  Session(unsigned seed, bool is_restless) : random_(seed), is_restless_(is_restless) {}

  void step() {
    const std::size_t choice = below(200);
    if (choice < 80) {
      make();
    } else if (choice < 160) {
      store(pick_object(), pick());
    } else if (choice < 170) {
      set_root(pick());
    } else if (choice < 182) {
      forward(choice % 2 == 0);
    } else if (choice < 188) {
      toggle_pin(pick_object());
    } else if (choice < 194) {
      const auto [ref, value] = pick_object();
      model_.nodes[value].hash = identity_hash(ref);
    } else if (choice < 199 || (is_restless_ && below(20) != 0)) {
      check_scavenge();
    } else if (is_restless_ && below(2) == 0) {
      check_walk();
    } else {
      check_full_collection();
    }
  }

  int fired = 0;
  int cleared = 0;

 private:
  /// One value, on both sides.
  struct Both {
    Ref ref;
    Value value = 0;
  };

  std::size_t below(std::size_t limit) { return random_() % limit; }

  static Value value_of(Ref ref) {
    ref = follow(ref);
    if (ref == nil()) {
      return 0;
    }
    return is_integer(ref) ? unbox_integer(ref) : -unbox_integer(slot(ref, number_slot));
  }

  /// The end of a random walk from a root. It may be a forwarder.
  Both pick() {
    const std::size_t root = below(root_count);
    Both at{frame_.get(root), model_.roots[root]};
    while (at.value > 0 && below(3) != 0 && model_.nodes[at.value].kind != Format::Words) {
      const std::vector<Value>& slots = model_.nodes[at.value].slots;
      const std::size_t index = slot_of(model_.nodes[at.value]);
      at = {slot(follow(at.ref), index), slots[index]};
    }
    return at;
  }

  Both pick_object() {
    const Both picked = pick();
    return picked.value > 0 ? Both{follow(picked.ref), picked.value} : make();
  }

  /// Near either end, so that walks find their way through long arrays too.
  std::size_t slot_of(const Node& node) {
    const std::size_t count = node.slots.size() - (node.kind == Format::Ephemeron ? 1 : 0);
    const std::size_t near = below(std::min<std::size_t>(count, 4));
    const std::size_t index = below(2) == 0 ? near : count - 1 - near;
    return index == number_slot ? 0 : index;
  }

  void set_root(Both both) {
    const std::size_t root = below(root_count);
    frame_.set(root, both.ref);
    model_.roots[root] = both.value;
  }

  Both make() {
    constexpr std::array kinds{Format::Fixed, Format::Indexed,   Format::Fixed,
                               Format::Weak,  Format::Ephemeron, Format::Words};
    Node node;
    node.kind = kinds.at(below(kinds.size()));
    node.is_armed = node.kind == Format::Ephemeron;
    const std::size_t count = below(400) == 0  ? below(is_restless_ ? 20'000 : 400'000) + 4
                              : below(80) == 0 ? below(20) + 1015  // Some have cards.
                              : below(10) == 0 ? below(20) + 245
                                               : below(6) + 4;
    ClassIndex index = other_class;
    if (const Both cls = pick(); below(8) == 0 && cls.value > 0) {
      index = register_class(cls.ref);
      node.cls = cls.value;
      model_.nodes[cls.value].hash = index;
    }
    if (count > 2000) {
      node.kind = Format::Words;
      node.is_armed = false;
    }
    const bool is_raw = node.kind == Format::Words;
    const Both made{is_raw ? allocate_words(index, count) : allocate(index, node.kind, count),
                    ++last_number_};
    initialize_slot(made.ref, number_slot, box_integer(-made.value));
    if (!is_raw) {
      node.slots.resize(count);
      node.slots[number_slot] = -made.value;
    }
    model_.nodes[made.value] = node;
    for (int i = 0; i < 4; ++i) {
      store(made, pick());
    }
    set_root(made);
    return made;
  }

  void store(Both holder, Both stored) {
    if (Node& node = model_.nodes[holder.value]; node.kind != Format::Words) {
      const std::size_t index = slot_of(node);
      set_slot(holder.ref, index, stored.ref);
      node.slots[index] = stored.value;
    }
  }

  void forward(bool two_way) {
    std::vector<Ref> from;
    std::vector<Ref> to;
    std::map<Value, Value> moves;
    Values used;
    bool has_pin = false;
    for (std::size_t pairs = below(3) + 1; pairs > 0; --pairs) {
      const Both a = pick_object();
      const Both b = pick_object();
      if (!used.insert(a.value).second || !used.insert(b.value).second) {
        continue;
      }
      from.push_back(a.ref);
      to.push_back(b.ref);
      moves[a.value] = b.value;
      if (two_way) {
        moves[b.value] = a.value;
      }
      has_pin = has_pin || !model_.nodes[a.value].pinned_at.is_null() ||
                !model_.nodes[b.value].pinned_at.is_null();
    }
    const auto act = [&] { two_way ? become(from, to) : become_forward(from, to, false); };
    if (has_pin) {
      REQUIRE_THROWS_AS(act(), Refused);
      return;
    }
    act();
    model_.rewrite([&](Value value) { return moves.contains(value) ? moves[value] : value; });
    for (const auto [a, b] : moves) {
      if (two_way && a < b) {
        std::swap(model_.nodes[a].hash, model_.nodes[b].hash);
      }
    }
  }

  void toggle_pin(Both object) {
    Ref& address = model_.nodes[object.value].pinned_at;
    if (address.is_null()) {
      address = pin(object.ref);
    } else {
      unpin(std::exchange(address, Ref()));
    }
  }

  std::vector<Both> mourn() {
    std::vector<Both> mourners;
    for (Ref next; !(next = next_to_mourn()).is_null(); ++fired) {
      mourners.push_back({next, value_of(next)});
    }
    return mourners;
  }

  void check_scavenge() { check_partial(scavenge); }

  /// In any phase, a walk finds all that is alive.
  void check_walk() {
    Values alive;
    model_.trace(alive, model_.roots);
    check_partial([&] {
      for (const Ref object : all_objects()) {
        alive.erase(value_of(object));
      }
    });
    expect(alive.empty(), "a walk missed an object");
  }

  template <class Collection>
  void check_partial(Collection collection) {
    Values alive;
    model_.trace(alive, model_.roots);
    collection();
    const std::vector<Both> mourners = mourn();
    for (const Both mourner : mourners) {
      Node& node = model_.nodes.at(mourner.value);
      expect(node.is_armed && !alive.contains(node.slots[0]), "an ephemeron fired wrongly");
      node.is_armed = false;
    }
    compare(mourners, [&](Value referent) { return !alive.contains(referent); });
  }

  void check_full_collection() {
    const Values expected = model_.collect();
    collect_all();
    const std::vector<Both> mourners = mourn();
    Values actual;
    for (const Both mourner : mourners) {
      expect(actual.insert(mourner.value).second, "an ephemeron fired twice");
    }
    REQUIRE(actual == expected);
    REQUIRE(all_objects().size() == model_.nodes.size() + 1);
    compare(mourners, [](Value) { return false; });
  }

  /// Walks both graphs, through weak slots too. Then lets a mourner back in.
  template <class Test>
  void compare(const std::vector<Both>& mourners, Test may_be_cleared) {
    std::vector<Both> work = mourners;
    for (std::size_t root = 0; root < root_count; ++root) {
      work.push_back({frame_.get(root), model_.roots[root]});
    }
    std::map<Value, Ref> seen;
    while (!work.empty()) {
      const Both at{follow(work.back().ref), work.back().value};
      work.pop_back();
      expect(value_of(at.ref) == at.value, "a reference leads elsewhere");
      const auto [entry, is_new] = seen.emplace(at.value, at.ref);
      expect(entry->second == at.ref, "an object has two addresses");
      if (at.value <= 0 || !is_new) {
        continue;
      }
      Node& node = model_.nodes.at(at.value);
      compare_header(at.ref, node);
      if (node.cls != 0) {
        work.push_back({class_at(class_index(at.ref)), node.cls});
      }
      for (std::size_t i = 0; i + (node.kind == Format::Ephemeron) < node.slots.size(); ++i) {
        Value& value = node.slots[i];
        if (node.kind == Format::Weak && value > 0 && slot(at.ref, i) == nil() &&
            may_be_cleared(value)) {
          value = 0;
          ++cleared;
        }
        work.push_back({slot(at.ref, i), value});
      }
    }
    if (!mourners.empty()) {
      set_root(mourners.front());
    }
  }

  static void compare_header(Ref ref, const Node& node) {
    expect(format(ref) == node.kind, "a format changed");
    expect(node.slots.empty() || slot_count(ref) == node.slots.size(), "a size changed");
    expect(!node.hash || identity_hash(ref) == *node.hash, "a hash changed");
    expect(is_pinned(ref) ? ref == node.pinned_at : node.pinned_at.is_null(), "a pin failed");
  }

  std::mt19937 random_;
  bool is_restless_;
  Model model_;
  Frame frame_{root_count};
  Value last_number_ = 0;
};

}  // namespace

TEST_CASE("the heap agrees with a model of its graph", "[model]") {
  const unsigned seed = GENERATE(range(1U, 21U));
  const std::string options =
      each_compactor() + (seed % 2 == 0 ? ",verify,eden=16K" : ",verify,eden=256K");
  CAPTURE(seed, options);
  const Heap heap(options);
  set_nil(allocate(other_class, Format::Empty, 0));
  Session session(seed, false);
  for (int i = 0; i < 15'000; ++i) {
    session.step();
  }
  CHECK(session.fired > 0);
  CHECK(session.cleared > 0);
  CHECK(heap_statistics().becomes > 0);
}

TEST_CASE("it does so in every phase of a cycle", "[restless_model]") {
  const unsigned seed = GENERATE(range(1U, 9U));
  CAPTURE(seed);
  const Heap heap(seed % 2 == 0 ? "restless,verify,eden=16K" : "restless,verify,eden=256K");
  set_nil(allocate(other_class, Format::Empty, 0));
  Session session(seed, true);
  for (int i = 0; i < 15'000; ++i) {
    session.step();
  }
  const HeapStatistics figures = heap_statistics();
  CHECK(session.fired > 0);
  CHECK(session.cleared > 0);
  CHECK(figures.full_collections > 5);
  CHECK(figures.steps > 5 * figures.full_collections);
  CHECK(figures.evacuated_bytes > 0);
  CHECK(figures.pretenured_bytes > 0);
}

}  // namespace weft::test
