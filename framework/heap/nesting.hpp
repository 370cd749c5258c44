// A heap that serves while an older one on its thread waits.
//
// The older one's objects may be read meanwhile, but no reference may lead from one heap into the
// other: neither collector would know of it. The heap's inline code checks nothing, so these
// mistakes are found where it costs a lone heap nothing, and before any object is lost:
//
//   a store into an older object      by the barrier, which takes its slow path for every store
//   a newer object in an older root   before each collection, and at the newer heap's end
//   an older object in the newer heap by the marker, and in a root at the newer heap's end
#pragma once

#include "weft/heap.hpp"

namespace weft::heap {

class Nesting final : RootProvider {
 public:
  explicit Nesting(detail::HeapState& newer);
  Nesting(const Nesting&) = delete;
  Nesting& operator=(const Nesting&) = delete;
  ~Nesting();

  void check_before_end() const;

 private:
  void visit_strong(RootVisitor& /*visitor*/) override { check_older_roots(); }
  void check_older_roots() const;
  void set_older_remembered_flags(bool on) const;

  detail::HeapState& newer_;
  RootRegistration registration_{*this, {.on_become = RootPolicy::OnBecome::Nothing}};
};

/// Throws Refused for an object of another heap.
void require_own(const detail::HeapState& heap, Ref object);

[[noreturn]] void report_use_of_older_heap(const char* use) noexcept;

}  // namespace weft::heap
