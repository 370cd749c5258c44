#include "heap/roots.hpp"

#include <algorithm>
#include <cassert>

#include "heap/state.hpp"

namespace weft {

RootRegistration::RootRegistration(RootProvider& provider, RootPolicy policy)
    : registry_(&heap::serving().roots), provider_(&provider), policy_(policy) {
  registry_->add(*this);
}

RootRegistration::~RootRegistration() {
  if (registry_ != nullptr) {
    registry_->remove(*this);
  }
}

void RootRegistration::note_young() noexcept {
  if (registry_ != nullptr) {
    registry_->note_young(*this);
  }
}

namespace detail {

RootRegistry::~RootRegistry() {
  for (RootRegistration* registration : lists_[All]) {
    registration->registry_ = nullptr;
  }
}

// A position in a list counts from one, so that zero means "not in this list".
bool RootRegistry::is_in(List list, const RootRegistration& registration) {
  return registration.positions_[list] != 0;
}

void RootRegistry::enter(List list, RootRegistration& registration) {
  if (!is_in(list, registration)) {
    lists_[list].push_back(&registration);
    registration.positions_[list] = lists_[list].size();
  }
}

void RootRegistry::leave(List list, RootRegistration& registration) {
  if (is_in(list, registration)) {
    assert(lists_[list][registration.positions_[list] - 1] == &registration);
    RootRegistration* const last = lists_[list].back();
    last->positions_[list] = registration.positions_[list];
    lists_[list][last->positions_[list] - 1] = last;
    lists_[list].pop_back();
    registration.positions_[list] = 0;
  }
}

void RootRegistry::add(RootRegistration& registration) {
  enter(All, registration);
  enter(Young, registration);  // What it holds already was never noted.
  if (registration.policy_.on_become != RootPolicy::OnBecome::Nothing) {
    enter(Become, registration);
  }
}

void RootRegistry::remove(RootRegistration& registration) {
  for (const List list : {All, Young, Become}) {
    leave(list, registration);
  }
}

void RootRegistry::note_young(RootRegistration& registration) { enter(Young, registration); }

void RootRegistry::visit_noting(RootRegistration& registration, Visit visit, RootVisitor& visitor) {
  heap::VisitorOf noting([&](Ref& root) {
    visitor.visit(root);
    if (is_young(root)) {
      registration.note(root);
    }
  });
  (registration.provider_->*visit)(noting);
}

void RootRegistry::visit_strong(RootVisitor& visitor) {
  for (RootRegistration* registration : lists_[All]) {
    registration->provider_->visit_strong(visitor);
  }
}

std::size_t RootRegistry::visit_strong_below(std::size_t position, std::size_t count,
                                             RootVisitor& visitor) {
  position = std::min(position, lists_[All].size());
  for (; count > 0 && position > 0; --count) {
    visit_strong(*lists_[All][--position], visitor);
  }
  return position;
}

void RootRegistry::visit_weak(RootVisitor& visitor) {
  for (RootRegistration* registration : lists_[All]) {
    registration->provider_->visit_weak(visitor);
  }
}

void RootRegistry::visit_young_strong(RootVisitor& visitor) {
  for (RootRegistration* registration : lists_[Young]) {
    registration->holds_young_ = false;
    visit_noting(*registration, &RootProvider::visit_strong, visitor);
  }
}

void RootRegistry::visit_young_weak(RootVisitor& visitor) {
  // Backwards, since leave() fills the gap with the last entry.
  for (std::size_t i = lists_[Young].size(); i-- > 0;) {
    RootRegistration& registration = *lists_[Young][i];
    visit_noting(registration, &RootProvider::visit_weak, visitor);
    if (!registration.holds_young_ &&
        registration.policy_.on_scavenge == RootPolicy::OnScavenge::VisitIfYoung) {
      leave(Young, registration);
    }
  }
}

void RootRegistry::visit_old(RootVisitor& strong, RootVisitor& weak) {
  for (RootRegistration* registration : lists_[All]) {
    if (!is_in(Young, *registration)) {
      registration->provider_->visit_strong(strong);
      registration->provider_->visit_weak(weak);
    }
  }
}

void RootRegistry::visit_for_become(RootVisitor& visitor, bool only_young) {
  for (RootRegistration* registration : lists_[Become]) {
    if (registration->policy_.on_become == RootPolicy::OnBecome::VisitAndTell &&
        (!only_young || is_in(Young, *registration))) {
      visit_noting(*registration, &RootProvider::visit_strong, visitor);
      visit_noting(*registration, &RootProvider::visit_weak, visitor);
    }
  }
}

void RootRegistry::before_watched_changes(Ref object) {
  for (RootRegistration* registration : lists_[Become]) {
    registration->provider_->before_watched_changes(object);
  }
}

void RootRegistry::after_become() {
  for (RootRegistration* registration : lists_[Become]) {
    registration->provider_->after_become();
  }
}

}  // namespace detail
}  // namespace weft
