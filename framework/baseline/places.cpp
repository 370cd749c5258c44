#include "baseline/places.hpp"

#include <algorithm>

namespace weft::baseline {

using ir::Value;

Place Places::of(Value value) const {
  return value.is_variable() ? places_[value.id()] : Place{Place::Kind::Constant, 0, value};
}

bool Places::is_needed(Value variable) const {
  return steps_.last_use[variable.id()] != Steps::unused;
}

bool Places::is_needed_only_next(Value variable) const {
  return steps_.last_use[variable.id()] == step_ + 1;
}

Xbyak::Address Places::address_of(const Place& place) {
  return place.kind == Place::Kind::Slot ? slot(place.index)
                                         : qword[rsp + (place.index * sizeof(ir::Word))];
}

Places::Tenant* Places::tenant_at(const Place& place) {
  const auto* found = std::ranges::find(variable_registers, place.index, &Register::getIdx);
  return place.kind == Place::Kind::Register && found != variable_registers.end()
             ? &tenants_.at(found - variable_registers.begin())
             : nullptr;
}

void Places::read(const Register& into, const Place& place) {
  if (place.kind == Place::Kind::Constant) {
    code_.mov(into, place.constant.bits());
    if (place.constant.is_handle()) {
      code_.mov(into, qword[into]);
    }
  } else if (place.kind != Place::Kind::Register) {
    code_.mov(into, address_of(place));
  } else if (Register(place.index) != into) {
    code_.mov(into, Register(place.index));
  }
}

void Places::read(const Register& into, Value value) {
  if (Tenant* tenant = tenant_at(of(value))) {
    tenant->last_read = step_;
  }
  read(into, of(value));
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
    read(r11, place);
    code_.mov(into, r11);
  }
}

void Places::release_operands() {
  for_each_use(*steps_.list[step_].operation, [&](Value value) {
    if (!value.is_variable() || steps_.last_use[value.id()] != step_) {
      return;
    }
    const Place place = std::exchange(places_[value.id()], {});
    if (place.kind == Place::Kind::Frame) {
      free_words_.push_back(place.index);
    } else if (Tenant* tenant = tenant_at(place)) {
      *tenant = {};
    }
  });
}

void Places::move_to_frame(Value variable) {
  if (free_words_.empty()) {
    free_words_.push_back(frame_words_++);
  }
  const Place home{Place::Kind::Frame, free_words_.back()};
  free_words_.pop_back();
  store(address_of(home), std::exchange(places_[variable.id()], home));
}

void Places::define(Value variable, const Register& from) {
  if (!is_needed(variable)) {
    return;
  }
  Tenant* tenant = std::ranges::min_element(tenants_, {}, [](const Tenant& each) {
    return std::pair(each.variable.is_variable(), each.last_read);
  });
  if (tenant->variable.is_variable()) {
    move_to_frame(tenant->variable);
  }
  *tenant = {variable, step_};
  const Register& home = variable_registers.at(tenant - tenants_.data());
  code_.mov(home, from);
  places_[variable.id()] = Place::in(home);
}

void Places::define_from_rax(Value variable) {
  if (is_needed_only_next(variable)) {
    places_[variable.id()] = Place::in(rax);
  } else {
    define(variable, rax);
  }
}

void Places::define_in_slot(Value parameter, std::uint32_t index) {
  if (is_needed(parameter)) {
    places_[parameter.id()] = {Place::Kind::Slot, index};
    in_slots_.push_back(parameter);
  }
}

void Places::vacate_slots() {
  for (const Value parameter : std::exchange(in_slots_, {})) {
    if (of(parameter).kind == Place::Kind::Slot) {
      move_to_frame(parameter);
    }
  }
}

}  // namespace weft::baseline
