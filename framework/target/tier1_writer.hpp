// The part of tier 1 that chooses registers and instructions. The portable parts are in baseline/:
// `Steps` prepares a trace for the writer, and `Compiler` installs the code that it has written.
#pragma once

#include <cstddef>
#include <memory>

namespace weft::backend {
struct Assembled;
struct Request;
}  // namespace weft::backend

namespace weft::target {

class Tier1Writer {
 public:
  Tier1Writer() = default;
  Tier1Writer(const Tier1Writer&) = delete;
  Tier1Writer& operator=(const Tier1Writer&) = delete;
  virtual ~Tier1Writer() = default;

  /// Writes a position-independent `ir::Code` for a trace of one block, whose guards have no
  /// deferred work. The bytes of the result stay valid until the next call.
  virtual backend::Assembled write(const backend::Request& request) = 0;
  /// Writes code that does what the row of an exit says. It has one jump, at its end.
  virtual backend::Assembled write_exit(const std::byte* row) = 0;
};

std::unique_ptr<Tier1Writer> new_tier1_writer();

bool is_within_reach(const std::byte* site, const std::byte* target);
/// Sets the target of the jump or call at `site`, which can be written at `writable_site`.
void aim(const std::byte* site, std::byte* writable_site, const std::byte* target);

}  // namespace weft::target
