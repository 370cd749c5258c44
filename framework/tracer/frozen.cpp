#include "tracer/frozen.hpp"

#include <algorithm>

namespace weft::tracer {
namespace {

using ir::Word;

constexpr unsigned most_rewrites = 16;
/// A write that the tracer happens to see is likely to be part of the loop.
constexpr unsigned weight_while_recording = 8;

}  // namespace

FrozenMemory::~FrozenMemory() {
  for (const auto& [owner, unused] : watches_) {
    registry_.unsubscribe(owner, inbox_);
  }
}

void FrozenMemory::freeze(Word owner, Word begin, std::size_t size, std::uint8_t* rewrites,
                          std::uint32_t source) {
  if (size == 0 || (rewrites != nullptr && *rewrites >= most_rewrites)) {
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
  Watch& its_watch = watch(owner, rewrites, source);
  its_watch.spans.push_back(begin);
  span->second = {begin + size, &its_watch};
}

FrozenMemory::Watch& FrozenMemory::watch(Word owner, std::uint8_t* rewrites, std::uint32_t source) {
  const auto [found, is_new] = watches_.try_emplace(owner);
  if (is_new) {
    registry_.subscribe(owner, inbox_, rewrites);
  }
  found->second.rewrites = rewrites;
  found->second.source = source;
  return found->second;
}

std::pair<std::uint32_t, bool> FrozenMemory::describe(Word owner) const {
  const auto found = watches_.find(owner);
  return found != watches_.end()
             ? std::pair(found->second.source, found->second.rewrites != nullptr)
             : std::pair(0U, false);
}

const FrozenMemory::Span* FrozenMemory::span_at(Word address, std::size_t size) const {
  if (address >= latest_.begin && address + size <= latest_.span.end) {
    return &latest_.span;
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
    forget(watches_.begin()->first, invalidated);
  }
}

void FrozenMemory::forget(Word owner, Dependents& invalidated) {
  if (const auto found = watches_.find(owner); found != watches_.end()) {
    found->second.rewrites = nullptr;
    thaw(owner, invalidated);
  }
}

void FrozenMemory::thaw(Word owner, Dependents& invalidated) {
  const auto found = watches_.find(owner);
  if (found == watches_.end()) {
    return;
  }
  const Watch& thawed = found->second;
  thawed.dependents.invalidate(invalidated);
  unsigned cost = 0;
  for (const std::shared_ptr<Dependent>& dependent : thawed.dependents.living()) {
    cost = std::max(cost, dependent->is_being_recorded ? weight_while_recording : 1);
  }
  if (thawed.rewrites != nullptr) {
    *thawed.rewrites += cost;
  }
  for (const Word begin : thawed.spans) {
    spans_.erase(begin);
    recent_at(begin) = {};
  }
  latest_ = {};
  watches_.erase(found);
  registry_.unsubscribe(owner, inbox_);
}

}  // namespace weft::tracer
