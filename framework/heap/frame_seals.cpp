#include "heap/frame_seals.hpp"

#include <sys/mman.h>

#include "heap/guard_faults.hpp"

namespace weft::heap {

FrameSeals::FrameSeals(Registry& registry, Ref* frames)
    : registry_(registry),
      frames_(frames),
      zone_(reinterpret_cast<Ref*>(
          align_up(reinterpret_cast<Word*>(frames), chunk_slots * sizeof(Ref)))) {}

// The chunk next to the top is about to be written, and is left out.
std::size_t FrameSeals::count_chunks(const Ref* top) {
  const std::size_t whole = top > zone_ ? static_cast<std::size_t>(top - zone_) / chunk_slots : 0;
  if (!registry_.may_seal || whole < least_chunks) {
    break_all();
    index_.clear();
    return 0;
  }
  chunks_.resize(std::max(chunks_.size(), whole));
  // Entries of chunks that have changed since are harmless, but must not pile up.
  if (index_.size() > 2 * chunks_.size() * chunk_slots) {
    index_.clear();
    for (Chunk& chunk : chunks_) {
      chunk.is_indexed = false;
    }
  }
  open(whole - 1);
  return whole - 1;
}

void FrameSeals::open(std::size_t number) noexcept {
  if (!chunks_[number].is_sealed) {
    return;
  }
  const std::span<Ref> slots = slots_of(number);
  if (mprotect(slots.data(), slots.size_bytes(), PROT_READ | PROT_WRITE) == 0) {
    chunks_[number] = {};
  } else {
    break_all();  // That splits no mapping, so the system cannot refuse it.
  }
}

bool FrameSeals::wear(std::size_t number, std::uint8_t amount) {
  Chunk& chunk = chunks_[number];
  chunk.wear += amount;
  if (chunk.wear < wear_to_seal) {
    return false;
  }
  chunk.wear = 0;
  const std::span<Ref> slots = slots_of(number);
  if (!is_registered_ && registry_.members.size() < most_stacks) {
    registry_.members.push_back(this);
    is_registered_ = true;
  }
  if (!chunk.is_sealed && is_registered_ && catch_faults() &&
      mprotect(slots.data(), slots.size_bytes(), PROT_READ) == 0) {
    chunk.is_sealed = true;
    chunk.holds_young = std::ranges::any_of(slots, detail::is_young);
  }
  return chunk.is_sealed;
}

void FrameSeals::add_to_index(std::size_t number) {
  for (const Ref variable : slots_of(number)) {
    if (variable.is_object()) {
      index_.emplace(variable.bits(), number);
    }
  }
  chunks_[number].is_indexed = true;
}

std::size_t FrameSeals::follow_for_become(Ref* top, std::span<const Word> forwarders) {
  const std::size_t count = count_chunks(top);
  if (count == 0) {
    follow_all({frames_, top});
    return top - frames_;
  }
  for (const Word forwarder : forwarders) {
    auto entry = index_.lower_bound({forwarder, 0});
    for (; entry != index_.end() && entry->first == forwarder; entry = index_.erase(entry)) {
      open(entry->second);
    }
  }
  const std::span rest(zone_ + (count * chunk_slots), top);
  follow_all({frames_, zone_});
  follow_all(rest);
  std::size_t read = (zone_ - frames_) + rest.size();
  for (std::size_t number = 0; number < count; ++number) {
    if (chunks_[number].is_indexed) {
      continue;
    }
    if (std::ranges::any_of(slots_of(number), is_forwarder)) {
      open(number);
      follow_all(slots_of(number));
      chunks_[number].wear = 0;
    } else if (wear(number, 1)) {
      add_to_index(number);
    }
    read += chunk_slots;
  }
  return read;
}

void FrameSeals::break_all() noexcept {
  if (std::exchange(is_registered_, false)) {
    mprotect(zone_, chunks_.size() * chunk_slots * sizeof(Ref), PROT_READ | PROT_WRITE);
    std::ranges::fill(chunks_, Chunk{});
    std::erase(registry_.members, this);
  }
}

bool FrameSeals::Registry::break_at(const void* address) const noexcept {
  for (FrameSeals* const seals : members) {
    const std::size_t number =
        (reinterpret_cast<Word>(address) - reinterpret_cast<Word>(seals->zone_)) /
        (chunk_slots * sizeof(Ref));
    if (number < seals->chunks_.size() && seals->chunks_[number].is_sealed) {
      seals->open(number);
      return true;
    }
  }
  return false;
}

void FrameSeals::Registry::break_all() const noexcept {
  while (!members.empty()) {
    members.back()->break_all();
  }
}

}  // namespace weft::heap
