// A host program that uses its heaps in a way that would lose objects, and so must be stopped.
// usage: faults-heap-host WAY
#include <ucontext.h>

#include <array>
#include <csignal>
#include <cstdio>
#include <map>
#include <optional>
#include <string_view>
#include <weft/guest_stack.hpp>

#include "loops.hpp"

namespace faults {
namespace {

using weft::Frame;
using weft::Heap;
using weft::Ref;
using weft::Root;

Ref cons(Ref rest) { return weft::allocate_with(weft::first_language_class, rest); }

/// Does `step` until there have been several collections.
template <class Step>
void with_safepoints(Step step) {
  loop(0, 10'000, [step](int64_t) {
    step();
    weft::safepoint();
    return 0;
  });
}

void older_frame() {
  const Heap older;
  const Frame list(1);
  const Heap newer("eden=16K");
  with_safepoints([&] { list.set(0, cons(list.get(0))); });
}

void older_root_without_a_collection() {
  const Heap older;
  Root result;
  const Heap newer;
  result.set(cons({}));
}

void older_object() {
  const Heap older;
  const Root holder(cons({}));
  weft::collect_all();
  weft::set_slot(holder.get(), 0, cons({}));  // Now it is remembered.
  const Heap newer;
  with_safepoints([&] { weft::set_slot(holder.get(), 0, cons({})); });
}

void older_object_in_newer() {
  const Heap older;
  const Root tail(cons({}));
  const Heap newer;
  const Root list(cons(tail.get()));
  weft::collect_all();
}

void newer_root_that_outlives_its_heap() {
  const Heap older;
  const Root object(cons({}));
  std::optional<Root> copy;
  const Heap newer;
  copy.emplace(object.get());
}

std::array<ucontext_t, 2> contexts;

/// The first fiber yields only in its last rounds, so by then the loop has been compiled.
void take_turns(int self) {
  loop(0, 10'000, [self](int64_t round) {
    const Frame frame(1);
    if (round > 9000 || self == 1) {
      swapcontext(&contexts.at(self), &contexts.at(1 - self));
    }
    return 0;
  });
}

void frames_of_fibers() {
  const Heap heap;
  static std::array<char, 1 << 20> stack;
  getcontext(&contexts[1]);
  contexts[1].uc_stack.ss_sp = stack.data();
  contexts[1].uc_stack.ss_size = stack.size();
  makecontext(&contexts[1], [] { take_turns(1); }, 0);
  take_turns(0);
}

/// The volatile local keeps each call on the stack.
[[gnu::noinline]] int64_t recurse(int64_t depth) {
  const volatile int64_t kept = depth;
  return depth < 0 ? 0 : recurse(depth + 1) + kept;
}

void unchecked_guest_stack() {
  const Heap heap;
  const auto body = [](Ref) { return weft::box_integer(recurse(0)); };
  weft::resume(weft::make_guest_stack(weft::first_language_class, body), {});
}

}  // namespace
}  // namespace faults

int main(int /*argc*/, char** argv) {
  std::signal(SIGSEGV, SIG_DFL);  // Weft would leave a sanitizer's handler in its place.
  using namespace faults;
  const std::map<std::string_view, void (*)()> ways = {
      {"older_frame", older_frame},
      {"older_root", older_root_without_a_collection},
      {"older_object", older_object},
      {"older_object_in_newer", older_object_in_newer},
      {"newer_root", newer_root_that_outlives_its_heap},
      {"unchecked_guest_stack", unchecked_guest_stack},
      {"frames_of_fibers", frames_of_fibers}};
  std::puts("begun");
  ways.at(argv[1])();
  std::puts("went on");
}
