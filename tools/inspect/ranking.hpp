#pragma once

#include <functional>
#include <map>
#include <vector>

namespace weft::inspect {

/// Equal entries keep their order. (std::stable_sort warns with clang 19 and libstdc++ 12.)
template <class T, class Size>
void sort_largest_first(std::vector<T>& all, Size size) {
  std::multimap<std::decay_t<std::invoke_result_t<Size, const T&>>, T, std::greater<>> sorted;
  for (T& each : all) {
    const auto key = std::invoke(size, each);
    sorted.emplace(key, std::move(each));
  }
  all.clear();
  for (auto& [key, each] : sorted) {
    all.push_back(std::move(each));
  }
}

}  // namespace weft::inspect
