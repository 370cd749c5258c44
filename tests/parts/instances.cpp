#include <algorithm>
#include <deque>
#include <map>
#include <optional>
#include <vector>

#include "common.hpp"
#include "weft/instance.hpp"

namespace weft::test {
namespace {

/// Names that are numbers, each with a site of either kind.
struct Vocabulary {
  explicit Vocabulary(std::size_t count) {
    for (std::size_t number = 0; number < count; ++number) {
      names.push_back(table.intern(std::to_string(number)));
      reads.emplace_back(names.back());
      writes.emplace_back(names.back());
    }
  }

  NameTable table;
  std::vector<Name> names;
  std::deque<ReadSite> reads;
  std::deque<WriteSite> writes;
};

TEST_CASE("instances agree with maps", "[instances]") {
  constexpr std::size_t count = 4;
  RandomRun run;
  const std::size_t name_count = GENERATE(6, 400);
  Vocabulary words(name_count);
  ShapeTree tree(run.below(4));
  const Frame frame(count);
  struct Model {
    std::vector<Name> order;
    std::map<Name, double> values;
  };
  std::vector<Model> models(count);
  for (std::size_t step = 0; step < 4000; ++step) {
    safepoint();
    const std::size_t which = step < count ? step : run.below(count);
    Model& model = models[which];
    if (step < count || run.below(4 * name_count) == 0) {
      frame.set(which, make_instance(thing_class, tree, thing(static_cast<std::int64_t>(which))));
      model = {};
    }
    const Ref instance = frame.get(which);
    const std::size_t word = run.below(name_count);
    const Name name = words.names[word];
    if (run.below(2 * name_count) == 0) {
      REQUIRE(remove_property(instance, name) == (model.values.erase(name) == 1));
      std::erase(model.order, name);
    } else {
      // Floats come to lie in cells, and the large ones are objects.
      const double value = static_cast<double>(step) * (run.below(4) == 0 ? 1e300 : 1);
      if (run.below(2) == 0) {
        words.writes[word].set(instance, box_float(value));
      } else {
        set_property(instance, name, box_float(value));
      }
      if (model.values.insert_or_assign(name, value).second) {
        model.order.push_back(name);
      }
    }
    REQUIRE(property_names(instance) == model.order);
    REQUIRE(number_of(instance_class(instance)) == static_cast<std::int64_t>(which));
    REQUIRE(&shape_tree(instance) == &tree);
    std::map<Name, double> found;
    for (const ReadSite& site : words.reads) {
      if (const Property property = site.find(instance); property.is_in(instance)) {
        found[site.name()] = unbox_float(property.get(instance));
      }
    }
    REQUIRE(found == model.values);
  }
}

TEST_CASE("methods agree with a search of the superclasses", "[instances]") {
  constexpr std::size_t count = 12;
  RandomRun run;
  Vocabulary words(5);
  std::deque<ShapeTree> trees(1);
  std::vector<std::size_t> parents{count};
  std::map<std::pair<std::size_t, std::size_t>, std::int64_t> own;
  for (std::int64_t step = 0; step < 2000; ++step) {
    safepoint();
    if (trees.size() < count && run.below(30) == 0) {
      parents.push_back(run.below(trees.size()));
      trees.emplace_back(0, &trees[parents.back()]);
    }
    const std::pair changed(run.below(trees.size()), run.below(words.names.size()));
    const bool removes = run.below(3) != 0;
    trees[changed.first].define_method(words.names[changed.second], removes ? Ref() : thing(step));
    own[changed] = removes ? -1 : step;

    const std::size_t asked = run.below(trees.size());
    const std::size_t word = run.below(words.names.size());
    std::int64_t wanted = -1;
    for (std::size_t tree = asked; tree != count && wanted < 0; tree = parents[tree]) {
      wanted = own.try_emplace({tree, word}, -1).first->second;
    }
    const Ref method = words.reads[word].find(make_instance(thing_class, trees[asked])).method();
    REQUIRE((method.is_null() ? -1 : number_of(method)) == wanted);
    REQUIRE(trees[asked].find_method(words.names[word]) == method);
  }
}

TEST_CASE("a class learns how large its instances get", "[instances]") {
  const Heap heap;
  Vocabulary words(10);
  ShapeTree tree;
  const Ref first = make_instance(thing_class, tree);
  for (const WriteSite& site : words.writes) {
    site.set(first, nil());
  }
  CHECK(slot_count(make_instance(thing_class, tree)) == slot_count(first) + 10);
}

TEST_CASE("a class with endless shapes falls back to dictionaries", "[instances]") {
  const Heap heap;
  Vocabulary words(3 * detail::most_shapes);
  ShapeTree tree(1);
  const Frame frame(words.names.size());
  for (std::size_t word = 0; word < words.names.size(); ++word) {
    frame.set(word, make_instance(thing_class, tree));
    words.writes[word].set(frame.get(word), box_integer(1));
    REQUIRE(words.reads[word].find(frame.get(word)).get(frame.get(word)) == box_integer(1));
  }
  CHECK(all_instances(dictionary_class).size() == (2 * detail::most_shapes) + 1);
}

TEST_CASE("a site outlives the classes that it has seen", "[instances]") {
  const Heap heap;
  Vocabulary words(1);
  std::optional<ShapeTree> tree;
  for (std::int64_t round = 0; round < 10; ++round) {
    tree.emplace().define_method(words.names[0], box_integer(round));
    CHECK(words.reads[0].find(make_instance(thing_class, *tree)).method() == box_integer(round));
  }
  ShapeTree heir(0, &*tree);
  tree.reset();
  CHECK(heir.find_method(words.names[0]).is_null());
}

}  // namespace
}  // namespace weft::test
