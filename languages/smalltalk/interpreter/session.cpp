#include "interpreter/session.hpp"

#include <fmt/format.h>

#include <weft/stack.hpp>

#include "debugging/suspension_state.hpp"
#include "interpreter/interpreter.hpp"
#include "interpreter/interrupts.hpp"
#include "loading/loader.hpp"
#include "loading/packages.hpp"
#include "primitives/primitives.hpp"

namespace st {
namespace {

Outcome outcome_of(Ref result) {
  return {Outcome::Kind::Finished, is_string(result) ? to_utf8(result) : ""};
}

Outcome outcome_of(Stop reason) {
  return reason.exit_code() ? Outcome{Outcome::Kind::Exited, "", *reason.exit_code()}
                            : Outcome{Outcome::Kind::Failed, reason.take_report(), 1};
}

}  // namespace

struct Session::State {
  State(const Options& options, const weft::Runtime& runtime)
      : jit(runtime), heap(options.heap), vm(jit, heap) {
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

  /// Resets what a failure may have left behind.
  void recover() {
    vm.processes.is_locked = false;
    for (const char* name : {"ExceptionHandler", "Processor"}) {
      vm.excuses_exhaustion = true;
      if (const Class* loaded = vm.class_in(vm.global(name, Space::Kernel))) {
        send(vm, "reset", 0, loaded->object.get());
      }
    }
    vm.excuses_exhaustion = true;
    vm.stop.reset();
  }

  /// Calls `guest`, which returns the string to show, or anything else to show nothing.
  template <class Guest>
  Outcome run(Guest guest) {
    const Ref result = weft::follow(stopping_at_errors(vm, [&] {
      cancel_stop_request();
      vm.is_mourning = false;
      vm.stop.reset();
      vm.excuses_exhaustion = false;
      if (std::exchange(has_failed, false)) {
        recover();
      }
      return guest();
    }));
    if (result != unwinding()) {
      return outcome_of(result);
    }
    has_failed = true;
    return outcome_of(std::exchange(vm.stop, std::nullopt)
                          .value_or(Stop("Error: an exception that must not return did")));
  }

  /// Likewise, on top of a guest that waits. An error ends only `guest`, but an exit or a `^` into
  /// the waiting guest must go on unwinding that.
  template <class Guest>
  Outcome run_above(Suspension::State& suspension, Guest guest) {
    cancel_stop_request();
    suspension.put_handlers_aside();
    const auto scheduler = [this] { return kernel_class(vm, "Processor").object.get(); };
    weft::Root prompted_before;
    const weft::Root result(stopping_at_errors(vm, [&] {
      if (vm.processes.has_coroutines) {
        const Ref process = send(vm, "takePrompt", suspension.depth, scheduler());
        if (process == unwinding()) {
          return process;
        }
        prompted_before.set(process);
      }
      return guest();
    }));
    std::optional<Stop> reason = std::exchange(vm.stop, std::nullopt);
    if (!prompted_before.get().is_null()) {
      stopping_at_errors(vm, [&] {
        return send(vm, "returnPromptTo:", suspension.depth, scheduler(), prompted_before.get());
      });
      vm.stop.reset();
    }
    if (result.get() != unwinding()) {
      return outcome_of(result.get());
    }
    if (reason && reason->runs_ensure_blocks()) {
      return outcome_of(std::move(*reason));
    }
    suspension.is_over = true;
    vm.stop = std::move(reason);
    return {};
  }

  const weft::Runtime& jit;
  weft::Heap heap;
  Vm vm;
  MourningAlarm alarm{vm};
  Workspace workspace;
  bool has_failed = false;  ///< An interrupt may have left exception handlers installed.
};

template <class Guest>
Outcome Session::run(Guest guest) {
  if (suspension_ == nullptr) {
    return state_.run([&] { return guest(0); });
  }
  Suspension::State& waiting = suspension_->state();
  return state_.run_above(waiting, [&] { return guest(waiting.depth); });
}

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

template <class Then>
Outcome Session::evaluate(const SourcePointer& source, Then then) {
  return run([&](Depth depth) {
    const Ref result =
        suspension_ != nullptr
            ? suspension_->state().selected_context().evaluate(source, state_.workspace, depth)
            : st::run_script(state_.vm, source, state_.workspace, depth);
    return result == unwinding() ? result : then(result, depth);
  });
}

Outcome Session::run_script(const SourcePointer& source, bool print_result) {
  return evaluate(source, [&](Ref result, Depth depth) {
    return print_result ? send(state_.vm, "printString", depth, result) : nil();
  });
}

Outcome Session::print_briefly(const SourcePointer& source, std::size_t limit) {
  return evaluate(source, [&](Ref result, Depth depth) {
    return send(state_.vm, "printStringLimitedTo:", depth, result, weft::box_integer(limit));
  });
}

Outcome Session::prepare_answer(const SourcePointer& source) {
  return evaluate(source, [&](Ref result, Depth /*depth*/) {
    suspension_->state().answer.set(result);
    return nil();
  });
}

Outcome Session::load(const std::string& path, Lifetime lifetime) {
  return run([&](Depth depth) {
    const Ref result = load_path(state_.vm, path, lifetime, state_.workspace, depth);
    return result == unwinding() ? result : nil();
  });
}

Outcome Session::load_class(const std::string& name) {
  return run([&](Depth depth) {
    find_class(state_.vm, name);
    return initialize_classes(state_.vm, nil(), depth);
  });
}

void Session::set_debugger(Debugger debugger) {
  state_.vm.debugger = nullptr;
  if (debugger) {
    state_.vm.debugger = [&state = state_, debugger = std::move(debugger)](Suspension& suspension) {
      Session above(state, &suspension);
      return debugger(above, suspension);
    };
  }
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

Browser Session::browser() const {
  if (suspension_ == nullptr) {
    return {state_.vm, state_.workspace};
  }
  Suspension::State& waiting = suspension_->state();
  waiting.browsed = waiting.selected_context().workspace(state_.workspace);
  return {state_.vm, waiting.browsed};
}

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
