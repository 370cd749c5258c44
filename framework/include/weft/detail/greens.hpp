// A green key is a struct described with Hana. The run time knows it only as a row of words.
#pragma once

#include <boost/hana/accessors.hpp>
#include <boost/hana/concept/struct.hpp>
#include <boost/hana/define_struct.hpp>
#include <boost/hana/for_each.hpp>
#include <boost/hana/string.hpp>
#include <boost/hana/unpack.hpp>
#include <string>
#include <type_traits>

#include "weft/detail/markers.hpp"

namespace weft::detail {

template <class Greens>
struct MarkMergePoint {
  const weft_driver* driver;
  const Greens& greens;

  // Not a lambda: the marker must land in the author's function, so every step is inlined.
  template <std::size_t... Index>
  [[gnu::always_inline]] void operator()(std::index_sequence<Index...> /*fields*/) const noexcept {
    [[maybe_unused]] constexpr auto fields = boost::hana::accessors<Greens>();
    weft_jit_merge_point(
        driver, green_word(boost::hana::second(boost::hana::at_c<Index>(fields))(greens))...);
  }

  template <class Field>
  [[gnu::always_inline]] static Word green_word(const Field& field) noexcept {
    static_assert(Scalar<Field>, "a green must fit a register: use a pointer or an index");
    return to_word(field);
  }
};

template <class Greens>
[[gnu::always_inline]] inline void mark_merge_point(const weft_driver* driver,
                                                    const Greens& greens) noexcept {
  constexpr std::size_t count = decltype(boost::hana::length(boost::hana::accessors<Greens>()))();
  MarkMergePoint<Greens>{driver, greens}(std::make_index_sequence<count>());
}

template <class Greens>
Greens greens_from_words(const Word* words) {
  Greens greens{};
  boost::hana::for_each(boost::hana::accessors<Greens>(), [&](auto field) {
    auto& member = boost::hana::second(field)(greens);
    member = from_word<std::remove_reference_t<decltype(member)>>(*words++);
  });
  return greens;
}

/// "name=value" for each field: the location of a driver that has no printer of its own.
template <class Greens>
std::string describe_fields(const Greens& greens) {
  std::string text;
  boost::hana::for_each(boost::hana::accessors<Greens>(), [&](auto field) {
    const auto member = boost::hana::second(field)(greens);
    text.append(text.empty() ? "" : " ").append(boost::hana::first(field).c_str()).append("=");
    if constexpr (std::is_arithmetic_v<decltype(member)>) {
      text += std::to_string(member);
    } else {
      text += std::to_string(to_word(member));
    }
  });
  return text;
}

}  // namespace weft::detail
