#include "interpreter/session.hpp"

#include <fmt/core.h>

#include <cstdio>
#include <cstdlib>
#include <weft/stack.hpp>

#include "interpreter/interpreter.hpp"
#include "interpreter/interrupts.hpp"
#include "loading/loader.hpp"
#include "loading/packages.hpp"
#include "primitives/primitives.hpp"

namespace st {

struct Session::State {
  State(const Options& options, const weft::Runtime& runtime)
      : jit(runtime), heap(options.heap), vm(jit) {
    vm.native_stack_start = reinterpret_cast<std::uintptr_t>(__builtin_frame_address(0));
    vm.class_path = options.class_path;
    vm.arguments = options.arguments;
    workspace.variables.assignment_declares = options.assignment_declares;
    if (options.assignment_declares) {
      vm.on_definition = [this](const Class& cls) { give_name_to(cls); };
    }
    boot(vm);
  }

  /// A new class takes its name from any variable. Code that is compiled already still reads the
  /// variable, so that is given the class first.
  void give_name_to(const Class& cls) {
    if (const auto cell = workspace.cells.extract(cls.name)) {
      weft::set_slot(cell.mapped().get(), 0, cls.object.get());
      workspace.variables.names.erase(cls.name);
    }
  }

  /// Calls `guest`, which returns the string to show, or anything else to show nothing.
  template <class Guest>
  Outcome run(Guest guest) {
    try {
      cancel_stop_request();
      vm.is_mourning = false;
      vm.excuses_exhaustion = has_failed;
      if (std::exchange(has_failed, false)) {
        send(vm, "reset", 0, kernel_class(vm, "ExceptionHandler").object.get());
        vm.excuses_exhaustion = true;
      }
      vm.stop.reset();
      const Ref result = weft::follow(guest());
      if (result != unwinding()) {
        return {Outcome::Kind::Finished, is_string(result) ? to_utf8(result) : ""};
      }
    } catch (const ProgramError& error) {
      vm.stop.emplace(error.what());
    } catch (const weft::StackOverflow& error) {
      vm.stop.emplace(std::string("StackOverflow: ") + error.what());
    } catch (const weft::OutOfMemory& error) {
      vm.stop.emplace(std::string("OutOfMemory: ") + error.what());
    }
    const Stop reason = vm.stop.value_or(Stop("Error: an exception that must not return did"));
    if (reason.is_in_copy()) {
      fmt::print("{}\n", reason.report());
      std::fflush(stdout);
      std::_Exit(EXIT_SUCCESS);
    }
    vm.stop.reset();
    has_failed = true;
    return reason.exit_code() ? Outcome{Outcome::Kind::Exited, "", *reason.exit_code()}
                              : Outcome{Outcome::Kind::Failed, reason.report(), 1};
  }

  const weft::Runtime& jit;
  weft::Heap heap;
  Vm vm;
  MourningAlarm alarm{vm};
  Workspace workspace;
  bool has_failed = false;  ///< An interrupt may have left exception handlers installed.
};

void Session::run_and_exit(const Options& options, const std::function<int(Session&)>& body) {
  const weft::Runtime jit(options.jit);
  int result = 0;
  weft::run_on_large_stack(native_stack_bytes, [&] {
    State state(options, jit);
    Session session(state);
    result = body(session);
    state.vm.files.close_files();
  });
  jit.exit(result);
}

Outcome Session::run_application(const SourcePointer& source) {
  Vm& vm = state_.vm;
  return state_.run([&] {
    if (source) {
      load_class_file(vm, source, vm.arguments[0]);
    }
    const Ref result = send(vm, "start", 0, vm.global("system", Space::Kernel).value.get());
    return result == unwinding() ? result : nil();
  });
}

Outcome Session::run_script(const SourcePointer& source, bool print_result) {
  return state_.run([&] {
    const Ref result = st::run_script(state_.vm, source, state_.workspace, 0);
    if (result == unwinding()) {
      return result;
    }
    return print_result ? send(state_.vm, "printString", 0, result) : nil();
  });
}

Outcome Session::load(const std::string& path, Lifetime lifetime) {
  return state_.run([&] {
    const Ref result = load_path(state_.vm, path, lifetime, state_.workspace, 0);
    return result == unwinding() ? result : nil();
  });
}

Outcome Session::load_class(const std::string& name) {
  return state_.run([&] {
    find_class(state_.vm, name);
    return initialize_classes(state_.vm, nil(), 0);
  });
}

void Session::search_first(const std::string& folder) {
  std::vector<std::string>& folders = state_.vm.class_path;
  std::erase(folders, folder);
  folders.insert(folders.begin(), folder);
}

Outcome Session::run_tests(const std::vector<std::string>& paths) {
  return state_.run([&] {
    return send(state_.vm, "runAndExit:", 0, kernel_class(state_.vm, "TestRunner").object.get(),
                array_of(paths, [](const std::string& path) { return make_string(path); }));
  });
}

void Session::end_line() {
  if (OpenFile& out = state_.vm.files.out(); !out.is_at_line_start()) {
    out.write("\n");
  }
}

Browser Session::browser() const { return {state_.vm, state_.workspace}; }

std::string Session::statistics() const {
  const weft::Statistics jit = state_.jit.statistics();
  const weft::HeapStatistics heap = weft::heap_statistics();
  return fmt::format(
      "JIT:  {} traces, {} bridges, {} optimized units, {} invalidations; {:.0f} ms compiling\n"
      "Heap: {} KB young, {} KB old; {} scavenges, {} full collections; {:.0f} ms collecting",
      jit.traces, jit.bridges, jit.tier2_units, jit.invalidations,
      (jit.tier1_seconds + jit.tier2_seconds) * 1000, heap.young_bytes / 1024,
      heap.old_bytes / 1024, heap.scavenges, heap.full_collections,
      (heap.scavenge_seconds + heap.full_seconds) * 1000);
}

void interrupt_guest() noexcept { request_stop(); }

}  // namespace st
