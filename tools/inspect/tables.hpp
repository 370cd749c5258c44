// The few things that all parts of a log in memory are made of.
#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <vector>

namespace weft::inspect {

/// Things of one kind are numbered from 1, and 0 stands for none.
using Id = std::uint32_t;

/// A map whose call operator returns an empty entry for a number that the log never defined.
template <class T>
struct Table : std::map<Id, T> {
  const T& operator()(Id id) const {
    static const T nothing{};
    const auto found = this->find(id);
    return found != this->end() ? found->second : nothing;
  }
};

/// What the guest's thread was doing when a sample was taken.
enum class Activity : std::uint8_t {
  Tier2,
  Tier1,
  Calls,
  Collector,
  Interpreter,
  Blackhole,
  Tracer,
  Compiler,
  Runtime,
  Log,
};

struct Source {
  std::string file;
  std::uint32_t line = 0;
};

}  // namespace weft::inspect
