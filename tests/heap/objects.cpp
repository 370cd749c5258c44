// Immediates, formats, hashes, the class table and the heap walk.
#include <bit>
#include <cmath>
#include <limits>
#include <random>
#include <set>

#include "common.hpp"

namespace weft::test {

static_assert(std::is_trivially_copyable_v<Ref> && sizeof(Ref) == sizeof(void*));
static_assert(std::is_trivially_copyable_v<FrameView> && sizeof(FrameView) == sizeof(void*));

TEST_CASE("integers and characters need no heap", "[objects]") {
  for (const std::int64_t number : {min_integer, -1L, 0L, 42L, max_integer}) {
    CHECK(fits_integer(number));
    CHECK(unbox_integer(box_integer(number)) == number);
    CHECK(class_index(box_integer(number)) == integer_class);
  }
  CHECK_FALSE(fits_integer(max_integer + 1));
  CHECK_FALSE(fits_integer(min_integer - 1));
  const Ref last = box_character(U'\U0010FFFF');
  CHECK(unbox_character(last) == U'\U0010FFFF');
  CHECK((is_character(last) && !is_integer(last) && !is_float(last) && !last.is_object()));
  CHECK(class_index(Ref()) == null_class);
  CHECK_FALSE((is_float(Ref()) || is_forwarder(Ref())));
}

TEST_CASE("ordinary floats are immediate, and every float keeps its bits", "[objects]") {
  const Heap heap("verify");
  using Limits = std::numeric_limits<double>;
  for (const double number : {0.0, -0.0, 1.0, -0.1, 0x1p-63, 0x1.fp64, Limits::infinity(),
                              Limits::quiet_NaN(), Limits::denorm_min()}) {
    CHECK(box_float(number).tag() == float_class);
  }
  for (const double number : {0x1.fp-64, 0x1p65, -1e100}) {
    CHECK(box_float(number).is_object());
    CHECK(class_index(box_float(number)) == float_class);
  }
  std::mt19937_64 random(1);
  const Frame frame(1);
  int wrong = 0;
  for (int i = 0; i < 500'000; ++i) {
    const std::uint64_t bits = random();
    frame.set(0, box_float(std::bit_cast<double>(bits)));
    safepoint();
    wrong +=
        !is_float(frame.get(0)) || std::bit_cast<std::uint64_t>(unbox_float(frame.get(0))) != bits;
  }
  CHECK(wrong == 0);
  CHECK(heap_statistics().scavenges > 0);
}

TEST_CASE("objects of every size start blank and keep their contents", "[objects]") {
  const std::size_t count = GENERATE(0, 1, 7, 8, 9, 254, 255, 256, 2032, 2033, 100'000);
  const Heap heap("verify," + each_compactor());
  set_nil(cell(0));
  const Frame frame(3);
  array(count + 1);  // Garbage, so that the others move.
  frame.set(0, array(count));
  frame.set(1, allocate_words(other_class, count));
  frame.set(2, allocate_bytes(other_class, count));
  int wrong = 0;
  for (std::size_t i = 0; i < count; ++i) {
    wrong += slot(frame.get(0), i) != nil() || word_at(frame.get(1), i) != 0 ||
             byte_at(frame.get(2), i) != 0;
    set_slot(frame.get(0), i, cell(i));
    set_word(frame.get(1), i, 8 * i);  // These look like addresses.
    set_byte(frame.get(2), i, i % 251);
  }
  scavenge();
  collect_all();
  frame.set(2, clone(frame.get(2)));
  for (std::size_t i = 0; i < count; ++i) {
    wrong += number_of(slot(frame.get(0), i)) != static_cast<std::int64_t>(i) ||
             word_at(frame.get(1), i) != 8 * i || byte_at(frame.get(2), i) != i % 251;
  }
  CHECK(wrong == 0);
  CHECK(slot_count(frame.get(0)) == count);
  CHECK(byte_size(frame.get(1)) == 8 * count);
  CHECK(byte_size(frame.get(2)) == count);
  CHECK(format(frame.get(0)) == Format::Indexed);
  CHECK(format(frame.get(1)) == Format::Words);
  CHECK(format(frame.get(2)) == Format::Bytes);
}

TEST_CASE("hashes are distinct and stable, and nothing disturbs the shape", "[objects]") {
  const Heap heap("verify");
  std::set<std::uint32_t> hashes;
  for (int i = 0; i < 10'000; ++i) {
    hashes.insert(identity_hash(cell(i)));
  }
  CHECK(hashes.size() == 10'000);

  Root object(ephemeron(cell(1), Ref()));
  const auto shape = object.get().load<std::uint32_t>(0);
  const std::uint32_t hash = identity_hash(object.get());
  set_watched(object.get());
  collect_all();
  pin(object.get());
  set_slot(object.get(), 1, cell(2));
  CHECK(next_to_mourn() == object.get());
  CHECK(object.get().load<std::uint32_t>(0) == shape);
  CHECK(identity_hash(object.get()) == hash);
  CHECK(identity_hash(clone(object.get())) != hash);
  CHECK(is_watched(object.get()));
  set_watched(object.get(), false);
  CHECK_FALSE(is_watched(object.get()));
  verify_heap();
}

TEST_CASE("a class lives as long as its instances, and then frees its index", "[objects]") {
  const Heap heap("verify," + each_compactor());
  const ClassIndex meta = register_class(cell(1));
  const Ref cls = allocate_with(meta, box_integer(2));
  const ClassIndex index = register_class(cls);
  CHECK(identity_hash(cls) == index);
  CHECK(register_class(cls) == index);
  Root instance(allocate(index, Format::Empty, 0));
  scavenge();
  collect_all();
  CHECK(number_of(class_at(index)) == 2);
  CHECK(number_of(class_at(meta)) == 1);

  instance.set(Ref());
  collect_all();
  CHECK(class_at(index).is_null());
  CHECK(heap_statistics().classes == 0);
  CHECK(register_class(cell(3)) == meta);
}

TEST_CASE("a class keeps an earlier hash, and a bound class its index", "[objects]") {
  const Heap heap("verify");
  const Ref hashed = cell(1);
  const std::uint32_t hash = identity_hash(hashed);
  CHECK(register_class(hashed) == hash);

  const Ref floats = cell(2);
  bind_class(float_class, floats);
  bind_class(first_language_class + 100, floats);
  collect_all();
  CHECK(number_of(class_at(class_index(box_float(1e100)))) == 2);
  CHECK(register_class(class_at(first_language_class + 100)) == float_class);
  CHECK(class_at(UINT32_MAX).is_null());
  CHECK_THROWS_AS(bind_class(forwarder_class, cell(0)), Refused);
  CHECK_THROWS_AS(bind_class(first_dynamic_class, cell(0)), Refused);
  CHECK_THROWS_AS(register_class(box_integer(1)), Refused);
}

TEST_CASE("an object can change to a class that exists", "[objects]") {
  const Heap heap("verify");
  const Root object(cell(7));
  change_class(object.get(), register_class(cell(8)));
  collect_all();
  CHECK(number_of(object.get()) == 7);
  CHECK(number_of(class_at(class_index(object.get()))) == 8);
  for (const ClassIndex index : {forwarder_class, integer_class, 5000U, UINT32_MAX}) {
    CHECK_THROWS_AS(change_class(object.get(), index), Refused);
  }
  CHECK_THROWS_AS(change_class(box_integer(1), cell_class), Refused);
}

TEST_CASE("a walk finds the objects of all spaces, and no forwarder", "[objects]") {
  const Heap heap("verify");
  const Frame frame(4);
  frame.set(0, array(300));
  collect_all();
  frame.set(1, array(0));
  scavenge();
  frame.set(2, array(255));
  frame.set(3, cell(1));
  become(frame.get(0), frame.get(2));
  std::multiset<std::size_t> sizes;
  for (const Ref instance : all_instances(array_class)) {
    sizes.insert(slot_count(instance));
  }
  CHECK(sizes == std::multiset<std::size_t>{0, 255, 300});
  CHECK(all_objects().size() == 4);
}

}  // namespace weft::test
