#include "heap/stack_pool.hpp"

#include <algorithm>
#include <bit>

#include "weft/heap.hpp"

namespace weft::heap {
namespace {

constexpr std::size_t most_in_slab = 256;
constexpr std::size_t most_warm = 64;

/// MADV_GUARD_INSTALL of Linux 6.13, which older headers lack.
constexpr int install_guard = 102;
/// Each takes two mappings, so this leaves three quarters of the usual limit to the rest.
constexpr std::size_t most_split_guards = 8192;

}  // namespace

StackPool::StackPool(std::size_t bytes)
    : bytes_((bytes + guard_bytes - 1) / guard_bytes * guard_bytes),
      stride_((2 * (guard_bytes + bytes_)) + detail::stack_slack_bytes) {}

std::byte* StackPool::take() {
  if (std::vector<std::byte*>& unused = warm_.empty() ? cold_ : warm_; !unused.empty()) {
    std::byte* const start = unused.back();
    unused.pop_back();
    return start;
  }
  if (uncut_.empty()) {
    add_slab();
  }
  std::byte* const start = uncut_.data();
  uncut_ = uncut_.subspan(stride_);
  protect(start);
  return start;
}

// Slabs double, so that a program with few stacks reserves little. Near a limit on address space,
// a smaller one may still fit.
void StackPool::add_slab() {
  for (std::size_t count = std::clamp<std::size_t>(capacity_, 1, most_in_slab);; count /= 2) {
    // Giving a stack back must not fail, so the lists get their room now.
    warm_.reserve(most_warm);
    cold_.reserve(std::bit_ceil(capacity_ + count));
    try {
      const support::Mapping& slab =
          slabs_.emplace_back(count * stride_, "cannot reserve a guest stack");
      slab.avoid_huge_pages();  // Or each stack might take 2 MB.
      uncut_ = {slab.begin(), count * stride_};
      capacity_ += count;
      return;
    } catch (const std::system_error& refusal) {
      if (count == 1) {
        throw OutOfMemory(std::string("out of memory: ") + refusal.what());
      }
    }
  }
}

// A stack that gets no guard still has its neighbour's slack below it, which is hardly ever used.
void StackPool::protect(std::byte* guard) {
  if (madvise(guard, guard_bytes, install_guard) != 0 && split_guards_ < most_split_guards) {
    ++split_guards_;
    mprotect(guard, guard_bytes, PROT_NONE);
  }
}

void StackPool::give_back(std::byte* start) noexcept {
  if (warm_.size() < most_warm) {
    warm_.push_back(start);
  } else {
    release(start);
  }
}

void StackPool::release(std::byte* start) noexcept {
  support::Mapping::release(start + guard_bytes, stride_ - guard_bytes);
  cold_.push_back(start);
}

void StackPool::trim() {
  for (std::byte* const start : warm_) {
    release(start);
  }
  warm_.clear();
}

}  // namespace weft::heap
