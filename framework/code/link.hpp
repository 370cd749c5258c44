// A link that says what it stands for, so that the run time can take over when it has no code.
#pragma once

#include "ir/abi.hpp"
#include "support/downcast.hpp"

namespace weft::code {

enum class LinkTag : std::uint8_t { Location, Exit, Detour, Checkpoint, Fallback, Raise, Stopped };

struct TaggedLink : ir::Link {
  explicit TaggedLink(LinkTag its_tag) : tag(its_tag) {}

  [[nodiscard]] bool has_code() const { return code != ir::Link().code; }
  void lead_to(ir::Link target) { ir::Link::operator=(target); }

  LinkTag tag;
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
