// The classes of <weft/runtime.hpp>, and the functions of <weft/runtime.h>.
#include "weft/runtime.hpp"

#include <cstring>

#include "runtime/endings.hpp"
#include "runtime/entries.hpp"
#include "runtime/exports.hpp"

namespace weft {

using runtime::Entries;

Runtime::Runtime(std::string_view options) : Runtime(detached, options) {
  Entries::enter(state_, Entries::Until::Destroyed);
}

Runtime::Runtime(Detached /*tag*/, std::string_view options)
    : state_(std::make_shared<detail::RuntimeState>(options)) {
  runtime::prepare_for_exit();
}

// A static one ends on whichever thread calls exit. Then the entry of the thread that made it keeps
// the state alive, so the report cannot wait for that to end.
Runtime::~Runtime() {
  support::exiting_if_out_of_memory([&] { state_->engine.shut_down(); });
  Entries::leave_all_of(*state_);
}

Statistics Runtime::statistics() const { return state_->engine.statistics(); }

void Runtime::exit(int code) const {
  runtime::shut_down_engines(&state_->engine);
  std::exit(code);
}

Runtime::Entry::Entry(const Runtime& runtime)
    : id_(Entries::enter(runtime.state_, Entries::Until::Left)) {}

Runtime::Entry::~Entry() { Entries::leave(id_); }

}  // namespace weft

struct weft_runtime {
  std::shared_ptr<weft::detail::RuntimeState> state;
};

namespace weft::runtime {
namespace {

/// Turns an exception into its text and a result of zero.
template <class Work>
auto reporting_to(char* error, std::size_t size, Work work) noexcept -> decltype(work()) {
  try {
    return work();
  } catch (const std::bad_alloc&) {
    std::snprintf(error, size, "out of memory");
  } catch (const std::exception& failure) {
    std::snprintf(error, size, "%s", failure.what());
  }
  return {};
}

weft_runtime* create_for_c(const char* options, char* error, std::size_t size) {
  return reporting_to(error, size, [&] {
    prepare_for_exit();
    return new weft_runtime{
        std::make_shared<detail::RuntimeState>(options != nullptr ? options : "")};
  });
}

weft_entry enter_for_c(weft_runtime* runtime, char* error, std::size_t size) {
  return reporting_to(error, size, [&] {
    if (runtime == nullptr) {
      throw std::invalid_argument(
          "the runtime is null\n  cure: check the result of weft_runtime_create");
    }
    return Entries::enter(runtime->state, Entries::Until::Left);
  });
}

void statistics_for_c(const weft_runtime* runtime, weft_statistics* figures, std::size_t size) {
  if (runtime == nullptr) {
    return;
  }
  const Statistics all =
      support::exiting_if_out_of_memory([&] { return runtime->state->engine.statistics(); });
  std::uint64_t aborts = 0;
  for (const auto& [reason, count] : all.aborts) {
    aborts += count;
  }
  const weft_statistics known{.traces = all.traces,
                              .bridges = all.bridges,
                              .tier1_units = all.tier1_units,
                              .tier2_units = all.tier2_units,
                              .entries = all.entries,
                              .exits = all.exits,
                              .invalidations = all.invalidations,
                              .evictions = all.evictions,
                              .freed_units = all.freed_units,
                              .aborts = aborts,
                              .tracing_seconds = all.tracing_seconds,
                              .tier1_seconds = all.tier1_seconds,
                              .tier2_seconds = all.tier2_seconds,
                              .held_back_seconds = all.held_back_seconds,
                              .backend_loaded = all.backend_loaded ? 1 : 0,
                              .tracelets = all.tracelets};
  std::memcpy(figures, &known, std::min(size, sizeof known));
}

int destroy_for_c(weft_runtime* runtime, char* error, std::size_t size) {
  return reporting_to(error, size, [&] {
    if (runtime != nullptr) {
      runtime->state->refuse_if_in_use();
      Entries::leave_all_of(*runtime->state);
      delete runtime;
    }
    return 1;
  });
}

}  // namespace

constinit const weft_detail_runtime_functions c_functions = {.create = &create_for_c,
                                                             .enter = &enter_for_c,
                                                             .leave = &Entries::leave,
                                                             .statistics = &statistics_for_c,
                                                             .destroy = &destroy_for_c};

}  // namespace weft::runtime
