// Finds things in an image by their addresses.
#pragma once

#include <string>
#include <unordered_map>
#include <vector>

#include "jitcode/format.hpp"

namespace weft::jitcode {

class Program {
 public:
  explicit Program(const Image& image);

  /// Null for a function that the translator never saw, or that shares its address with another.
  [[nodiscard]] const Function* function_at(ir::Word address) const;
  /// Likewise, and faster, for an address that is one of the image's constants.
  [[nodiscard]] const Function* function_of(Operand constant) const {
    return by_constant_[~constant];
  }
  [[nodiscard]] bool is_read_only(ir::Word address, std::size_t size) const;

 private:
  struct Span {
    ir::Word begin;
    ir::Word end;
  };

  std::unordered_map<ir::Word, const Function*> functions_;
  std::vector<const Function*> by_constant_;
  std::vector<Span> read_only_;  // Sorted.
};

/// "file:line", or "" if it is not known.
std::string source_text(const Image& image, std::uint32_t source);

}  // namespace weft::jitcode
