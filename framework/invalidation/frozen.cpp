#include "invalidation/frozen.hpp"

namespace weft::invalidation {

using ir::Word;

FrozenMemory::~FrozenMemory() {
  for (const auto& [owner, unused] : watches_) {
    registry_.unsubscribe(owner, inbox_);
  }
}

void FrozenMemory::freeze(Word owner, Word begin, std::size_t size, bool is_quasi,
                          std::uint32_t source) {
  if (size == 0) {
    return;
  }
  Recent& recent = recent_at(begin);
  if (begin == recent.begin && begin + size <= recent.span.end) {
    latest_ = recent;
    return;
  }
  const auto [span, is_new_span] = spans_.try_emplace(begin);
  if (!is_new_span && span->second.end >= begin + size) {
    latest_ = recent = {begin, span->second};
    return;
  }
  Watch& its_watch = watch(owner, is_quasi, source);
  its_watch.spans.push_back(begin);
  span->second = {begin + size, &its_watch};
  latest_ = recent = {begin, span->second};
}

FrozenMemory::Watch& FrozenMemory::watch(Word owner, bool is_quasi, std::uint32_t source) {
  const auto [found, is_new] = watches_.try_emplace(owner);
  if (is_new) {
    registry_.subscribe(owner, inbox_);
  }
  found->second.origin = {source, is_quasi};
  return found->second;
}

const FrozenMemory::Span* FrozenMemory::span_at(Word address, std::size_t size) const {
  if (address >= latest_.begin && address + size <= latest_.span.end) {
    return &latest_.span;
  }
  if (const Recent& recent = recent_.at(index_of_recent(address));
      recent.begin == address && address + size <= recent.span.end) {
    return &recent.span;
  }
  const auto after = spans_.upper_bound(address);
  return after != spans_.begin() && address + size <= std::prev(after)->second.end
             ? &std::prev(after)->second
             : nullptr;
}

bool FrozenMemory::rely_on(Word address, std::size_t size,
                           const std::shared_ptr<Dependent>& reader) {
  const Span* span = span_at(address, size);
  if (span != nullptr) {
    span->watch->dependents.add(reader);
  }
  return span != nullptr;
}

void FrozenMemory::thaw_all(Dependents& invalidated) {
  while (!watches_.empty()) {
    thaw(watches_.begin()->first, invalidated);
  }
}

FrozenMemory::Thawed FrozenMemory::thaw(Word owner, Dependents& invalidated) {
  const auto found = watches_.find(owner);
  if (found == watches_.end()) {
    return {};
  }
  const Watch& thawed = found->second;
  Thawed origin = thawed.origin;
  origin.was_watched = true;
  origin.was_in_recording = thawed.dependents.has_recording();
  thawed.dependents.invalidate(invalidated);
  for (const Word begin : thawed.spans) {
    spans_.erase(begin);
    recent_at(begin) = {};
  }
  latest_ = {};
  watches_.erase(found);
  registry_.unsubscribe(owner, inbox_);
  return origin;
}

}  // namespace weft::invalidation
