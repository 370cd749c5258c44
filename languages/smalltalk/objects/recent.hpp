// A direct-mapped cache, for a key that has too many values to be promoted. In a trace a hit is
// three loads and one guard, where an elidable function would be a call and a search.
#pragma once

#include <cstdint>
#include <memory>
#include <weft/jit.hpp>

namespace st {

/// Keys should differ in their low bits.
template <class T>
class Recent {
 public:
  Recent() = default;
  Recent(const Recent& /*other*/) {}  // A cache need not keep anything.
  Recent& operator=(const Recent&) = delete;
  ~Recent() = default;

  /// Null if it has nothing for the key.
  [[nodiscard, gnu::always_inline]] const T* find(std::uint64_t key) const {
    const Entry& entry = entries_[key & mask_];
    return entry.key == key ? entry.value : nullptr;
  }

  /// It grows whenever two keys meet, up to a limit.
  WEFT_DONT_LOOK_INSIDE void put(std::uint64_t key, const T* value) {
    constexpr std::uint64_t most_entries = 1024;
    if (!owned_ || (entries_[key & mask_].value != nullptr && mask_ + 1 < most_entries)) {
      const std::uint64_t size = 4 * (mask_ + 1);
      // NOLINTNEXTLINE(modernize-avoid-c-arrays): every symbol has one, and most stay empty.
      auto larger = std::make_unique<Entry[]>(size);
      for (std::uint64_t index = 0; index <= mask_; ++index) {
        if (const Entry& each = entries_[index]; each.value != nullptr) {
          larger[each.key & (size - 1)] = each;
        }
      }
      owned_ = std::move(larger);
      entries_ = owned_.get();
      mask_ = size - 1;
    }
    owned_[key & mask_] = {key, value};
  }

  void clear() {
    entries_ = &nothing;
    mask_ = 0;
    owned_.reset();
  }

 private:
  struct Entry {
    std::uint64_t key;
    const T* value;
  };
  static constexpr Entry nothing{};

  const Entry* entries_ = &nothing;
  std::uint64_t mask_ = 0;
  std::unique_ptr<Entry[]> owned_;  // NOLINT(modernize-avoid-c-arrays)
};

}  // namespace st
