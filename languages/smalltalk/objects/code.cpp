#include "objects/code.hpp"

#include "objects/class.hpp"

namespace st {

Ref absent_in_som(Vm& /*vm*/, Arguments /*arguments*/) {
  throw std::invalid_argument("SOM has no such method");
}

Ref Code::keeper_or_nil() const {
  const std::optional<weft::QuasiImmutableRoot>& root = method().keeper_object;
  return root ? root->get() : nil();
}

std::string Code::name() const {
  if (!title.empty()) {
    return title;
  }
  return selector != nullptr ? holder->name + ">>" + selector->name : "top level";
}

std::string Code::describe(std::size_t pc) const {
  return (is_block ? "[] in " : "") + name() + " (" + source->name() + ':' +
         std::to_string(lines[pc]) + ')';
}

}  // namespace st
