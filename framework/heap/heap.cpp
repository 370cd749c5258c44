// A heap's life, and the public functions that only ask or tell one of its parts.
#include "weft/heap.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "heap/state.hpp"
#include "support/messages.hpp"

namespace weft::heap {
namespace {

void print_summary(const HeapStatistics& figures) {
  const auto megabytes = [](std::uint64_t bytes) { return static_cast<double>(bytes) / megabyte; };
  fmt::print(stderr,
             "heap: {} scavenges in {:.3f} s, {} full collections in {:.3f} s, "
             "longest pause {:.1f} ms\n"
             "heap: {:.1f} MB allocated, {:.1f} MB tenured, {} becomes\n"
             "heap: {} steps, {:.1f} MB pretenured, {:.1f} MB evacuated\n"
             "heap: old space has {:.1f} MB of objects and {:.1f} MB free, in {} segments\n",
             figures.scavenges, figures.scavenge_seconds, figures.full_collections,
             figures.full_seconds, 1000 * figures.longest_pause_seconds,
             megabytes(figures.allocated_bytes), megabytes(figures.tenured_bytes), figures.becomes,
             figures.steps, megabytes(figures.pretenured_bytes), megabytes(figures.evacuated_bytes),
             megabytes(figures.old_bytes), megabytes(figures.free_bytes), figures.segments);
}

template <class Test>
std::vector<Ref> objects_that(Test test) {
  HeapState& state = serving();
  if (state.cycle.phase() == Cycle::Phase::Evacuating) {
    collect_all();  // The dead lie among the new, and may refer to objects that have moved.
  }
  state.pretenuring.end_loan();
  state.cycle.finish_sweeping();
  std::vector<Ref> found;
  for (const Range range :
       {state.old.walkable(), state.young.survivors(), state.young.newborns()}) {
    for_each_object(range, [&](Object object) {
      if (!object.is_forwarder() && test(object)) {
        found.push_back(object.ref());
      }
    });
  }
  return found;
}

Ref checked_class(Ref cls) {
  if (!cls.is_object()) {
    throw Refused("only an object can be a class");
  }
  require_own(serving(), cls);
  return follow(cls);
}

}  // namespace

HeapState& serving() {
  if (hot.heap == nullptr) {
    throw std::logic_error("this thread has no weft::Heap");
  }
  return *hot.heap;
}

}  // namespace weft::heap

namespace weft {

using heap::Object;
using heap::serving;

Heap::Heap(std::string_view options)
    : state_(std::make_unique<detail::HeapState>(heap::Options::from_user(options), false)) {}

Heap::Heap(Detached /*tag*/, std::string_view options)
    : state_(std::make_unique<detail::HeapState>(heap::Options::from_user(options), true)) {
  state_->service.detach();
}

Heap::~Heap() {
  if (state_->service.is_detached()) {
    state_->service.attach_for_destruction();
  }
  if (detail::hot.heap != state_.get()) {
    support::fatal("a weft::Heap must end on its own thread, and after any that was made later");
  }
  if (state_->stacks.running != &state_->stacks.main) {
    support::fatal("a weft::Heap cannot end on one of its own guest stacks");
  }
  state_->natives.destroy_all();
  if (state_->nesting) {
    state_->nesting->check_before_end();
  }
  if (state_->options.stats) {
    heap::print_summary(heap_statistics());
  }
}

void Heap::interrupt() const noexcept { state_->service.interrupt(); }

Heap::Entry::Entry(const Heap& heap) : heap_(*heap.state_) {
  const heap::Server before = heap_.service.enter();
  heap_before_ = before.heap;
  collector_before_ = before.collector;
}

Heap::Entry::~Entry() { heap_.service.leave({heap_before_, collector_before_}); }

HeapStatistics heap_statistics() {
  heap::HeapState& state = serving();
  state.pretenuring.end_loan();
  HeapStatistics figures = state.totals;
  figures.allocated_bytes += state.young.newborns().bytes();
  figures.eden_bytes = state.young.eden().bytes();
  figures.young_bytes = state.young.newborns().bytes() + state.young.survivors().bytes();
  figures.old_bytes = state.old.used_bytes();
  figures.free_bytes = state.old.free_bytes();
  figures.largest_free_bytes =
      std::max(state.old.free_lists().largest_words(), state.old.run().words()) * heap::word_bytes;
  figures.segments = state.old.segments().size();
  figures.remembered = state.remembered.size();
  figures.classes = state.classes.dynamic_count();
  return figures;
}

void set_nil(Ref value) {
  serving().service.renew_version();
  detail::hot.nil = follow(value);
  heap::forget_jit_constants();
}

Ref next_to_mourn() { return serving().mourners.pop(); }

std::vector<Ref> all_objects() {
  return heap::objects_that([](Object) { return true; });
}

std::vector<Ref> all_instances(ClassIndex index) {
  return heap::objects_that([index](Object object) { return object.class_index() == index; });
}

void move_elements(Ref object, std::size_t to, std::size_t from, std::size_t count) noexcept {
  copy_bytes(object, to * sizeof(Ref), object, from * sizeof(Ref), count * sizeof(Ref));
  // A long move costs about as much as a scan of the whole object. A short one must not cause that.
  constexpr std::size_t slots_for_each_moved = 256;
  if (count * slots_for_each_moved >= slot_count(object)) {
    detail::remember(object, detail::any_slot);
    return;
  }
  for (std::size_t index = to; index < to + count; ++index) {
    set_element(object, index, element(object, index));
  }
}

ClassIndex register_class(Ref cls) { return serving().classes.enter(heap::checked_class(cls)); }

void bind_class(ClassIndex index, Ref cls) {
  const bool is_builtin = index == null_class || index == integer_class ||
                          index == character_class || index == float_class;
  if (!is_builtin && (index < first_language_class || index >= first_dynamic_class)) {
    throw Refused(fmt::format("a class cannot be bound to the index {}", index));
  }
  serving().classes.bind(index, heap::checked_class(cls));
}

Ref class_at(ClassIndex index) { return follow(serving().classes.at(index)); }

void detail::remember(Ref holder, std::size_t index) noexcept {
  if (hot.heap->nesting && !hot.heap->owns(holder)) {
    heap::report_use_of_older_heap("an object of the older one was written");
  }
  if (is_in_young_space(holder)) {
    return;
  }
  // A guest can write much and allocate nothing. The marker would scan all of that a second time.
  constexpr std::size_t most_load = std::size_t{2} << 20;
  heap::RememberedSet& remembered = hot.heap->remembered;
  remembered.add_store(Object(holder), index);
  if (remembered.load() > (hot.heap->cycle.marker() != nullptr ? most_load / 8 : most_load)) {
    heap::request_collection();
  }
}

std::uint32_t detail::next_hash() noexcept {
  std::uint32_t& hash = hot.heap->last_hash;
  do {
    // A congruential generator of full period: no hash repeats until all have been used.
    hash = ((hash * 1664525) + 1013904223) & header::hash_mask;
  } while (hash == 0);
  return hash;
}

void detail::report_frames_out_of_order() noexcept {
  support::fatal(
      "a weft::Frame has ended before one that was made later\n"
      "  cure: let no fiber switch, and no longjmp pass, while it has a Frame; use Roots there");
}

void detail::throw_stack_overflow() {
  if (serving().stacks.running->memory) {
    throw StackOverflow("stack overflow: the frames need more than this guest stack has");
  }
  throw StackOverflow(fmt::format("stack overflow: the frames need more than stack={}",
                                  heap::size_text(serving().options.stack)));
}

}  // namespace weft
