// Makes an `ir::Primitive` of each function that has a role: unfolds its jitcode into a tree, and
// asks each test about a sample of each box, and about each singleton.
#pragma once

#include <unordered_map>

#include "ir/primitive.hpp"
#include "jitcode/program.hpp"

namespace weft::recorder {

/// Belongs to one thread, since the bodies hold the addresses of its thread-local variables.
class Primitives {
 public:
  Primitives(const jitcode::Image& image, const jitcode::Program& program)
      : image_(image), program_(program) {}

  /// For a function with a role.
  const ir::Primitive& of(const jitcode::Function& function);

 private:
  class Unfolder;

  void describe_all();
  void relate(ir::Primitive& box, std::uint32_t pair);
  void relate_singleton(const ir::Primitive& singleton);

  const jitcode::Image& image_;
  const jitcode::Program& program_;
  std::unordered_map<const jitcode::Function*, ir::Primitive> all_;
};

}  // namespace weft::recorder
