#include "code/jump_cache.hpp"

#include <algorithm>

#include "code/locations.hpp"
#include "support/messages.hpp"

namespace weft::code {

JumpCache::JumpCache(Locations& locations, const jitcode::Image& image, const jitcode::Site& site)
    : locations_(locations), image_(image), site_(site), words_(row_words() << index_bits) {
  clear();
}

/// Greens that are all zero lead to the first row. So that one gets others, which lead elsewhere.
void JumpCache::clear() {
  static_assert(multiplier >> (64 - index_bits) != 0);
  std::ranges::fill(words_, 0);
  words_.front() = 1;
}

void* JumpCache::fill(ir::Word cache, ir::Word* values) {
  if (values[0] != 0) {
    const JumpCache& self = *ir::pointer_at<JumpCache>(cache);
    const ir::Word* const greens = values + 2;
    ir::Link* const link = support::exiting_if_out_of_memory(
        [&] { return &self.locations_.at(self.image_, self.site_, greens); });
    *std::copy_n(greens, self.site_.greens.count, ir::pointer_at<ir::Word>(values[1])) =
        ir::word_of(link);
  }
  return nullptr;
}

}  // namespace weft::code
