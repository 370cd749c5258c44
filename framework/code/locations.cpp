#include "code/locations.hpp"

#include <fmt/format.h>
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
  location.image = &image;
  location.site = &site;
  location.greens.assign(greens, greens + site.greens.count);
  policy_.add_location(location.id, thresholds_.of(location.driver()));
  index_greens(location);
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
    for (std::size_t index = 0; by_green_ && index < location.greens.size(); ++index) {
      by_green_->erase({location.greens[index], id});
    }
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

void Locations::index_greens(const Location& location) {
  constexpr Word lowest_address = 4096;  // A smaller green is a number, and is shared by many.
  for (const Word green : location.greens) {
    if (by_green_ && green >= lowest_address) {
      by_green_->emplace(green, location.id);
    }
  }
}

std::vector<LocationId> Locations::find_within(Word begin, std::size_t bytes) {
  if (!by_green_) {
    by_green_.emplace();
    for (const Location* each : living()) {
      index_greens(*each);
    }
  }
  std::vector<LocationId> found;
  for (auto next = by_green_->lower_bound({begin, 0});
       next != by_green_->end() && next->first - begin < bytes; ++next) {
    found.push_back(next->second);
  }
  std::ranges::sort(found);  // So that no decision depends on the order of addresses.
  return found;
}

void Locations::renew(Location& location) {
  assert(!location.has_code());
  location.serial = ++last_serial_;
  policy_.forget_location(location.id);
}

}  // namespace weft::code
