// The symbols that other shared objects may use. They have an archive of their own, because a link
// hides all that is in the others. Otherwise libstdc++ would bind to the run time's copies of its
// templates, and a library could never be unloaded.
#include "runtime/exports.hpp"

#include "jitcode/hooks.hpp"
#include "runtime/registries.hpp"
#include "weft/jit.h"

// The two variables are weak, which tells AddressSanitizer that a process may have several copies.
[[gnu::weak]] weft::ir::WatchFilter weft_watch_filter;

// It is data, so that the loader binds it at the same time as the filter. A release that changes
// the layout of either must rename both.
[[gnu::weak,
  gnu::visibility("default")]] decltype(&weft::runtime::own_registries) weft_detail_registries =
    &weft::runtime::own_registries;

weft::runtime::Registries& weft::runtime::registries_in_use() { return weft_detail_registries(); }

void(weft_forget_code)(const void* begin, std::size_t bytes) noexcept {
  weft::runtime::report_dead_code(begin, bytes);
}

void weft_thaw_untranslated(const void* owner) noexcept {
  const weft::ir::Word word = weft::ir::word_of(owner);
  if (weft_watch_filter.owners[weft::ir::WatchFilter::index(word)].load(
          std::memory_order_relaxed) != 0) {
    weft_report_write(word, "", 0);
  }
}

// A library's own calls must reach its own run time, even if another library was loaded first.
asm(".protected weft_detail_runtime");

const weft_detail_runtime_functions* weft_detail_runtime() noexcept {
  return &weft::runtime::c_functions;
}
