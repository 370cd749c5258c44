#include "tracer/anchors.hpp"

#include "support/signals.hpp"

namespace weft::tracer {

using ir::Word;

constexpr std::size_t most_anchors = 500'000;

// Every entry into compiled code and every exit looks up an anchor, hence a table made for it.
Anchor*& Anchors::bucket(const jitcode::Site& site, std::span<const Word> greens) {
  Word hash = ir::word_of(&site);
  for (const Word green : greens) {
    hash = (hash ^ green ^ (hash >> 29)) * 0x9e3779b97f4a7c15;
  }
  const auto matches = [&](const Anchor& anchor) {
    bool same = anchor.site == &site;
    for (std::size_t index = 0; same && index < greens.size(); ++index) {
      same = anchor.greens[index] == greens[index];
    }
    return same;
  };
  for (hash >>= 32;; ++hash) {
    Anchor*& candidate = buckets_[hash & (buckets_.size() - 1)];
    if (candidate == nullptr || matches(*candidate)) {
      return candidate;
    }
  }
}

Anchor& Anchors::at(const jitcode::Image& image, const jitcode::Site& site, const Word* greens) {
  Anchor*& found = bucket(site, {greens, site.greens.count});
  return found != nullptr ? *found : add(found, image, site, greens);
}

[[gnu::noinline]] Anchor& Anchors::add(Anchor*& found, const jitcode::Image& image,
                                       const jitcode::Site& site, const Word* greens) {
  const auto signals = support::BlockedSignals::interruptions();
  Anchor& anchor = anchors_.emplace_back();
  anchor.tag = TaggedLink::Tag::Anchor;
  anchor.id = anchors_.size();
  anchor.image = &image;
  anchor.site = &site;
  anchor.greens.assign(greens, greens + site.greens.count);
  found = &anchor;
  is_full_ = anchors_.size() >= most_anchors;
  if (2 * anchors_.size() > buckets_.size()) {
    buckets_.assign(4 * buckets_.size(), nullptr);
    for (Anchor& each : anchors_) {
      bucket(*each.site, {each.greens.data(), each.greens.size()}) = &each;
    }
  }
  return anchor;
}

}  // namespace weft::tracer
