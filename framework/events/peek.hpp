// Reads memory that may have been unmapped, even in a signal handler.
#pragma once

#include <sys/uio.h>
#include <unistd.h>

#include <optional>

#include "ir/value.hpp"

namespace weft::events {

/// Returns up to eight bytes, zero-extended. The kernel makes the copy, which cannot fault.
inline std::optional<ir::Word> peek(ir::Word address, std::size_t bytes = sizeof(ir::Word)) {
  ir::Word word = 0;
  const iovec into{&word, bytes};
  const iovec from{ir::pointer_at<void>(address), bytes};
  const ssize_t copied = process_vm_readv(gettid(), &into, 1, &from, 1, 0);
  return copied == static_cast<ssize_t>(bytes) ? std::optional(word) : std::nullopt;
}

}  // namespace weft::events
