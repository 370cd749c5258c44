// The primitives of `system`: globals, time and the collector.
#include <cstdlib>
#include <weft/room.hpp>

#include "interpreter/interpreter.hpp"
#include "loading/migration.hpp"
#include "objects/integers.hpp"
#include "objects/strings.hpp"
#include "primitives/primitives.hpp"

namespace st {
namespace {

using weft::box_integer;

/// Null unless the argument is a symbol.
Global* named_global(Vm& vm, Arguments arguments) {
  Symbol* name = weft::promote(as_symbol(arguments[1]));
  return name != nullptr ? &vm.global(*name, Space::User) : nullptr;
}

Ref global(Vm& vm, Arguments arguments) {
  const Global* entry = named_global(vm, arguments);
  if (entry == nullptr) {
    return failed();
  }
  return entry->value.get() != Ref() ? entry->value.get() : nil();
}

Ref global_put(Vm& vm, Arguments arguments) {
  Global* entry = named_global(vm, arguments);
  if (entry == nullptr) {
    return failed();
  }
  entry->value.set(arguments[2]);
  return arguments[0];
}

Ref has_global(Vm& vm, Arguments arguments) {
  const Global* entry = named_global(vm, arguments);
  return entry != nullptr ? boolean(entry->value.get() != Ref()) : failed();
}

WEFT_DONT_LOOK_INSIDE Ref remove_global(Vm& vm, Arguments arguments) {
  Global* entry = named_global(vm, arguments);
  if (entry == nullptr) {
    return failed();
  }
  entry->value.set(Ref());
  return arguments[0];
}

/// Those of the kernel's classes too, which are bound only when they are first used.
WEFT_DONT_LOOK_INSIDE Ref global_names(Vm& vm, Arguments /*arguments*/) {
  std::set<std::string> names = vm.bound_globals(Space::User);
  for (const KernelClass& entry : kernel_classes()) {
    names.emplace(entry.name);
  }
  return array_of(names, [&vm](const std::string& name) { return vm.intern(name).object.get(); });
}

Ref environment_variable(Vm& /*vm*/, Arguments /*arguments*/, const std::string& name) {
  const char* value = std::getenv(name.c_str());
  return value != nullptr ? make_string(value) : nil();
}

Ref load_file(Vm& /*vm*/, Arguments /*arguments*/, const std::string& path) {
  const std::optional<std::string> text = read_file(path, require_room_outside);
  return text ? weft::with_room([&text] { return make_string(*text); }) : nil();
}

WEFT_DONT_LOOK_INSIDE Ref exit_with(Vm& vm, Arguments arguments) {
  const Ref status = arguments[1];
  if (!is_whole(status)) {
    return failed();
  }
  // The system keeps only the low byte, in which 256 would read as success.
  constexpr int highest = 255;
  const bool fits = status == box_integer(0) || is_index(status, highest);
  return stop(vm, Stop(fits ? static_cast<int>(weft::unbox_integer(status)) : highest));
}

Ref program_arguments(Vm& vm, Arguments /*arguments*/) {
  return array_of(vm.arguments, [](const std::string& text) { return make_string(text); });
}

Ref ticks(Vm& vm, Arguments /*arguments*/) {
  return box_integer((std::chrono::steady_clock::now() - vm.start_time) /
                     std::chrono::microseconds(1));
}

WEFT_DONT_LOOK_INSIDE Ref collect_everything(Vm& vm, Arguments arguments) {
  finish_migrations(vm);  // Or an old instance would keep what a removed field held.
  vm.codes.collect();
  return arguments[0];
}

Ref collect_young(Vm& /*vm*/, Arguments arguments) {
  weft::scavenge();
  return arguments[0];
}

Ref next_to_mourn(Vm& /*vm*/, Arguments /*arguments*/) {
  const Ref ephemeron = weft::next_to_mourn();
  return ephemeron != Ref() ? ephemeron : nil();
}

std::int64_t milliseconds(double seconds) { return static_cast<std::int64_t>(seconds * 1000); }

WEFT_DONT_LOOK_INSIDE Ref collector_statistics(Vm& /*vm*/, Arguments /*arguments*/) {
  const weft::HeapStatistics heap = weft::heap_statistics();
  const std::array<std::uint64_t, 3> figures = {
      heap.scavenges + heap.full_collections,
      static_cast<std::uint64_t>(milliseconds(heap.scavenge_seconds + heap.full_seconds)),
      heap.allocated_bytes};
  return array_of(figures, [](std::uint64_t figure) { return box_integer(figure); });
}

WEFT_DONT_LOOK_INSIDE Ref compilation_time(Vm& vm, Arguments /*arguments*/) {
  const weft::Statistics jit = vm.jit.statistics();
  return box_integer(milliseconds(jit.tracing_seconds + jit.tier1_seconds + jit.tier2_seconds));
}

}  // namespace

void install_system_primitives(Vm& vm) {
  install(vm, "System",
          {
              {"global:", global},
              {"global:put:", global_put},
              {"hasGlobal:", has_global},
              {"removeGlobal:", remove_global},
              {"globalNames", global_names},
              {"environmentAt:", with_text<environment_variable>},
              {"loadFile:", with_text<load_file>},
              {"exit:", exit_with},
              {"arguments", program_arguments},
              {"ticks", ticks},
              {"collectAll", collect_everything},
              {"collectYoung", collect_young},
              {"nextToMourn", next_to_mourn},
              {"gcStats", collector_statistics},
              {"totalCompilationTime", compilation_time},
          });
}

}  // namespace st
