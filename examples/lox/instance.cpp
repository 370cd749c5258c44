#include "instance.hpp"

namespace lox {

void extend_annex(Ref instance, const Update& update) {
  update.next->blueprint().expect_fields(update.next->field_count());

  const Ref old = weft::slot(instance, class_or_annex_slot);
  const std::size_t needed = update.field.slot;
  if (needed > first_annex_slot && needed < weft::slot_count(old)) {
    return;
  }
  const Ref annex = weft::allocate(AnnexKind, weft::Format::Fixed, 2 * (needed + 1));
  weft::initialize_slot(annex, 0, class_of(instance));
  for (std::size_t slot = first_annex_slot; slot < needed; ++slot) {
    weft::initialize_slot(annex, slot, weft::slot(old, slot));
  }
  weft::set_slot(instance, class_or_annex_slot, annex);
}

}  // namespace lox
