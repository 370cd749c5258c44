// Makes sense of a sample's native stack: whose code it was in, and on whose behalf.
#pragma once

#include <set>
#include <span>

#include "log.hpp"

namespace weft::inspect {

/// Stands for all the functions by which Weft enters, leaves and calls.
inline constexpr std::string_view run_time_name = "Weft's run time";

/// Whether the file is a header of Weft or of the system, which the author cannot change.
bool is_library(const Source& source);
/// Whether the function's name is one of Weft, of the translator or of the standard library.
bool is_library_name(std::string_view name);
bool is_authors(const Native& native);

bool is_allocating(std::string_view name);
bool is_freeing(std::string_view name);
/// Whether the function throws an exception, or unwinds the stack for one.
bool is_unwinding(const Native& native);

/// The functions that a sample was in, innermost first.
class NativeStack {
 public:
  NativeStack(const Log& log, const Cost& cost);

  [[nodiscard]] std::span<const Native* const> all() const { return all_; }
  /// Those that the innermost portal has called. Without a portal, that is all.
  [[nodiscard]] std::span<const Native* const> under_portal() const;
  [[nodiscard]] bool has_portal() const { return under_portal().size() < all_.size(); }
  /// For a sample of the blackhole: whether it is in a call of the interpreter's own code.
  [[nodiscard]] bool has_left_run_time() const;
  [[nodiscard]] bool allocates() const;
  [[nodiscard]] bool frees() const;
  [[nodiscard]] bool unwinds() const;

  /// Returns null if none of the functions is the author's.
  [[nodiscard]] const Native* innermost_of_author() const;
  /// The function to book the time to. Within a library, that is the one by which it was entered.
  [[nodiscard]] std::string name() const;

 private:
  std::vector<const Native*> all_;
};

/// Finds the outermost functions of a VM's own collector, marked or not. Such a function allocates
/// next to nothing, and calls some that have a collector's mark or names. It either spends most of
/// its time in those and in `free`, or lies in a file with them, apart from the interpreter.
class OwnCollectors {
 public:
  explicit OwnCollectors(const Log& log);
  /// Returns null for a sample outside of them.
  [[nodiscard]] const Native* of(const NativeStack& stack) const;

 private:
  std::set<const Native*> collectors_;
};

}  // namespace weft::inspect
