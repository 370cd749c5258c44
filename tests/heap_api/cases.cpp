// A case for each public function of the heap. check_coverage.py fails if one is not called here.
//
// A case runs twice in a round, with two numbers for `n`. It must have no loop, since it would
// then stay a call, and must see nothing that depends on when the heap has collected.
#include <algorithm>
#include <array>
#include <bit>
#include <memory>
#include <weft/backtrace.hpp>
#include <weft/call_depth.hpp>
#include <weft/guest_stack.hpp>
#include <weft/instance.hpp>
#include <weft/jit.hpp>
#include <weft/list.hpp>
#include <weft/native.hpp>
#include <weft/room.hpp>
#include <weft/singletons.hpp>
#include <weft/string_table.hpp>
#include <weft/variable_frame.hpp>

#include "probe.hpp"

namespace weft_cases {
namespace {

using namespace weft;

constexpr ClassIndex new_class = first_language_class + 20;
constexpr std::ptrdiff_t first_word = 8;  // An offset from the header.
constexpr std::size_t absurd_size = std::size_t{1} << 40;

Ref cell(std::int64_t n) { return allocate_with(new_class, box_integer(n), box_float(1e300)); }

void see_cell(Probe& p, Ref object) {
  p.see(object);
  p.see(slot(follow(object), 0));
}

/// For what throws compiled code away. Most rounds skip it, so that the loop gets compiled.
template <class Function, class... Arguments>
void seldom(std::int64_t n, Function function, Arguments... arguments) {
  conditional_call(n % 16 == 15, function, arguments...);
}

void use_another_heap(Probe* p) {
  const Heap inner("eden=16K");
  inner.interrupt();
  p->digest += safepoint() ? identity_hash(cell(1)) : 0;
}

void use_detached_heap(Probe* p) {
  const Heap inner(detached, "eden=16K");
  const Heap::Entry entry(inner);
  p->digest += identity_hash(cell(1));
}

/// A provider of one strong reference.
struct Holder final : RootProvider {
  void visit_strong(RootVisitor& visitor) override { visitor.visit(value); }
  Ref value;
};

Ref numeral(std::int64_t n) { return make_string(n % 3 == 0 ? "three times" : "other"); }

/// A class with sites for one name. The object in a probe's `root` owns it.
struct Class {
  Class() { tree.define_method(name, box_integer(1)); }

