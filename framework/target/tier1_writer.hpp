// The part of tier 1 that chooses registers and instructions. The portable parts are in baseline/:
// `Steps` prepares a trace for the writer, and `Compiler` installs the code that it has written.
#pragma once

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
};

std::unique_ptr<Tier1Writer> new_tier1_writer();

}  // namespace weft::target
