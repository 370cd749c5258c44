#include "target/x86_64/places.hpp"

#include <algorithm>

namespace weft::target::x86_64 {
namespace {

constexpr std::size_t first_volatile = variable_registers.size() - volatile_registers.size();

}  // namespace

using ir::Value;

Place Places::of(Value value) const {
  return value.is_variable() ? places_[steps_.number_of(value)]
                             : Place{Place::Kind::Constant, 0, value};
}

Places::Tenant* Places::tenant_at(const Place& place) {
  if (place.kind != Place::Kind::Register) {
    return nullptr;
  }
  const auto* found = std::ranges::find(variable_registers, place.index, &Register::getIdx);
  return found != variable_registers.end() ? &tenants_.at(found - variable_registers.begin())
                                           : nullptr;
}

// ---- Reading -----------------------------------------------------------------------------------

void Places::read(const Register& into, const Place& place) {
  if (place.kind == Place::Kind::Constant) {
    code_.mov(into, place.constant.bits());
    if (place.constant.is_handle()) {
      code_.mov(into, qword[into]);
    }
  } else if (place.kind == Place::Kind::Frame) {
    code_.mov(into, frame_word(place.index));
  } else if (Register(place.index) != into) {
    code_.mov(into, Register(place.index));
  }
}

void Places::read(const Register& into, Value value) {
  const Place place = of(value);
  if (Tenant* tenant = tenant_at(place)) {
    tenant->last_read = step_;
  }
  read(into, place);
}

Register Places::in_register(Value value, const Register& spare) {
  const Register chosen = tenant_at(of(value)) != nullptr ? Register(of(value).index) : spare;
  read(chosen, value);
  return chosen;
}

void Places::store(const Xbyak::Address& into, const Place& place) {
  if (is_immediate(place.constant)) {
    code_.mov(into, place.constant.bits());
  } else if (place.kind == Place::Kind::Register) {
    code_.mov(into, Register(place.index));
  } else {
    read(rcx, place);
    code_.mov(into, rcx);
  }
}

void Places::read_all(std::span<const Register> targets, std::span<const Place> sources) {
  struct Move {
    std::uint32_t to;
    std::uint32_t from;
  };
  boost::container::small_vector<Move, ir::register_arguments> moves;
  for (std::size_t index = 0; index < sources.size(); ++index) {
    if (sources[index].kind == Place::Kind::Register) {
      moves.push_back({Place::in(targets[index]).index, sources[index].index});
    }
  }
  while (!moves.empty()) {
    const auto free = std::ranges::find_if(moves, [&](const Move& move) {
      return move.to == move.from || std::ranges::count(moves, move.to, &Move::from) == 0;
    });
    if (free != moves.end()) {
      read(Register(free->to), Place{Place::Kind::Register, free->from});
      moves.erase(free);
      continue;
    }
    // Only cycles are left.
    const Move swapped = moves.back();
    moves.pop_back();
    code_.xchg(Register(swapped.to), Register(swapped.from));
    std::ranges::find(moves, swapped.to, &Move::from)->from = swapped.from;
  }
  for (std::size_t index = 0; index < sources.size(); ++index) {
    if (sources[index].kind != Place::Kind::Register) {
      read(targets[index], sources[index]);
    }
  }
}

// ---- Defining and freeing ----------------------------------------------------------------------

void Places::release_operands() {
  for_each_use(*steps_.list[step_].operation, [&](Value value) {
    if (!value.is_variable() || last_use(value) != step_) {
      return;
    }
    const Place place = std::exchange(place_of(value), {});
    if (place.kind == Place::Kind::Frame) {
      free_words_.push_back(place.index);
    } else if (Tenant* tenant = tenant_at(place)) {
      *tenant = {};
    }
  });
}

Place Places::new_frame_word() {
  if (free_words_.empty()) {
    return {Place::Kind::Frame, frame_words_++};
  }
  const Place place{Place::Kind::Frame, free_words_.back()};
  free_words_.pop_back();
  return place;
}

void Places::evict(Tenant& tenant) {
  if (const Value variable = std::exchange(tenant, {}).variable; variable.is_variable()) {
    const Place home = new_frame_word();
    store(frame_word(home.index), std::exchange(place_of(variable), home));
  }
}

Places::Tenant& Places::best_to_take() {
  return *std::ranges::min_element(tenants_, {}, [](const Tenant& each) {
    return std::pair(each.variable.is_variable(), each.last_read);
  });
}

void Places::define(Value variable, const Register& from) {
  if (!is_needed(variable)) {
    return;
  }
  Tenant& tenant = best_to_take();
  if (is_pinned_ && tenant.variable.is_variable()) {
    code_.mov(frame_word((place_of(variable) = new_frame_word()).index), from);
    return;
  }
  evict(tenant);
  tenant = {variable, step_};
  const Register& home = variable_registers.at(&tenant - tenants_.data());
  code_.mov(home, from);
  place_of(variable) = Place::in(home);
}

void Places::define_from_rax(Value variable) {
  if (is_needed_only_next(variable)) {
    place_of(variable) = Place::in(rax);
  } else {
    define(variable, rax);
  }
}

void Places::define_parameters(std::span<const Value> parameters) {
  const std::size_t in_registers = std::min(parameters.size(), link_arguments.size());
  // Most can stay where they come, and the others must not displace those.
  for (std::size_t index = 0; index < in_registers; ++index) {
    const Place place = Place::in(link_arguments.at(index));
    if (Tenant* tenant = tenant_at(place); tenant != nullptr && is_needed(parameters[index])) {
      *tenant = {parameters[index]};
      place_of(parameters[index]) = place;
    }
  }
  is_pinned_ = true;
  for (std::size_t index = 0; index < parameters.size(); ++index) {
    if (is_needed(parameters[index]) && of(parameters[index]).kind == Place::Kind::Nowhere) {
      if (index >= in_registers) {
        code_.mov(rax, slot(index));
      }
      define(parameters[index], index < in_registers ? link_arguments.at(index) : rax);
    }
  }
  is_pinned_ = false;
}

void Places::pin() {
  evict(best_to_take());  // Most primitives need just one register.
  is_pinned_ = true;
}

// ---- Calls -------------------------------------------------------------------------------------

void Places::shelter() {
  for (std::uint32_t index = 0; index < volatile_registers.size(); ++index) {
    if (const Value variable = tenants_.at(first_volatile + index).variable;
        variable.is_variable()) {
      code_.mov(frame_word(first_shelter_word_ + index), volatile_registers[index]);
      place_of(variable) = {Place::Kind::Frame, first_shelter_word_ + index};
    }
  }
}

void Places::bring_back() {
  for (std::uint32_t index = 0; index < volatile_registers.size(); ++index) {
    if (const Value variable = tenants_.at(first_volatile + index).variable;
        variable.is_variable()) {
      if (last_use(variable) != step_) {
        read(volatile_registers[index], variable);
      }
      place_of(variable) = Place::in(volatile_registers[index]);
    }
  }
}

void Places::vacate_registers() {
  for (Tenant& tenant : tenants_) {
    if (tenant.variable.is_variable() && last_use(tenant.variable) != step_) {
      evict(tenant);
    }
  }
}

}  // namespace weft::target::x86_64