  NameTable names;
  Name name = names.intern("x");
  Name other = names.intern("y");
  ShapeTree tree{1};
  Field field;
  ReadSite read{name};
  WriteSite write{name};
};

Class& class_of(Probe& p) {
  conditional_call(
      p.root.get().is_null(),
      [](Probe* probe) { probe->root.set(make_native(new_class, std::make_unique<Class>())); }, &p);
  return *promote(&native_data<Class>(p.root.get()));
}

/// Gives each Pair that it is sent a new number, and answers with a new object.
Ref update_pairs(Ref first) {
  for (Ref pair = first;; pair = suspend(cell(unbox_integer(slot(pair, 0))))) {
    set_slot(pair, 0, box_integer(unbox_integer(slot(pair, 0)) + 1));
  }
}

#define CASE(name)                                                        \
  #name, []([[maybe_unused]] Probe & p, [[maybe_unused]] FrameView frame, \
            [[maybe_unused]] std::int64_t n)

// clang-format off
constexpr Case cases[] = {
    // ---- weft/ref.hpp ----
    {CASE(bits) {
      const Ref pair = frame.get(Pair);
      p.see(Ref::from_bits(pair.bits()) == pair);
      p.see(Ref::from_bits(box_integer(n).bits() + 8));
      p.see(pair == frame.get(Other));
    }},
    {CASE(tags) {
      const Ref value = n % 2 == 0 ? frame.get(Pair) : n % 3 == 0 ? Ref() : box_integer(n);
      p.see(value.tag() << 2 | value.is_null() << 1 | value.is_object());
    }},
    {CASE(load_and_store) {
      const Ref words = frame.get(Words);
      words.store<std::uint16_t>(first_word + 7, n * 259);
      p.see(words.load<std::uint32_t>(first_word + 6));
    }},

    // ---- weft/object.hpp ----
    {CASE(shapes) {
      p.see(object_class_index(frame.get(Pair)) + class_index(slot(frame.get(Other), 1)));
      p.see(static_cast<std::uint64_t>(format(frame.get(Array))));
      p.see(slot_count(frame.get(Array)) << 8 | byte_size(frame.get(Bytes)));
    }},
    {CASE(identity_hash) {
      p.see(identity_hash(frame.get(Pair)));
      p.see(identity_hash(slot(frame.get(Pair), 1)));
      p.see(identity_hash(box_integer(n)));
    }},
    {CASE(forwarders) {
      become_forward(frame.get(Other), cell(n));
      const Ref stale = slot(frame.get(Pair), 1);
      p.see(is_forwarder(stale) << 1 | (follow(stale) == frame.get(Other)));
      p.see(identity_hash(stale));
    }},
    {CASE(watching) {
      set_watched(frame.get(Pair), !is_watched(frame.get(Pair)));
      p.see(identity_hash(frame.get(Pair)));  // The flag and the hash share a byte.
      set_watched(frame.get(Other), n % 2 == 0);
    }},
    {CASE(set_slot) {
      set_slot(frame.get(Pair), n % 2, cell(n));
      see_cell(p, slot(frame.get(Pair), n % 2));
    }},
    {CASE(write_barrier) {
      const Ref young = cell(n);
      frame.get(Other).store<Ref, Area::Slot>(first_word, young);
      write_barrier(frame.get(Other), young);
      scavenge();
      see_cell(p, slot(frame.get(Other), 0));
    }},
    {CASE(initialize_slot) {
      const Ref object = allocate(new_class, Format::Fixed, 2);
      initialize_slot(object, 0, frame.get(Pair));
      frame.set(Scratch, object);
      p.see(immutable_slot(object, 0));
      p.see(immutable_slot(object, 1) == nil());
    }},
    {CASE(set_element) {
      set_element(frame.get(Array), n % 3, cell(n));
      see_cell(p, element(frame.get(Array), n % 3));
    }},
    {CASE(initialize_element) {
      const Ref array = allocate(new_class, Format::Indexed, 2 + (n % 2));
      initialize_element(array, 1, frame.get(Pair));
      frame.set(Scratch, array);
      p.see(element(array, n % 2));
    }},
    {CASE(words) {
      set_word(frame.get(Words), n % 2, word_at(frame.get(Words), 0) + n);
      p.see(word_at(frame.get(Words), 1));
    }},
    {CASE(bytes) {
      set_byte(frame.get(Bytes), 3, byte_at(frame.get(Bytes), 10) + n);
      p.see(word_at(frame.get(Bytes), 0));
    }},
    {CASE(move_elements) {
      frame.set(Scratch, allocate(new_class, Format::Indexed, 3));
      set_element(frame.get(Scratch), 0, cell(n));
      set_element(frame.get(Scratch), 1, frame.get(Pair));
      move_elements(frame.get(Scratch), 1, 0, 2);
      see_cell(p, element(frame.get(Scratch), 1));
      p.see(element(frame.get(Scratch), 2) == frame.get(Pair));
    }},
    {CASE(copy_bytes) {
      copy_bytes(frame.get(Bytes), 2, frame.get(Words), 0, 1 + (n % 9));
      copy_bytes(frame.get(Words), 1, frame.get(Words), 0, 12);
      p.see(byte_at(frame.get(Bytes), 2));
    }},
    {CASE(allocate) {
      frame.set(Scratch, allocate(new_class, Format::Indexed, 254 + (n % 3)));
      p.see(element(frame.get(Scratch), 253));
      set_element(frame.get(Scratch), 253, frame.get(Pair));
      p.see(element(frame.get(Scratch), 253));
    }},
    {CASE(allocate_with) {
      frame.set(Scratch, allocate_with(new_class, frame.get(Scratch), frame.get(Pair), nil()));
      see_cell(p, frame.get(Scratch));
    }},
    {CASE(allocate_words) {
      frame.set(Scratch, allocate_words(new_class, n % 2 == 0 ? 3 : 300));
      p.see(word_at(frame.get(Scratch), 2) + 1);
      set_word(frame.get(Scratch), 2, n);
    }},
    {CASE(allocate_bytes) {
      frame.set(Scratch, allocate_bytes(new_class, n % 2 == 0 ? 9 + (n % 7) : 3001));
      p.see(byte_size(frame.get(Scratch)) + byte_at(frame.get(Scratch), 8));
      set_byte(frame.get(Scratch), 8, n);
    }},
    {CASE(allocate_weak) {
      frame.set(Scratch, allocate_weak(new_class, 3, 1));
      set_slot(frame.get(Scratch), 0, cell(n));
      set_slot(frame.get(Scratch), 1, cell(n));
      set_slot(frame.get(Scratch), 2, frame.get(Pair));
      p.see(slot(frame.get(Scratch), 1));
      collect_all();
      p.see(slot(frame.get(Scratch), 0));
      p.see(slot(frame.get(Scratch), 1));
      p.see(slot(frame.get(Scratch), 2));
    }},
    {CASE(clone) {
      set_slot(frame.get(Pair), 0, box_integer(n));
      frame.set(Scratch, clone(frame.get(Pair)));
      set_slot(frame.get(Pair), 0, nil());
      see_cell(p, frame.get(Scratch));
      p.see(identity_hash(frame.get(Pair)));
    }},
    {CASE(integers) {
      const std::int64_t number = max_integer - 20 + unbox_integer(slot(frame.get(Pair), 0));
      frame.set(Scratch, box_integer(fits_integer(number) ? number : min_integer + n));
      p.see(unbox_integer(frame.get(Scratch)));
      p.see(is_integer(frame.get(Scratch)) << 1 | is_integer(slot(frame.get(Other), n % 2)));
    }},
    {CASE(characters) {
      set_slot(frame.get(Other), 1, box_character(unbox_character(slot(frame.get(Other), 1)) + n));
      p.see(is_character(slot(frame.get(Other), n % 2)));
    }},
    {CASE(floats) {
      const double scale = n % 2 == 0 ? 0.5 : -1e200;  // An immediate, or a box.
      set_slot(frame.get(Other), 0, box_float(scale * static_cast<double>(n)));
      p.see(std::bit_cast<std::uint64_t>(unbox_float(slot(frame.get(Other), 0))));
      p.see(is_float(slot(frame.get(Other), n % 2)));
    }},

    // ---- weft/frame.hpp ----
    {CASE(frames) {
      const Frame own(3 + (n % 2));
      own.set(1, cell(n));
      own.view().from(1).set(1, frame.get(Pair));
      scavenge();
      p.see(own.get(0));
      see_cell(p, own.get(1 + (n % 2)));
      frame.set(Scratch, own.view().get(1));
    }},

    // ---- weft/heap.hpp ----
    {CASE(heap) {
      seldom(n, use_another_heap, &p);
      p.see(cell(n));
    }},
    {CASE(detached_heap) {
      seldom(n, use_detached_heap, &p);
      p.see(cell(n));
    }},
    {CASE(heap_statistics) {
      const std::uint64_t before = heap_statistics().becomes;
      become(frame.get(Pair), frame.get(Other));
      p.see(heap_statistics().becomes - before);
    }},
    {CASE(set_nil) {
      p.see(slot_count(nil()));
      seldom(n, [](std::int64_t count) { set_nil(allocate(new_class, Format::Fixed, count)); }, n);
      p.see(slot_count(slot(allocate(new_class, Format::Fixed, 1), 0)));
    }},
    {CASE(safepoint) {
      frame.set(Scratch, allocate(new_class, Format::Fixed, 200));
      safepoint();
      p.see(frame.get(Scratch));
    }},
    {CASE(interrupt) {
      interrupt();
      p.see(look_inside_iff(false, safepoint));  // One that is traced may answer late.
    }},
    {CASE(scavenge) {
      set_slot(frame.get(Pair), 0, cell(n));
      scavenge();
      see_cell(p, slot(frame.get(Pair), 0));
    }},
    {CASE(collect_all) {
      set_slot(frame.get(Pair), 0, cell(n));
      collect_all();
      see_cell(p, slot(frame.get(Pair), 0));
    }},
    {CASE(verify_heap) {
      set_slot(frame.get(Pair), 0, cell(n));
      verify_heap();
      see_cell(p, slot(frame.get(Pair), 0));
    }},
    {CASE(next_to_mourn) {
      frame.set(Scratch, allocate(new_class, Format::Ephemeron, 3));
      set_slot(frame.get(Scratch), 0, cell(n));
      p.see(next_to_mourn());
      p.see(slot(frame.get(Scratch), 2) == nil());
      collect_all();
      p.see(next_to_mourn() == frame.get(Scratch));
      p.see(next_to_mourn());
      p.see(slot(frame.get(Scratch), 2) == nil());
    }},
    {CASE(all_objects) {
      frame.set(Scratch, cell(n));
      const std::vector<Ref> all = all_objects();
      p.see(look_inside_iff(false, std::ranges::count, all, frame.get(Scratch)));
    }},
    {CASE(all_instances) {
      frame.set(Scratch, cell(n));
      collect_all();
      set_slot(frame.get(Pair), 0, cell(n));
      p.see(all_instances(new_class).size());
    }},
    {CASE(register_class) {
      const ClassIndex index = register_class(frame.get(Pair));
      p.see(identity_hash(frame.get(Pair)) == index);
      p.see(class_at(index) == frame.get(Pair));
      frame.set(Scratch, allocate(index, Format::Empty, 0));
      p.keep(frame.get(Pair));
    }},
    {CASE(bind_class) {
      const Ref cls = frame.get(n % 2 == 0 ? Pair : Other);
      p.see(class_at(new_class));
      bind_class(new_class, cls);
      p.see(class_at(new_class) == cls);
    }},
    {CASE(change_class) {
      change_class(frame.get(Other), new_class + (n % 2));
      p.see(class_index(slot(frame.get(Pair), 1)));
    }},
    {CASE(become) {
      p.see(identity_hash(frame.get(Pair)));
      become(frame.get(Pair), frame.get(Other));
    }},
    {CASE(become_many) {
      become(std::array{frame.get(Pair), frame.get(Other)}, std::array{cell(n), cell(-n)});
      see_cell(p, element(frame.get(Array), 0));
    }},
    {CASE(become_forward) {
      p.see(identity_hash(frame.get(Pair)));
      become_forward(frame.get(Pair), cell(n), n % 2 == 0);
    }},
    {CASE(become_forward_many) {
      p.see(identity_hash(frame.get(Other)));
      become_forward(std::array{frame.get(Pair), frame.get(Other)}, std::array{cell(n), cell(-n)});
    }},
    {CASE(follow_arguments) {
      become_forward(frame.get(Other), cell(n));
      p.see(is_forwarder(slot(frame.get(Pair), 1)));
      p.see(follow_arguments(frame, 2, 1));
      p.see(slot(frame.get(Pair), 1) == frame.get(Other));
      frame.set(Scratch, element(frame.get(Array), 0));
      p.see(follow_arguments(frame.from(Scratch), 1, 0));
    }},
    {CASE(follow_slot) {
      become_forward(frame.get(Other), cell(n));
      p.see(is_forwarder(slot(frame.get(Pair), 1)));
      p.see(follow_slot(frame.get(Pair), 1));
      p.see(slot(frame.get(Pair), 1) == frame.get(Other));
    }},
    {CASE(pinning) {
      p.see(is_pinned(frame.get(Pair)));
      frame.set(Scratch, allocate_words(new_class, 1));
      const Ref pinned = pin(frame.get(Pair));
      set_word(frame.get(Scratch), 0, pinned.bits());
      scavenge();
      p.see(is_pinned(frame.get(Pair)));
      p.see(frame.get(Pair).bits() == word_at(frame.get(Scratch), 0));
      unpin(frame.get(Pair));
      p.see(is_pinned(frame.get(Pair)));
    }},
    {CASE(root_registration) {
      Holder holder;
      RootRegistration registration(holder, {.on_scavenge = RootPolicy::OnScavenge::VisitIfYoung});
      holder.value = cell(n);
      registration.note(holder.value);
      scavenge();
      see_cell(p, holder.value);
    }},
    {CASE(root) {
      p.see(p.root.get());
      p.root.set(cell(n));
      const Root given(frame.get(Pair));
      const Root copy(p.root);
      Root assigned;
      assigned = given;
      scavenge();
      see_cell(p, p.root.get());
      p.see((assigned.get() == frame.get(Pair)) << 1 | (copy.get() == p.root.get()));
    }},
    {CASE(quasi_immutable_root) {
      seldom(n, [](Probe* probe, Ref value) { probe->constant.set(value); }, &p, frame.get(Words));
      p.see(p.constant.get());
      QuasiImmutableRoot given(frame.get(Pair));
      const QuasiImmutableRoot copy(given);
      QuasiImmutableRoot assigned;
      given.set(cell(n));
      assigned = given;
      scavenge();
      see_cell(p, assigned.get());
      p.see(copy.get() == frame.get(Pair));
    }},

    // ---- The parts ----
    {CASE(singletons) {
      set_slot(frame.get(Other), 1, box_boolean(n % 3 == 0));
      const Ref truth = slot(frame.get(Other), 1);
      p.see(class_index(truth));
      p.see((truth == the_true()) << 2 | (truth == the_false()) << 1 | is_boolean(the_nil()));
      p.see(unbox_address<Probe>(box_address(&p)) == &p);
    }},
    {CASE(strings) {
      const Ref both = concatenate(numeral(n), numeral(n + 1));
      p.see(string_size(both) << 8 | string_at(both, 6));
      p.see(string_hash(substring(both, 1, 4)));
      p.see(is_string(both) << 1 | strings_equal(numeral(n), numeral(n + 1)));
      p.see(compare_strings(both, numeral(0)) < 0);
      p.see(string_text(both).size());
    }},
    {CASE(string_builder) {
      const Ref builder = make_string_builder();
      append_text(builder, "a");
      append_string(builder, numeral(n));
      p.see(string_hash(build_string(builder)));
    }},
    {CASE(string_table) {
      StringTable table;
      frame.set(Scratch, table.intern(numeral(n)));
      scavenge();
      p.see(table.intern(numeral(n + 1)) == frame.get(Scratch));
    }},
    {CASE(lists) {
      const Ref list = make_list(1);
      list_append(list, frame.get(Pair));
      list_append(list, cell(n));
      list_insert(list, 1, frame.get(Other));
      list_set(list, 0, box_integer(n));
      p.see(list_at(list, 1));
      p.see(list_remove(list, 0));
      see_cell(p, list_pop(list));
      p.see(list_size(list) << 1 | is_list(list));
    }},
    {CASE(dictionaries) {
      const Ref table = make_dictionary();
      p.see(dictionary_find(table, numeral(n)));
      dictionary_set(table, frame.get(Pair), cell(n));
      dictionary_set(table, numeral(n), frame.get(Other));
      p.see(dictionary_get(table, numeral(n + 1), frame.get(Words)));
      see_cell(p, dictionary_value(table, dictionary_find(table, frame.get(Pair))));
      p.see(dictionary_remove(table, frame.get(Pair)));
      p.see(string_size(dictionary_key(table, dictionary_next(table, 0))));
      p.see(dictionary_version(table) << 8 | dictionary_size(table) << 1 | is_dictionary(table));
    }},
    {CASE(instances) {
      Class& cls = class_of(p);
      const Ref instance = make_instance(new_class, cls.tree, frame.get(Other));
      p.see(cls.read.find(instance).is_in(instance));
      cls.write.set(instance, frame.get(Pair));
      set_property(instance, cls.other, cell(n));
      p.see(cls.read.find(instance).get(instance));
      p.see(remove_property(instance, cls.read.name()));
      see_cell(p, find_property(instance, cls.other).get(instance));
      p.see(property_names(instance).size());
      p.see(instance_class(instance));
    }},
    {CASE(field) {
      Field& field = class_of(p).field;
      field.set(frame.get(Other), 1, box_float(static_cast<double>(n)));
      p.see(field.get(frame.get(Other), 1));
      p.see(field_value(frame.get(Other), 1));
      set_slot(frame.get(Other), 1, box_boolean(field.has_cells() && n < 0));
    }},
    {CASE(methods) {
      Class& cls = class_of(p);
      const Ref instance = make_instance(new_class, cls.tree);
      p.see(cls.read.find(instance).method());
      seldom(n, [](Class* each, Ref method) { each->tree.define_method(each->name, method); },
             &cls, box_integer(n));
      p.see(shape_tree(instance).find_method(cls.name));
    }},
    {CASE(variable_frame) {
      VariableFrame stack(1);
      stack.push(cell(n));
      stack.set(0, frame.get(Pair));
      scavenge();
      see_cell(p, stack.pop());
      stack.resize(3);
      p.see(stack.get(0));
      p.see(stack.view().get(stack.size() - 1));
    }},
    {CASE(backtrace) {
      const ActivationFrame activation(2);
      activation.set(0, cell(n));
      activation.set(1, box_integer(1));
      const CallSite site(activation.view(), &p);
      const Caller caller = Backtrace().innermost();
      see_cell(p, caller.get(0));
      p.see(caller.position<Probe>() == &p && caller.identity() == activation.view().identity());
      caller.set(1, box_integer(n % 97 == 0 ? 2 : 1));
      p.see(activation.get(1));
      p.see(!caller.next() && !Caller());
      const Backtrace walk(running_stack());
      p.see(walk.begin() == Backtrace::end());
    }},
    {CASE(call_depth) {
      bool overflows = false;
      try {
        static_cast<void>(CallDepth(n % 3).deeper().deeper());
      } catch (const StackOverflow&) {
        overflows = true;
      }
      p.see(overflows);
      seldom(n, [](Probe* probe) { run_with_call_depth(1, 0, [&](CallDepth) { ++probe->digest; }); }, &p);
    }},

    // ---- weft/guest_stack.hpp ----
    {CASE(resume) {
      frame.set(Scratch, make_guest_stack(new_class, update_pairs));
      see_cell(p, resume(frame.get(Scratch), frame.get(Pair)));
      scavenge();
      see_cell(p, resume(frame.get(Scratch), cell(n)));
      p.see(guest_stack_count());
      p.see(has_ended(frame.get(Scratch)));
      abandon(frame.get(Scratch));
      p.see(has_ended(frame.get(Scratch)));
    }},
    {CASE(transfer) {
      frame.set(Scratch, make_guest_stack(new_class, [](Ref) {
        set_resumer(Ref());
        scavenge();
        return box_integer(is_in_resumer_chain(Ref()) ? 1 : 0);
      }));
      p.see(is_in_resumer_chain(frame.get(Scratch)));
      p.see(transfer(frame.get(Scratch), cell(n)));
      p.see(running_stack());
      check_guest_stack();
      p.see(guest_stack_room());
    }},

    // ---- weft/room.hpp ----
    {CASE(require_room) {
      bool is_refused = false;
      try {
        require_room(n % 2 == 0 ? 64 : absurd_size);
      } catch (const OutOfMemory&) {
        is_refused = true;
      }
      p.see(is_refused);
    }},
    {CASE(with_room) {
      int attempts = 0;
      const auto wrap = [n, &attempts](Ref value) {
        const bool fails = ++attempts == 1 && n % 2 == 0;
        const Ref wrapper = allocate(new_class, Format::Fixed, fails ? absurd_size : 300);
        set_slot(wrapper, 0, value);
        return wrapper;
      };
      frame.set(Scratch, with_room(wrap, cell(n)));
      p.see(attempts);
      see_cell(p, slot(frame.get(Scratch), 0));
    }},
};
// clang-format on

#undef CASE

}  // namespace

std::span<const Case> all_cases() { return cases; }

}  // namespace weft_cases
