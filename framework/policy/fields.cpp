#include "policy/fields.hpp"

namespace weft::policy {

Fields::State& Fields::touch(FieldId field) {
  State& state = states_[field];
  state.last_era = calendar_.era();
  return state;
}

bool Fields::may_fold(FieldId field, bool is_new) {
  if (is_new) {
    states_.erase(field);
  }
  const auto found = states_.find(field);
  return found == states_.end() || !found->second.is_demoted;
}

void Fields::count_write(FieldId field, Cost cost) {
  if (cost == Cost::Nothing && !states_.contains(field)) {
    return;
  }
  State& state = touch(field);
  state.resting_since.reset();
  const std::uint32_t weight = cost == Cost::NewCode ? parameters_.rewrite_of_new_code.value
                               : cost == Cost::Code  ? 1
                                                     : 0;
  state.is_demoted |= state.rewrites.add(weight, calendar_.era()) >= parameters_.most_rewrites;
}

void Fields::begin_watch(FieldId field) {
  State& state = touch(field);
  state.resting_since = state.resting_since.value_or(calendar_.last_read());
}

bool Fields::has_rested_since(FieldId field, Nanoseconds time) const {
  const auto found = states_.find(field);
  return found != states_.end() && found->second.resting_since.value_or(INT64_MAX) <= time;
}

void Fields::restore(FieldId field) {
  State& state = touch(field);
  state.is_demoted = false;
  state.rewrites.set(parameters_.most_rewrites - 1, calendar_.era());
}

void Fields::begin_era() {
  std::erase_if(states_,
                [&](const auto& each) { return each.second.last_era + 1 < calendar_.era(); });
}

}  // namespace weft::policy
