#include "ir/toy_heap.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <cstring>

#include "ir/sandbox.hpp"
#include "ir/text.hpp"

namespace weft::testing {
namespace {

using ir::pointer_at;
using ir::word_of;

constexpr Word tag_mask = 7;
constexpr Word garbage = 0xa8a8a8a8a8a8a8a8;
constexpr Kind forwarded = Kind{0};

ToyHeap& heap() { return sandbox().heap; }

/// So that a store which is lost cannot hide behind that of an earlier run.
template <class T>
void spoil(T* first, T* last) {
  std::memset(static_cast<void*>(first), garbage & 0xff, (last - first) * sizeof(T));
}

bool is_in_use(Word reference) {
  return ir::is_address(reference) && reference >= word_of(heap().start) &&
         reference < word_of(heap().top);
}

bool is_young(Word reference) {
  return ir::is_address(reference) && reference >= word_of(heap().young);
}

template <class Holder, class Visitor>
void for_each_reference(Holder& object, const Visitor& visit) {
  if (object.kind != Float) {
    std::ranges::for_each(object.slots, visit);
    std::ranges::for_each(object.elements, visit);
  }
}

// ---- The primitives, as functions ----

Word allocate(Word header, Word /*size*/) {
  if (heap().top == heap().limit) {
    heap().limit += 3;
  }
  std::memcpy(heap().top, &header, sizeof(header));
  return word_of(heap().top++);
}

Word box_integer(Word number) { return (number << 3) | Integer; }
Word unbox_integer(Word reference) { return static_cast<std::int64_t>(reference) >> 3; }

Word box_float(double number) {
  const auto bits = std::bit_cast<Word>(number);
  if ((bits & tag_mask) == 0) {
    return bits | Float;
  }
  const Word box = allocate(Float, sizeof(Object));
  pointer_at<Object>(box)->raw = bits;
  return box;
}

double unbox_float(Word reference) {
  return std::bit_cast<double>(ir::is_address(reference) ? pointer_at<Object>(reference)->raw
                                                         : reference ^ Float);
}

Word kind(Word reference) {
  return ir::is_address(reference) ? pointer_at<Object>(reference)->kind : reference & tag_mask;
}

Word is_integer(Word reference) { return (reference & tag_mask) == Integer ? 1 : 0; }
Word is_float(Word reference) { return kind(reference) == Float ? 1 : 0; }

Word barrier(Word holder, Word value) {
  pointer_at<Object>(holder)->is_remembered |= is_young(value);
  return 0;
}

Word make(Word /*size*/) { return word_of(heap().arena_top++); }

Word make_in_pool(Word tag, Word /*size*/) {
  heap().pool_top->owners = static_cast<std::int32_t>(tag);
  heap().pool_top->next = heap().pool.data();
  return word_of(heap().pool_top++);
}

/// The next allocation may get the same address.
Word destroy(Word address) {
  auto* const allocation = pointer_at<Allocation>(address);
  spoil(allocation, allocation + 1);
  heap().kept = heap().kept != allocation ? heap().kept : nullptr;
  heap().arena_top -= allocation + 1 == heap().arena_top ? 1 : 0;
  return 0;
}

Word take(Word owners) { return ++*pointer_at<std::int32_t>(owners); }

Word drop(Word address) {
  std::int32_t& owners = *pointer_at<std::int32_t>(address);
  return std::exchange(owners, std::max(owners - 1, 1)) > 1 ? 1 : 0;
}

void* box_float_thunk(Word /*function*/, Word* values) {
  values[0] = box_float(std::bit_cast<double>(values[0]));
  return nullptr;
}

void* unbox_float_thunk(Word /*function*/, Word* values) {
  values[0] = std::bit_cast<Word>(unbox_float(values[0]));
  return nullptr;
}

// ---- The same, as the bodies that the optimizer expands and the tiers inline ----

constexpr std::array<std::pair<std::string_view, std::string_view>, 9> bodies = {{
    {"allocate", R"(entry b0(vheader:i64, vsize:i64):
       vtop:i64 = load {top}
       vlimit:i64 = load {limit}
       vroom:i1 = ult vtop, vlimit
       branch vroom, true target=1
       vnext:i64 = add vtop, vsize
       store {top}, vnext
       store vtop, vheader alias=shape
       vobject:ref = bitcast vtop
       finish vobject
     b1():
       vlate:ref = call {allocate}, vheader, vsize size=1 direct
       finish vlate)"},
    {"box_integer", R"(entry b0(vnumber:i64):
       vshifted:i64 = shl vnumber, 3
       vtagged:i64 = or vshifted, 1
       vbox:ref = bitcast vtagged
       finish vbox)"},
    {"unbox_integer", R"(entry b0(vbox:ref):
       vbits:i64 = bitcast vbox
       vnumber:i64 = ashr vbits, 3
       finish vnumber)"},
    {"box_float", R"(entry b0(vnumber:f64):
       vbits:i64 = bitcast vnumber
       vlow:i64 = and vbits, 7
       vfits:i1 = eq vlow, 0
       branch vfits, true target=1
       vtagged:i64 = or vbits, 2
       vimmediate:ref = bitcast vtagged
       finish vimmediate
     b1():
       vbox:ref = call {allocate}, 2, 48 size=1 direct primitive=allocate
       vaddress:i64 = bitcast vbox
       store vaddress, vnumber offset=40 alias=raw
       finish vbox)"},
    {"unbox_float", R"(entry b0(vbox:ref):
       vbits:i64 = bitcast vbox
       vtag:i64 = and vbits, 7
       vis_object:i1 = eq vtag, 0
       branch vis_object, false target=1
       vuntagged:i64 = xor vbits, 2
       vnumber:f64 = bitcast vuntagged
       finish vnumber
     b1():
       vloaded:f64 = load vbits offset=40 alias=raw
       finish vloaded)"},
    {"kind", R"(entry b0(vany:ref):
       vbits:i64 = bitcast vany
       vtag:i64 = and vbits, 7
       vis_object:i1 = eq vtag, 0
       branch vis_object, true target=1
       vheader:i8 = load vbits alias=shape
       vkind:i32 = zext vheader
       finish vkind
     b1():
       vnarrow:i32 = trunc vtag
       finish vnarrow)"},
    {"is_integer", R"(entry b0(vany:ref):
       vbits:i64 = bitcast vany
       vtag:i64 = and vbits, 7
       vanswer:i1 = eq vtag, 1
       finish vanswer)"},
    {"is_float", R"(entry b0(vany:ref):
       vbits:i64 = bitcast vany
       vtag:i64 = and vbits, 7
       vis_object:i1 = eq vtag, 0
       branch vis_object, false target=1
       vimmediate:i1 = eq vtag, 2
       finish vimmediate
     b1():
       vheader:i8 = load vbits alias=shape
       vboxed:i1 = eq vheader, 2:i8
       finish vboxed)"},
    {"barrier", R"(entry b0(vholder:ref, vvalue:ref):
       vbits:i64 = bitcast vvalue
       vtag:i64 = and vbits, 7
       vis_object:i1 = eq vtag, 0
       branch vis_object, true target=1
       vyoung:i64 = load {young}
       vis_old:i1 = ult vbits, vyoung
       branch vis_old, true target=2
       finish
     b1():
       finish
     b2():
       vnothing:i1 = call {barrier}, vholder, vvalue direct
       finish)"},
}};
static_assert(sizeof(Object) == 48 && offsetof(Object, raw) == 40);

std::vector<ir::Primitive> make_primitives() {
  using enum ir::Role;
  using enum ir::Type;
  std::vector<ir::Primitive> all;
  const auto add = [&](ir::Role role, const char* name, auto* function, ir::Thunk thunk,
                       ir::Type result) {
    all.push_back({role, name, word_of(function), word_of(thunk), result});
  };
  add(Allocator, "allocate", &allocate, &binary_thunk, Ref);
  add(Box, "box_integer", &box_integer, &unary_thunk, Ref);
  add(Unbox, "unbox_integer", &unbox_integer, &unary_thunk, I64);
  add(Box, "box_float", &box_float, &box_float_thunk, Ref);
  add(Unbox, "unbox_float", &unbox_float, &unbox_float_thunk, F64);
  add(Test, "kind", &kind, &unary_thunk, I32);
  add(Test, "is_integer", &is_integer, &unary_thunk, I1);
  add(Test, "is_float", &is_float, &unary_thunk, I1);
  add(Barrier, "barrier", &barrier, &binary_thunk, Void);
  add(New, "new", &make, &unary_thunk, I64);
  add(New, "malloc", &make_in_pool, &binary_thunk, I64);
  all.back().is_authors = true;
  add(Delete, "delete", &destroy, &unary_thunk, Void);
  add(Take, "take", &take, &unary_thunk, Void);
  add(Drop, "drop", &drop, &unary_thunk, I64);

  const auto named = [&](std::string_view name) -> ir::Primitive& {
    return *std::ranges::find(all, name, &ir::Primitive::name);
  };
  for (const auto& [name, text] : bodies) {
    named(name).body = ir::parse(
        fmt::format(
            fmt::runtime(text), fmt::arg("top", word_of(&heap().top)),
            fmt::arg("limit", word_of(&heap().limit)), fmt::arg("young", word_of(&heap().young)),
            fmt::arg("allocate", word_of(&allocate)), fmt::arg("barrier", word_of(&barrier))),
        all);
  }
  const auto relate = [&](ir::Primitive& box, Word sample) {
    box.unbox = &named("un" + box.name);
    for (ir::Primitive& test : all) {
      if (test.role == Test) {
        const Word result = reinterpret_cast<Word (*)(Word)>(test.function)(sample);
        box.test_results.emplace_back(&test, ir::Value::constant(test.result, result));
        test.boxes.push_back(&box);
      }
    }
  };
  relate(named("box_integer"), box_integer(0));
  relate(named("box_float"), box_float(0));
  named("box_integer").is_immediate = true;
  named("unbox_integer").least = INT64_MIN >> 3;
  named("unbox_integer").greatest = INT64_MAX >> 3;
  return all;
}

/// Numbers objects and allocations in the order in which they are met.
class Describer {
 public:
  explicit Describer(std::vector<Word>& into) : words_(into) {}

