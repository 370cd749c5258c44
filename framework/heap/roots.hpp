// The registered root providers. Each job has its own list of them, so a scavenge or a become does
// not even look at a provider that it has no business with.
#pragma once

#include <array>
#include <utility>
#include <vector>

#include "weft/heap.hpp"

namespace weft::heap {

/// A RootVisitor made of a function.
template <class Function>
class VisitorOf final : public RootVisitor {
 public:
  explicit VisitorOf(Function function) : function_(std::move(function)) {}
  void visit(Ref& root) override { function_(root); }

 private:
  Function function_;
};

}  // namespace weft::heap

namespace weft::detail {

class RootRegistry {
 public:
  RootRegistry() = default;
  RootRegistry(const RootRegistry&) = delete;
  RootRegistry& operator=(const RootRegistry&) = delete;
  ~RootRegistry();

  void add(RootRegistration& registration);
  void remove(RootRegistration& registration);
  void note_young(RootRegistration& registration);

  void visit_strong(RootVisitor& visitor);
  void visit_weak(RootVisitor& visitor);

  /// For a marker that takes them a few at a time: visits up to `count` providers before the one at
  /// `position`, and returns the position of the last. Going down, it misses none that ends or
  /// begins meanwhile but those that are `written()`.
  std::size_t visit_strong_below(std::size_t position, std::size_t count, RootVisitor& visitor);
  /// The providers that the next scavenge will visit.
  [[nodiscard]] const std::vector<RootRegistration*>& written() const { return lists_[Young]; }
  static void visit_strong(RootRegistration& registration, RootVisitor& visitor) {
    registration.provider_->visit_strong(visitor);
  }

  /// The two steps of a scavenge. The second drops providers that now hold only old objects.
  void visit_young_strong(RootVisitor& visitor);
  void visit_young_weak(RootVisitor& visitor);

  /// Visits, strongly and weakly, the providers that a scavenge would skip.
  void visit_old(RootVisitor& strong, RootVisitor& weak);

  /// Visits the providers that must not be left with forwarders, all of which may be young.
  void visit_for_become(RootVisitor& visitor, bool only_young);
  void before_watched_changes(Ref object);
  void after_become();

 private:
  enum List : std::uint8_t { All, Young, Become };
  using Visit = void (RootProvider::*)(RootVisitor&);

  static bool is_in(List list, const RootRegistration& registration);
  static void visit_noting(RootRegistration& registration, Visit visit, RootVisitor& visitor);
  void enter(List list, RootRegistration& registration);
  void leave(List list, RootRegistration& registration);

  std::array<std::vector<RootRegistration*>, 3> lists_;
};

}  // namespace weft::detail
