// Frames, roots and root providers.
#include <vector>

#include "common.hpp"

namespace weft::test {
namespace {

struct Provider final : RootProvider {
  explicit Provider(RootPolicy policy = {}) : registration(*this, policy) {}

  void visit_strong(RootVisitor& visitor) override {
    ++visits;
    visitor.visit(strong);
  }
  void visit_weak(RootVisitor& visitor) override { visitor.visit(weak); }
  void before_watched_changes(Ref object) override { changed.push_back(number_of(object)); }
  void after_become() override { ++becomes; }

  Ref strong;
  Ref weak;
  int visits = 0;
  int becomes = 0;
  std::vector<std::int64_t> changed;
  RootRegistration registration;
};

}  // namespace

TEST_CASE("a frame starts with nil, and holds its values until it ends", "[roots]") {
  const Heap heap("verify");
  set_nil(cell(0));
  {
    const Frame frame(2);
    frame.view().from(1).set(0, cell(1));
    collect_all();
    CHECK(frame.get(0) == nil());
    CHECK(number_of(frame.get(1)) == 1);
  }
  collect_all();
  CHECK(all_objects().size() == 1);
  CHECK(Frame(2).get(1) == nil());
}

TEST_CASE("a provider's weak reference follows its object, and learns of its death", "[roots]") {
  const Heap heap("verify," + each_compactor());
  const auto collect = each_collection();
  Provider provider;
  array(100'000);
  provider.strong = provider.weak = cell(1);
  collect();
  CHECK(number_of(provider.strong) == 1);
  CHECK(provider.weak == provider.strong);
  provider.strong = Ref();
  collect();
  CHECK(provider.weak.is_null());
}

TEST_CASE("a provider with only old references is passed over", "[roots]") {
  const Heap heap;
  Provider provider({.on_scavenge = RootPolicy::OnScavenge::VisitIfYoung});
  provider.strong = cell(1);
  collect_all();
  provider.visits = 0;
  scavenge();
  become(cell(0), cell(0));
  CHECK(provider.visits == 0);

  become_forward(provider.strong, cell(2));
  CHECK(slot(provider.strong, 0) == box_integer(2));
  for (int i = 0; i < 5; ++i) {
    scavenge();
  }
  CHECK(provider.visits == 3);  // The become, and the two scavenges until it was tenured.

  provider.strong = cell(3);
  provider.registration.note(provider.strong);
  scavenge();
  verify_heap();
  CHECK(number_of(provider.strong) == 3);
}

TEST_CASE("providers hear of becomes, and of watched objects", "[roots]") {
  const Heap heap("verify");
  Provider eager;
  Provider lazy({.on_become = RootPolicy::OnBecome::Tell});
  Provider deaf({.on_become = RootPolicy::OnBecome::Nothing});
  eager.weak = lazy.strong = cell(1);
  set_watched(lazy.strong);
  become(cell(2), cell(3));
  CHECK(eager.changed.empty());
  become(lazy.strong, cell(4));
  CHECK(slot(eager.weak, 0) == box_integer(4));
  CHECK(is_forwarder(lazy.strong));
  CHECK_FALSE(is_watched(eager.weak));

  set_watched(eager.weak);
  change_class(eager.weak, other_class);
  CHECK(eager.changed == std::vector<std::int64_t>{1, 4});
  CHECK(lazy.changed == eager.changed);
  CHECK(eager.becomes == 3);
  CHECK(lazy.becomes == 3);
  CHECK(lazy.visits + deaf.visits + deaf.becomes == 0);
}

TEST_CASE("roots can be copied, end in any order, and outlive their heap", "[roots]") {
  std::vector<Root> roots;
  const Heap heap("verify");
  for (int i = 0; i < 100; ++i) {
    roots.emplace_back(cell(i));
    if (i % 30 == 0) {
      scavenge();
    }
  }
  std::erase_if(roots, [](const Root& root) { return number_of(root.get()) % 2 == 0; });
  scavenge();
  collect_all();
  CHECK(all_objects().size() == 50);
  for (int i = 0; i < 50; ++i) {
    CHECK(number_of(roots[i].get()) == (2 * i) + 1);
  }
}

}  // namespace weft::test