  void reference(Word bits) {
    if (!is_in_use(bits)) {
      words_.push_back(bits);
      return;
    }
    const Object& object = *pointer_at<Object>(bits);
    if (object.kind == Float) {  // A box has no identity.
      words_.insert(words_.end(), {Float, object.raw});
    } else if (is_first_sight(bits)) {
      words_.insert(words_.end(), {object.kind, object.raw});
      for_each_reference(object, [&](Word each) {
        if (is_young(each) && !is_young(bits) && !object.is_remembered) {
          words_.push_back(missed_barrier);
        }
        reference(each);
      });
    }
  }

  void allocation(const Allocation* next) {
    for (; next != nullptr && is_first_sight(word_of(next)); next = next->next) {
      words_.insert(words_.end(), next->data.begin(), next->data.end());
      words_.push_back(next->owners);
    }
  }

  void stack(std::array<Word, 4> slots) {
    slots.back() -= sizeof(Word);
    for (const Word slot : slots) {
      allocation(pointer_at<Allocation>(slot));
    }
  }

 private:
  static constexpr Word missed_barrier = 0xba221e2;

  bool is_first_sight(Word address) {
    const std::size_t number = std::ranges::find(seen_, address) - seen_.begin();
    words_.push_back(number);
    if (number < seen_.size()) {
      return false;
    }
    seen_.push_back(address);
    return true;
  }

