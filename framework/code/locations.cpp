#include "code/locations.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include "support/jit_section.hpp"

namespace weft::code {

using ir::Word;

std::string Location::describe() const {
  if (driver().location == nullptr) {
    return fmt::format("{:#x}", fmt::join(greens, " "));
  }
  std::string text(100, '\0');
  const auto print = [&] {
    const int length = driver().location(&driver(), greens.data(), text.data(), text.size());
    return static_cast<std::size_t>(std::max(length, 0));
  };
  const std::size_t length = print();
  if (length >= text.size()) {
    text.resize(length + 1);
    print();
  }
  text.resize(length);
  return text;
}

// Every entry into compiled code and every exit looks up a location, hence a table made for it.
Location*& Locations::bucket(const jitcode::Site& site, std::span<const Word> greens) {
  Word hash = ir::word_of(&site);
  for (const Word green : greens) {
    hash = (hash ^ green ^ (hash >> 29)) * 0x9e3779b97f4a7c15;
  }
  const auto matches = [&](const Location& location) {
    bool same = location.site == &site;
    for (std::size_t index = 0; same && index < greens.size(); ++index) {
      same = location.greens[index] == greens[index];
    }
    return same;
  };
  for (hash >>= 32;; ++hash) {
    Location*& candidate = buckets_[hash & (buckets_.size() - 1)];
    if (candidate == nullptr || matches(*candidate)) {
      return candidate;
    }
  }
}

Location& Locations::at(const jitcode::Image& image, const jitcode::Site& site,
                        const Word* greens) {
  Location* const found = bucket(site, {greens, site.greens.count});
  return found != nullptr ? *found : add(image, site, greens);
}

[[gnu::noinline]] Location& Locations::add(const jitcode::Image& image, const jitcode::Site& site,
                                           const Word* greens) {
  const support::JitSection section;
  if (dropped_.empty()) {
    all_.emplace_back();
    dropped_.push_back(all_.size());
  }
  Location& location = all_[dropped_.back() - 1];
  location.id = dropped_.back();
  dropped_.pop_back();
  location.serial = ++last_serial_;
  location.ticks = 0;
  location.image = &image;
  location.site = &site;
  location.greens.assign(greens, greens + site.greens.count);
  policy_.add_location(location.id, thresholds_.of(location.driver()));
  index_.add({greens, site.greens.count}, location.id, dead_);
  bucket(site, {greens, site.greens.count}) = &location;
  if (2 * (all_.size() - dropped_.size()) > buckets_.size()) {
    fill_buckets();
  }
  return location;
}

void Locations::fill_buckets() {
  buckets_.assign(std::bit_ceil(4 * (16 + all_.size() - dropped_.size())), nullptr);
  for (Location& each : all_) {
    if (each.site != nullptr) {
      bucket(*each.site, {each.greens.data(), each.greens.size()}) = &each;
    }
  }
}

std::vector<const Location*> Locations::living() const {
  std::vector<const Location*> living;
  for (const Location& each : all_) {
    if (each.site != nullptr) {
      living.push_back(&each);
    }
  }
  return living;
}

void Locations::drop(std::span<const LocationId> idle) {
  const std::size_t dropped_before = dropped_.size();
  for (const LocationId id : idle) {
    Location& location = (*this)[id];
    if (location.references != 0) {
      continue;
    }
    assert(!location.has_code());
    remove_from_index(location);
    location.site = nullptr;
    dropped_.push_back(id);
    policy_.remove_location(id);
  }
  if (dropped_.size() != dropped_before) {
    fill_buckets();
    for (auto& [site, cache] : jump_caches_) {
      cache.clear();
    }
  }
}

void Locations::remove_from_index(const Location& location) {
  index_.remove({location.greens.data(), location.greens.size()}, location.id, dead_);
}

Locations::~Locations() {
  const support::JitSection section;
  for (const Location& each : all_) {
    if (each.site != nullptr) {
      remove_from_index(each);
    }
  }
}

void Locations::renew(Location& location) {
  assert(!location.has_code());
  location.serial = ++last_serial_;
  location.ticks = 0;
  policy_.forget_location(location.id);
}

}  // namespace weft::code
