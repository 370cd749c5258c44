#include "natives.hpp"

#include <algorithm>
#include <cctype>

namespace weft::inspect {
namespace {

bool holds_any(std::string_view text, std::initializer_list<std::string_view> parts) {
  return std::ranges::any_of(parts, [&](auto part) { return text.find(part) != text.npos; });
}

bool starts_with_any(std::string_view text, std::initializer_list<std::string_view> starts) {
  return std::ranges::any_of(starts, [&](auto start) { return text.starts_with(start); });
}

bool has_collectors_name(const Native& native) {
  std::string name = native.name;
  std::ranges::transform(name, name.begin(), [](unsigned char each) { return std::tolower(each); });
  return holds_any(name, {"collect", "sweep", "scaveng", "garbage", "gc_", "_gc"}) ||
         (holds_any(name, {"mark"}) && !holds_any(name, {"benchmark"}));
}

bool is_system_module(std::string_view module) {
  return starts_with_any(module,
                         {"libc.", "libm.", "libstdc++.", "libgcc_s.", "ld-", "linux-vdso"});
}

/// Whether the function may call the interpreter's code, or a library's on its behalf.
bool makes_residual_calls(const Native& native) {
  return starts_with_any(native.name, {"weft.", "weft::blackhole::"});
}

/// Whether the run time has called the innermost function for its own work, such as discarding
/// code.
bool serves_run_time(std::span<const Native* const> stack) {
  for (const Native* each : stack) {
    if (each->source.line != 0 || is_authors(*each) || makes_residual_calls(*each)) {
      return false;
    }
    if (starts_with_any(each->name, {"weft_", "weft::runtime::"})) {
      return true;
    }
  }
  return false;
}

}  // namespace

bool is_library(const Source& source) {
  return holds_any(source.file, {"/usr/include/", "/include/c++/", "/include/weft/"});
}

bool is_library_name(std::string_view name) {
  // The bundled languages lie in namespaces within `weft`, so a source counts for more than this.
  return starts_with_any(name, {"weft::", "weft_", "weft.", "std::", "__", "_Unwind",
                                "boost::", "operator new", "operator delete"});
}

bool is_authors(const Native& native) {
  if (native.source.line != 0) {
    return !is_library(native.source);
  }
  return !native.name.empty() && !is_library_name(native.name) && !is_system_module(native.module);
}

bool is_allocating(std::string_view name) {
  return name == "malloc" || name == "calloc" || name == "realloc" || name == "aligned_alloc" ||
         name == "posix_memalign" || name.starts_with("operator new");
}

bool is_freeing(std::string_view name) {
  return name == "free" || name.starts_with("operator delete");
}

bool is_unwinding(const Native& native) {
  return starts_with_any(
      native.name, {"_Unwind_", "__cxa_throw", "__cxa_rethrow", "__gxx_personality", "weft.match"});
}

NativeStack::NativeStack(const Log& log, const Cost& cost) {
  for (const Id id : log.evidence.stacks(cost.stack)) {
    all_.push_back(&log.evidence.natives(id));
  }
}

std::span<const Native* const> NativeStack::under_portal() const {
  return {all_.begin(), std::ranges::find(all_, true, &Native::is_portal)};
}

bool NativeStack::has_left_run_time() const {
  const auto own = std::ranges::find_if(all_, [](const Native* each) {
    return each->source.line != 0 || each->name.starts_with("weft::runtime::");
  });
  return own != all_.end() && (*own)->source.line != 0;
}

bool NativeStack::allocates() const {
  return std::ranges::any_of(all_, is_allocating, &Native::name);
}

bool NativeStack::frees() const { return std::ranges::any_of(all_, is_freeing, &Native::name); }

bool NativeStack::unwinds() const {
  return std::ranges::any_of(under_portal(), [](const Native* each) {
    return is_unwinding(*each) || each->module.starts_with("libgcc_s");
  });
}

const Native* NativeStack::innermost_of_author() const {
  const auto found =
      std::ranges::find_if(all_, [](const Native* each) { return is_authors(*each); });
  return found != all_.end() ? *found : nullptr;
}

std::string NativeStack::name() const {
  if (all_.empty()) {
    return "";
  }
  // The stubs by which a program calls its libraries have no symbols.
  const bool is_stub =
      all_.size() > 1 && all_[0]->name.empty() && all_[0]->module == all_[1]->module;
  const Native* entry = all_[is_stub ? 1 : 0];
  for (const Native* each : all_) {
    if (!is_system_module(each->module)) {
      break;
    }
    entry = each->name.empty() ? entry : each;
  }
  if (makes_residual_calls(*entry) || entry->name.starts_with("weft_") || serves_run_time(all_)) {
    return std::string(run_time_name);
  }
  return entry->name.empty() ? "code in " + entry->module : entry->name;
}

OwnCollectors::OwnCollectors(const Log& log) {
  struct Shares {
    double all = 0;
    double by_name = 0;
    double by_name_or_free = 0;
    double allocating = 0;
    bool shares_file = false;  // With one of those that it calls, which has a collector's name.
  };
  std::map<const Native*, Shares> functions;
  for (const Cost& cost : log.evidence.costs) {
    const NativeStack stack(log, cost);
    const Native* named = nullptr;
    for (const Native* each : stack.under_portal()) {
      // One that no portal can reach is a caller of the portal, which the stack may not show.
      if (each->source.line != 0 && is_authors(*each)) {
        named = each->is_marked_collector || has_collectors_name(*each) ? each : named;
        Shares& shares = functions[each];
        shares.all += cost.seconds;
        shares.by_name += named != nullptr ? cost.seconds : 0;
        shares.by_name_or_free += named != nullptr || stack.frees() ? cost.seconds : 0;
        shares.allocating += stack.allocates() ? cost.seconds : 0;
        shares.shares_file |= named != nullptr && named->source.file == each->source.file;
      }
    }
  }
  const auto has_portal = [&](const std::string& file) {
    return std::ranges::any_of(log.anchors, [&](const auto& each) {
      return log.sources(each.second.source).file == file;
    });
  };
  for (const auto& [function, shares] : functions) {
    if (shares.by_name > 0.1 * shares.all && shares.allocating < 0.1 * shares.all &&
        (shares.by_name_or_free > 0.7 * shares.all ||
         (shares.shares_file && !has_portal(function->source.file)))) {
      collectors_.insert(function);
    }
  }
}

const Native* OwnCollectors::of(const NativeStack& stack) const {
  const Native* outermost = nullptr;
  for (const Native* each : stack.under_portal()) {
    outermost = collectors_.contains(each) ? each : outermost;
  }
  return outermost;
}

}  // namespace weft::inspect
