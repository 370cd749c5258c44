// A jump or a call by which tier 1's code goes to a link.
//
// At first it goes through the link, which is always right. Aimed straight at the link's code it is
// faster, most of all where the code outgrows the processor's branch predictor. Whoever aims it
// must do so again when the link changes, so a link keeps a list of them.
#pragma once

#include <boost/intrusive/list.hpp>

#include "baseline/chunk.hpp"
#include "ir/abi.hpp"
#include "target/tier1_writer.hpp"

namespace weft::baseline {

class Jump : public boost::intrusive::list_base_hook<
                 boost::intrusive::link_mode<boost::intrusive::auto_unlink>> {
 public:
  /// `through_link` is the code that `site` leads to at first.
  Jump(const Chunk& chunk, const std::byte* site, const std::byte* through_link, ir::Link& link)
      : chunk_(&chunk), site_(site), through_link_(through_link), link_(&link) {}

  [[nodiscard]] ir::Link& link() const { return *link_; }

  /// Makes it go straight to `code`, if it can. With null, it goes through the link.
  void aim(ir::Code code) const {
    const auto* target = reinterpret_cast<const std::byte*>(code);
    const bool is_straight =
        code != nullptr && !chunk_->is_sealed() && target::is_within_reach(site_, target);
    target::aim(site_, chunk_->writable(site_), is_straight ? target : through_link_);
  }

 private:
  const Chunk* chunk_;
  const std::byte* site_;
  const std::byte* through_link_;
  ir::Link* link_;
};

using Jumps = boost::intrusive::list<Jump, boost::intrusive::constant_time_size<false>>;

}  // namespace weft::baseline
