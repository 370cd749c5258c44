// Finds the caller of a native function, by the call frame information of its ELF file.
//
// The unwinders of libgcc and libunwind take locks, and libgcc's follows whatever the stack holds.
// A sample may interrupt anything, even a throw or a switch of fibers, and a log must never crash
// its program. So this one works on its own copy of the tables, and reads the stack by `peek`. It
// knows just the rules that compilers write for ordinary functions, and gives up at any other.
#pragma once

#include <optional>
#include <string>

#include "target/signal_context.hpp"

namespace weft::events {

class UnwindTable {
 public:
  /// A copy of a section, and the address at which the original is loaded.
  struct Section {
    std::uintptr_t address = 0;
    std::string bytes;
  };

  UnwindTable() = default;
  /// Takes `.eh_frame_hdr` and `.eh_frame`.
  UnwindTable(Section index, Section entries)
      : index_(std::move(index)), entries_(std::move(entries)) {}

  /// The caller's `program_counter` lies within its call, and not behind it. A signal handler may
  /// call this.
  [[nodiscard]] std::optional<target::NativeFrame> caller_of(target::NativeFrame frame) const;

 private:
  /// Returns the start of the last function at or before the address, and the offset of its entry.
  [[nodiscard]] std::optional<std::pair<std::uintptr_t, std::size_t>> entry_before(
      std::uintptr_t address) const;

  Section index_;
  Section entries_;
};

}  // namespace weft::events