  std::vector<Word>& words_;
  std::vector<Word> seen_;
};

}  // namespace

void ToyHeap::reset() {
  spoil(start, top);
  start = top = limit = spaces[0].data();
  const auto record = [](Kind of, Word first, Word second) {
    const Word made = allocate(of, sizeof(Object));
    *pointer_at<Object>(made) = {of, false, {first, second}, {second, box_integer(-4)}, 5};
    return made;
  };
  const Word seven = box_integer(7);
  constants[0] = record(Record, seven, box_float(0.1));
  constants[1] = record(OtherRecord, constants[0], box_float(1.5));
  const Word old = record(Record, constants[1], seven);
  young = top;
  zone.fill(garbage);
  zone_top = std::ranges::copy(std::array{old, seven, constants[0], box_float(-2.3),
                                          record(Record, old, old), box_integer(-1)},
                               zone.begin())
                 .out;
  spoil(arena.data(), arena.data() + arena.size());
  arena_top = arena.data();
  kept = nullptr;
  owners = {1, 2};
  spoil(pool.data(), pool_top);
  pool_top = pool.data();
  for (Word& slot : stack) {
    slot = make_in_pool(0, sizeof(Allocation));
    pointer_at<Allocation>(slot)->data = {1, 2, static_cast<Word>(pool_top - pool.data())};
  }
  stack.back() += sizeof(Word);
}

void ToyHeap::describe(std::span<const Word> values, std::span<const Meaning> meanings,
                       std::vector<Word>& into) const {
  Describer describer(into);
  for (std::size_t index = 0; index < meanings.size(); ++index) {
    switch (meanings[index]) {
      case Meaning::Number: into.push_back(values[index]); break;
      case Meaning::Reference: describer.reference(values[index]); break;
      case Meaning::Allocation: describer.allocation(pointer_at<Allocation>(values[index])); break;
    }
  }
  const auto describe_root = [&](Word root) { describer.reference(root); };
  std::ranges::for_each(constants, describe_root);
  std::ranges::for_each(zone.data(), zone_top, describe_root);
  describer.allocation(kept);
  describer.stack(stack);
  into.insert(into.end(), owners.begin(), owners.end());
}

std::span<const ir::Primitive> toy_primitives() {
  static const std::vector<ir::Primitive> all = make_primitives();
  return all;
}

const ir::Primitive& toy_primitive(std::string_view name) {
  const std::span<const ir::Primitive> all = toy_primitives();
  return *std::ranges::find(all, name, &ir::Primitive::name);
}

Word collect(Word /*unused*/) {
  ToyHeap& all = heap();
  all.describe({}, {}, sandbox().calls);
  Object* const first = all.spaces[all.start == all.spaces[0].data() ? 1 : 0].data();
  Object* last = first;
  const auto forward = [&](Word& reference) {
    if (is_in_use(reference)) {
      Object& object = *pointer_at<Object>(reference);
      if (object.kind != forwarded) {
        *last = object;
        last->is_remembered = false;
        object.kind = forwarded;
        object.raw = word_of(last++);
      }
      reference = object.raw;
    }
  };
  std::ranges::for_each(all.constants, forward);
  std::for_each(all.zone.data(), all.zone_top, forward);
  for (Object* next = first; next < last; ++next) {
    for_each_reference(*next, forward);
  }
  spoil(all.start, all.top);
  all.start = first;
  all.young = all.top = all.limit = last;
  return 0;
}

Word look_at_stack(Word /*unused*/) {
  Describer(sandbox().calls).stack(heap().stack);
  return 0;
}

Word swap_slots(Word record) {
  std::array<Word, 2>& slots = pointer_at<Object>(record)->slots;
  std::swap(slots[0], slots[1]);
  return logged_hash(kind(slots[0]), kind(slots[1]));
}

Word swap_in_frame(Word frame) {
  spoil(heap().zone_top, heap().zone_top + frame_slots);  // As if by a frame of its own.
  Word* const slots = pointer_at<Word>(frame);
  std::swap(slots[0], slots[1]);
  return logged_hash(kind(slots[0]), kind(slots[1]));
}

}  // namespace weft::testing
