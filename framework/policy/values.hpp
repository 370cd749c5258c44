// Two summaries of the values that reach a promote. Neither allocates once it has been made, since
// a signal handler may jump out of the code that feeds it.
#pragma once

#include <algorithm>
#include <cstdint>
#include <vector>

namespace weft::policy {

/// Both tables are searched from end to end, so no tuning may make them larger than this.
inline constexpr std::uint32_t largest_value_table = 64;

/// Finds the frequent values with a table of fixed size, as Misra and Gries do.
class FrequentValues {
 public:
  FrequentValues() = default;
  explicit FrequentValues(std::size_t size) : table_(size) {}

  /// Returns a count of `value` that is never above the true one.
  std::uint32_t count(std::uint64_t value) {
    auto found = std::ranges::find(table_, value, &Entry::value);
    found = found != table_.end() ? found : std::ranges::find(table_, 0U, &Entry::count);
    if (found != table_.end()) {
      found->value = value;
      return ++found->count;
    }
    for (Entry& entry : table_) {
      --entry.count;
    }
    return 0;
  }

  [[nodiscard]] bool empty() const { return table_.empty(); }

 private:
  struct Entry {
    std::uint64_t value = 0;
    std::uint32_t count = 0;
  };

  std::vector<Entry> table_;
};

/// Tells whether no more than a few distinct values have turned up.
class DistinctValues {
 public:
  explicit DistinctValues(std::size_t few) : seen_(few + 1) {}

  void see(std::uint64_t value) {
    const auto end = seen_.begin() + count_;
    if (end != seen_.end() && std::find(seen_.begin(), end, value) == end) {
      seen_[count_++] = value;
    }
  }

  [[nodiscard]] bool are_few() const { return count_ != 0 && count_ < std::ssize(seen_); }
  void clear() { count_ = 0; }

 private:
  std::vector<std::uint64_t> seen_;
  std::ptrdiff_t count_ = 0;
};

}  // namespace weft::policy
