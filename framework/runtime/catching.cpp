#include "weft/detail/catching.hpp"

#include <cxxabi.h>

#include <algorithm>
#include <cstdint>
#include <span>

namespace weft::runtime {
namespace {

bool has_virtual_base(const abi::__class_type_info& type) {
  if (const auto* single = dynamic_cast<const abi::__si_class_type_info*>(&type)) {
    return has_virtual_base(*single->__base_type);
  }
  const auto* several = dynamic_cast<const abi::__vmi_class_type_info*>(&type);
  return several != nullptr &&
         std::ranges::any_of(std::span(several->__base_info, several->__base_count),
                             [](const abi::__base_class_type_info& base) {
                               return base.__is_virtual_p() || has_virtual_base(*base.__base_type);
                             });
}

}  // namespace
}  // namespace weft::runtime

std::ptrdiff_t weft_catch_offset(const std::type_info* thrown,
                                 const std::type_info* handler) noexcept {
  using namespace weft::detail;
  if (*thrown == *handler && !thrown->__is_pointer_p()) {
    return 0;
  }
  const auto* thrown_class = dynamic_cast<const abi::__class_type_info*>(thrown);
  const bool wants_class = dynamic_cast<const abi::__class_type_info*>(handler) != nullptr;
  if ((thrown_class != nullptr) != wants_class) {
    return CatchesNot;
  }
  if (thrown_class == nullptr || weft::runtime::has_virtual_base(*thrown_class)) {
    return CatchesPerhaps;
  }
  // Without a virtual base the library only adds to the address, so any will do but null.
  constexpr std::uintptr_t start = alignof(std::max_align_t);
  void* part = reinterpret_cast<void*>(start);
  return handler->__do_catch(thrown, &part, 1)
             ? static_cast<std::ptrdiff_t>(reinterpret_cast<std::uintptr_t>(part) - start)
             : CatchesNot;
}
