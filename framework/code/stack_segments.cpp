#include "code/stack_segments.hpp"

#include <sys/uio.h>
#include <unistd.h>

#include <algorithm>
#include <optional>
#include <span>
#include <unordered_map>
#include <vector>

#include "support/guest_state.hpp"

namespace weft::code {
namespace {

enum class Reading : std::uint8_t { Done, Unmapped, Forbidden };

/// A dead fiber's stack may be gone, so the kernel makes the copy, which cannot fault.
Reading read_stack(ir::Word address, std::span<ir::Word> words) {
  const iovec into{words.data(), words.size_bytes()};
  const iovec from{ir::pointer_at<void>(address), words.size_bytes()};
  const ssize_t copied = process_vm_readv(gettid(), &into, 1, &from, 1, 0);
  if (copied < 0 && errno != EFAULT) {
    return Reading::Forbidden;
  }
  return copied == static_cast<ssize_t>(words.size_bytes()) ? Reading::Done : Reading::Unmapped;
}

}  // namespace

void StackSegments::release_dead() {
  // A loop of longjmps drops its segments at one address, which is worth only one system call.
  std::unordered_map<ir::Word, std::optional<ir::Word>> tops;
  for (Segment& segment : segments_) {
    if (segment.top == nullptr) {
      continue;
    }
    const auto [top, is_new] = tops.try_emplace(reinterpret_cast<ir::Word>(segment.top));
    if (ir::Word word = 0; is_new && read_stack(top->first, {&word, 1}) != Reading::Forbidden) {
      top->second = word;
    }
    if (top->second && *top->second != ir::word_of(&segment)) {
      release(segment);
    }
  }
}

void StackSegments::replenish() {
  const support::SavedGuestState guest_state;
  if (segments_.size() >= next_search_at_) {
    release_dead();
    // The next search waits until it has been paid for by as many openings as it found alive.
    const std::size_t alive =
        std::ranges::count_if(segments_, [](const Segment& each) { return each.top != nullptr; });
    next_search_at_ = std::max(next_search_at_, 2 * alive);
  }
  if (free_ == nullptr) {
    release(segments_.emplace_back());
  }
}

bool StackSegments::for_each_word(const std::function<void(ir::Word)>& visit) {
  constexpr ir::Word most_bytes_at_once = 65536;
  release_dead();
  std::vector<ir::Word> words;
  for (const Segment& segment : segments_) {
    if (segment.top == nullptr || segment.bottom == nullptr) {
      continue;
    }
    visit(ir::word_of(segment.innermost_unit));
    const ir::Word bottom = ir::word_of(segment.bottom);
    for (auto end = reinterpret_cast<ir::Word>(segment.top); end > bottom;) {
      words.assign(std::min(end - bottom, most_bytes_at_once) / sizeof(ir::Word), 0);
      end -= words.size() * sizeof(ir::Word);
      if (read_stack(end, words) == Reading::Forbidden) {
        return false;
      }
      std::ranges::for_each(words, std::cref(visit));
    }
  }
  return true;
}

}  // namespace weft::code
