#include "jitcode/program.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace weft::jitcode {

Program::Program(const Image& image) {
  for (const Function& function : image.functions) {
    // An address does not say which of two functions is meant, and their hints may differ.
    const auto [known, is_new] = functions_.emplace(image.constant(function.address), &function);
    known->second = is_new ? &function : nullptr;
  }
  by_constant_.resize(image.constants.size);
  for (const Function& function : image.functions) {
    by_constant_[~function.address] = function_at(image.constant(function.address));
  }
  for (const ReadOnly& global : image.read_only) {
    const ir::Word begin = image.constant(global.address);
    read_only_.push_back({begin, begin + global.size});
  }
  std::ranges::sort(read_only_, {}, &Span::begin);
}

const Function* Program::function_at(ir::Word address) const {
  const auto found = functions_.find(address);
  return found != functions_.end() ? found->second : nullptr;
}

bool Program::is_read_only(ir::Word address, std::size_t size) const {
  const auto after = std::ranges::upper_bound(read_only_, address, {}, &Span::begin);
  return after != read_only_.begin() && address + size <= std::prev(after)->end;
}

std::string source_text(const Image& image, std::uint32_t source) {
  const SourceLine& origin = image.sources[source];
  return origin.line == 0 ? "" : fmt::format("{}:{}", image.string(origin.file), origin.line);
}

}  // namespace weft::jitcode
