// What generated code keeps in the parts: dictionaries, a list and instances. No key is a cell,
// since whether a key is found after a become depends on when the heap has collected.
#pragma once

#include <array>
#include <weft/backtrace.hpp>
#include <weft/dictionary.hpp>
#include <weft/instance.hpp>
#include <weft/list.hpp>

#include "cells.hpp"

namespace fuzz {

/// An integer, a float or a new string, of a few dozen in all.
inline Ref make_key(std::uint32_t choice) {
  const std::uint32_t number = choice / 3 % 13;
  if (choice % 3 == 2) {
    return weft::substring(weft::make_string("abcabcabcabcabcabc"), number % 4, number / 2);
  }
  return choice % 3 == 0 ? weft::box_integer(number) : weft::box_float(number * 0.5);
}

struct Parts {
  static constexpr std::size_t name_count = 5;
  static constexpr weft::ClassIndex instance_class = weft::first_language_class + 5;

  [[nodiscard]] Ref make_instance() const { return weft::make_instance(instance_class, tree); }

  [[nodiscard]] std::uint64_t read(Ref object, std::size_t name) const {
    const weft::Property property = reads.at(name).find(object);
    return summary(property.is_in(object) ? property.get(object) : property.method());
  }

  /// The oldest entry is dropped from a long list, so that it stays small.
  void append(Ref value) const {
    weft::list_append(list.get(), value);
    if (weft::list_size(list.get()) > 20) {
      weft::list_remove(list.get(), 0);
    }
  }

  [[nodiscard]] std::uint64_t digest() const {
    std::uint64_t sum = 0;
    for (const Ref table : {variable_table.get(), constant_table.get()}) {
      for (std::size_t at = 0; (at = weft::dictionary_next(table, at)) != weft::no_entry; ++at) {
        sum = (sum * 31) + summary(weft::dictionary_value(table, at));
      }
    }
    for (std::size_t i = 0; i < weft::list_size(list.get()); ++i) {
      sum = (sum * 31) + summary(weft::list_at(list.get(), i));
    }
    for (std::size_t name = 0; name < name_count; ++name) {
      sum = (sum * 31) + read(instance.get(), name);
    }
    return sum;
  }

  weft::NameTable names;
  weft::ShapeTree base;
  weft::ShapeTree tree{2, &base};
  template <class Site>
  std::array<Site, name_count> make_sites() {
    return {Site(names.intern("a")), Site(names.intern("b")), Site(names.intern("c")),
            Site(names.intern("d")), Site(names.intern("e"))};
  }
  std::array<weft::ReadSite, name_count> reads = make_sites<weft::ReadSite>();
  std::array<weft::WriteSite, name_count> writes = make_sites<weft::WriteSite>();
  weft::Root instance{make_instance()};
  weft::Root list{weft::make_list()};
  weft::Root variable_table{weft::make_dictionary()};
  weft::QuasiImmutableRoot constant_table{weft::make_dictionary()};
  weft::QuasiImmutableRoot constant_key{weft::make_string("abc")};
};

// ---- Backtraces ----
// An activation has cells in its first slots, and then a number.

inline constexpr std::array<std::uint8_t, 3> call_positions = {1, 2, 3};

inline std::uint64_t backtrace_summary() {
  std::uint64_t sum = 0;
  for (const weft::Caller& caller : weft::Backtrace()) {
    sum = (sum * 31) + *caller.position<std::uint8_t>();
    sum = (sum * 31) + summary(caller.get(0));
    sum = (sum * 31) + summary(caller.get(Cells::count));
  }
  return sum;
}

inline void change_callers(std::int64_t number) {
  for (const weft::Caller& caller : weft::Backtrace()) {
    caller.set(Cells::count, integer(number));
  }
}

}  // namespace fuzz
