// What changed between two runs. Trees are matched by their driver and guest position, since the
// numbers of traces differ from run to run; findings by their title and file, since lines move.
#pragma once

#include "findings.hpp"
#include "summary.hpp"

namespace weft::inspect {

/// A tree or a finding in both runs. If only one run has it, the other side is empty.
template <class T>
struct Change {
  std::optional<T> before;
  std::optional<T> after;

  [[nodiscard]] const T& either() const { return after ? *after : *before; }
  [[nodiscard]] double seconds() const {
    return (after ? after->seconds : 0) - (before ? before->seconds : 0);
  }
};

/// Each list has the largest change in time first.
struct Difference {
  Summary before;
  Summary after;
  std::vector<Change<Tree>> trees;
  std::vector<Change<Finding>> findings;
};

Difference compare(const Log& before, const Log& after);
void print_difference(const Difference& difference, std::size_t top, const Terminal& out);

}  // namespace weft::inspect
