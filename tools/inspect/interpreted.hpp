// Why the interpreter ran guest code: for each of its samples, the reason that there was no code.
#pragma once

#include <set>

#include "log.hpp"

namespace weft::inspect {

enum class NoCode : std::uint8_t {
  Off,
  Uncounted,
  Aborted,
  Discarded,
  HeldBack,
  BelowThreshold,
  Cold,
  Waiting,
  CutOff,
  InCall,
  AroundCode,
  OutsideGuest,
};

struct NoCodeName {
  std::string_view key;
  std::string_view label;
};

const NoCodeName& name_of(NoCode reason);

class Interpreted {
 public:
  explicit Interpreted(const Log& log);

  // These take a sample of the interpreter.
  [[nodiscard]] NoCode reason(const Cost& cost) const;
  /// The position at which its guest function is entered, as far as the log knows. Returns "" if
  /// the sample names no location.
  [[nodiscard]] const std::string& function(const Cost& cost) const;

 private:
  const Log& log_;
  std::set<Id> traced_;
  std::set<Id> aborted_;
  Table<std::size_t> discards_;
  std::map<std::string_view, const std::string*> entries_;  // By the positions in their functions.
};

}  // namespace weft::inspect
