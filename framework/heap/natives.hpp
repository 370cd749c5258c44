// The C++ objects that heap objects own.
//
// Each has a weak reference to its handle. They are in two lists, by the age of the handle, so that
// a scavenge looks only at the young ones. Both lists keep the order in which the data was made.
#pragma once

#include <memory>
#include <vector>

#include "weft/heap.hpp"

namespace weft::heap {

class Natives {
 public:
  using Data = std::unique_ptr<void, void (*)(void*)>;

  void adopt(Ref handle, Data data);

  /// Destroys the data whose handles the last collection has found dead. A destructor may end a
  /// root, which it could not do within the collection.
  void destroy_dead(bool was_full);

  /// For the end of the heap, while that still serves the thread.
  void destroy_all();

 private:
  struct Entry {
    Ref handle;
    Data data;
  };

  struct Generation final : RootProvider {
    void visit_weak(RootVisitor& visitor) override;

    std::vector<Entry> entries;
    RootRegistration registration{
        *this, {RootPolicy::OnScavenge::VisitIfYoung, RootPolicy::OnBecome::Nothing}};
  };

  static void destroy_dead_of(Generation& generation);

  Generation old_;
  Generation young_;
};

}  // namespace weft::heap
