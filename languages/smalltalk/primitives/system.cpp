// The primitives of `system`: globals, loading, output, time and the collector.
#include <sys/wait.h>
#include <unistd.h>

#include <cstdio>
#include <cstdlib>
#include <weft/room.hpp>

#include "interpreter/interpreter.hpp"
#include "interpreter/loader.hpp"
#include "objects/integers.hpp"
#include "objects/strings.hpp"
#include "primitives/primitives.hpp"
#include "syntax/lexer.hpp"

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

Ref load_class(Vm& vm, Arguments arguments) {
  const Symbol* name = as_symbol(arguments[1]);
  if (name == nullptr) {
    return failed();
  }
  const Class* cls = find_class(vm, name->name);
  return cls != nullptr ? cls->object.get() : nil();
}

/// A primitive whose one argument is a string.
template <Ref (*Action)(Vm&, Arguments, const std::string&)>
WEFT_DONT_LOOK_INSIDE Ref with_text(Vm& vm, Arguments arguments) {
  return is_string(arguments[1]) ? Action(vm, arguments, to_utf8(arguments[1])) : failed();
}

/// In pieces, so that a long string needs no long copy.
void write(Ref string, std::FILE* stream) {
  constexpr std::size_t piece = 1 << 16;
  const std::size_t length = string_length(string);
  for (std::size_t start = 0; start < length; start += piece) {
    const std::string text = to_utf8(string, start, std::min(piece, length - start));
    std::fwrite(text.data(), 1, text.size(), stream);
  }
}

WEFT_DONT_LOOK_INSIDE Ref print(Vm& vm, Arguments arguments) {
  if (!is_string(arguments[1])) {
    return failed();
  }
  write(arguments[1], stdout);
  return std::ferror(stdout) == 0 ? arguments[0] : stop(vm, Stop(EXIT_FAILURE));
}

WEFT_DONT_LOOK_INSIDE Ref print_error(Vm& /*vm*/, Arguments arguments) {
  if (!is_string(arguments[1])) {
    return failed();
  }
  std::fflush(stdout);
  write(arguments[1], stderr);
  return arguments[0];
}

Ref load_file(Vm& /*vm*/, Arguments /*arguments*/, const std::string& path) {
  const std::optional<std::string> text = read_file(path, require_room_outside);
  return text ? weft::with_room([&text] { return make_string(*text); }) : nil();
}

/// Throws weft::OutOfMemory unless there is room for the tokens, the syntax tree and the code of
/// `text`, by a rough estimate, beside the symbols that earlier texts have left.
SourcePointer admit_source(const Vm& vm, const std::string& text) {
  constexpr std::size_t copies_of_text = 4;
  constexpr std::size_t bytes_per_token = 256;
  constexpr std::size_t longest_unmeasured = 1024;
  require_room_outside(vm.symbol_bytes() + (text.size() * copies_of_text));
  auto source = std::make_shared<Source>("evaluated text", text, Lifetime::Transient);
  if (text.size() > longest_unmeasured) {
    std::size_t bytes = 0;
    for_each_token(*source, [&bytes](const Token& token) {
      bytes += bytes_per_token + (token.text.size() * copies_of_text);  // 1e9999 has a long value.
      require_room_outside(bytes);
    });
  }
  return source;
}

Ref evaluate(Vm& vm, Arguments arguments, const std::string& text) {
  const SourcePointer source = admit_source(vm, text);
  Workspace workspace;
  return run_script(vm, source, workspace, arguments.depth);
}

Ref abort_with(Vm& vm, Arguments /*arguments*/, const std::string& message) {
  return stop(vm, Stop(message));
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

/// Activations are known only as they unwind, so a copy of the process does that.
WEFT_DONT_LOOK_INSIDE Ref print_stack_trace(Vm& vm, Arguments arguments) {
  std::fflush(nullptr);
  const pid_t copy = fork();
  if (copy == 0) {
    alarm(10);  // It lacks the JIT's threads, and must not wait for one for ever.
    return stop(vm, Stop::in_copy());
  }
  return copy > 0 && waitpid(copy, nullptr, 0) == copy ? arguments[0] : failed();
}

Ref program_arguments(Vm& vm, Arguments /*arguments*/) {
  return array_of(vm.arguments, [](const std::string& text) { return make_string(text); });
}

Ref ticks(Vm& vm, Arguments /*arguments*/) {
  return box_integer((std::chrono::steady_clock::now() - vm.start_time) /
                     std::chrono::microseconds(1));
}

WEFT_DONT_LOOK_INSIDE Ref collect_everything(Vm& vm, Arguments arguments) {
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
              {"load:", load_class},
              {"loadFile:", with_text<load_file>},
              {"evaluate:", with_text<evaluate>},
              {"printString:", print},
              {"errorPrint:", print_error},
              {"abort:", with_text<abort_with>},
              {"exit:", exit_with},
              {"printStackTrace", print_stack_trace},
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
