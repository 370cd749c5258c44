// A link that says what it stands for, so that the run time can take over when it has no code.
#pragma once

#include <utility>

#include "baseline/jump.hpp"
#include "ir/abi.hpp"
#include "support/downcast.hpp"

namespace weft::code {

enum class LinkTag : std::uint8_t {
  Location,
  Exit,
  Detour,
  CalleeExit,
  Checkpoint,
  Fallback,
  Raise,
  Stopped
};

struct TaggedLink : ir::Link {
  explicit TaggedLink(LinkTag its_tag) : tag(its_tag) {}

  [[nodiscard]] bool has_code() const { return code != ir::Link().code; }
  /// With `lasts`, tier 1's jumps go straight there. That is not for code that will often be set
  /// aside, since aiming them takes long.
  void lead_to(ir::Link target, bool lasts = false) {
    ir::Link::operator=(target);
    if (std::exchange(lasts_, lasts) || lasts) {
      for (const baseline::Jump& jump : jumps_) {
        jump.aim(lasts ? code : nullptr);
      }
    }
  }
  /// Keeps the jump aimed, for as long as both exist.
  void adopt(baseline::Jump& jump) {
    jumps_.push_back(jump);
    jump.aim(lasts_ ? code : nullptr);
  }

  LinkTag tag;

 private:
  bool lasts_ = false;
  baseline::Jumps jumps_;
};

/// The base of each kind of link, which lets `support::downcast` check it.
template <LinkTag Tag>
struct LinkOf : TaggedLink {
  LinkOf() : TaggedLink(Tag) {}

  static bool is_class_of(const TaggedLink& link) { return link.tag == Tag; }
};

/// The IR knows only plain links, but every one that the run time gives it has a tag.
inline TaggedLink& tagged(ir::Link& link) {
  auto& with_tag = static_cast<TaggedLink&>(link);
  assert(with_tag.tag <= LinkTag::Stopped);
  return with_tag;
}

/// The link that an operation's `address` names.
template <class Kind>
Kind& link_at(ir::Word address) {
  return support::downcast<Kind>(tagged(*ir::pointer_at<ir::Link>(address)));
}

}  // namespace weft::code
