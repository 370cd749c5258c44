#include "target/x86_64/register_allocator.hpp"

#include <algorithm>
#include <cassert>

namespace weft::target::x86_64 {
namespace {

constexpr std::size_t first_volatile = variable_registers.size() - volatile_registers.size();

/// For each register, its index in `variable_registers`, or their count.
constexpr auto tenant_numbers = [] {
  std::array<std::uint8_t, 16> numbers{};
  numbers.fill(variable_registers.size());
  for (std::size_t index = 0; index < variable_registers.size(); ++index) {
    numbers.at(variable_registers.at(index).getIdx()) = index;
  }
  return numbers;
}();

}  // namespace

using ir::Value;

RegisterAllocator::Tenant* RegisterAllocator::tenant_at(const Operand& operand) {
  if (operand.kind != Operand::Kind::Register) {
    return nullptr;
  }
  const std::size_t number = tenant_numbers.at(operand.index);
  return number < tenants_.size() ? &tenants_.at(number) : nullptr;
}

// ---- Reading -----------------------------------------------------------------------------------

void RegisterAllocator::read(const Register& into, Value value) {
  const Operand operand = operand_of(value);
  if (Tenant* tenant = tenant_at(operand)) {
    tenant->last_read = step_;
  }
  x86_64::read(code_, into, operand);
}

Register RegisterAllocator::in_register(Value value, const Register& spare) {
  const Register chosen =
      tenant_at(operand_of(value)) != nullptr ? Register(operand_of(value).index) : spare;
  read(chosen, value);
  return chosen;
}

void RegisterAllocator::fetch_operands() {
  const ir::Arguments& operands = steps_.list[step_].operation->arguments;
  bool is_any_in_frame = false;
  for (const Value operand : operands) {
    const Operand home = operand_of(operand);
    is_any_in_frame = is_any_in_frame || home.kind == Operand::Kind::Frame;
    if (Tenant* tenant = tenant_at(home)) {
      tenant->last_read = step_;
    }
  }
  if (!is_any_in_frame || is_pinned_) {
    return;
  }
  for (const Value operand : operands) {
    const Operand home = operand_of(operand);
    if (home.kind == Operand::Kind::Frame &&
        steps_.lives[steps_.number_of(operand)].last_operand > step_) {
      Tenant& tenant = best_to_take();
      evict(tenant);
      tenant = {operand, step_, home};
      x86_64::read(code_, register_of(tenant), home);
      home_of(operand) = Operand::in(register_of(tenant));
    }
  }
}

// ---- Defining and freeing ----------------------------------------------------------------------

void RegisterAllocator::release_last_uses() {
  if (!steps_.list[step_].ends_a_life) {
    return;
  }
  for_each_use(*steps_.list[step_].operation, [&](Value value) {
    if (!value.is_variable() || last_use(value) != step_) {
      return;
    }
    const Operand operand = operand_of(value);
    home_of(value) = {};
    if (operand.kind == Operand::Kind::Frame) {
      free_words_.push_back(operand.index);
    } else if (Tenant* tenant = tenant_at(operand)) {
      if (tenant->copy.kind == Operand::Kind::Frame) {
        free_words_.push_back(tenant->copy.index);
      }
      *tenant = {};
    }
  });
}

Operand RegisterAllocator::new_frame_word() {
  if (free_words_.empty()) {
    return {Operand::Kind::Frame, frame_words_++};
  }
  const Operand operand{Operand::Kind::Frame, free_words_.back()};
  free_words_.pop_back();
  return operand;
}

void RegisterAllocator::evict(Tenant& tenant) {
  auto [variable, last_read, copy] = std::exchange(tenant, {});
  if (!variable.is_variable()) {
    return;
  }
  assert(!is_pinned_);
  if (copy.kind != Operand::Kind::Frame) {
    copy = new_frame_word();
    store(code_, frame_word(copy.index), operand_of(variable));
  }
  home_of(variable) = copy;
}

RegisterAllocator::Tenant& RegisterAllocator::best_to_take() {
  const auto vacant = std::ranges::find(tenants_, Value(), &Tenant::variable);
  if (vacant != tenants_.end()) {
    return *vacant;
  }
  // An exit is as fast with a value in the frame.
  return *std::ranges::min_element(tenants_, {}, [&](const Tenant& each) {
    return std::pair(steps_.lives[steps_.number_of(each.variable)].last_operand >= step_,
                     each.last_read);
  });
}

Register RegisterAllocator::register_of(const Tenant& tenant) const {
  return variable_registers.at(&tenant - tenants_.data());
}

Register RegisterAllocator::destination(const ir::Operation& operation) {
  if (!operation.arguments.empty() && operation.left().is_variable() &&
      last_use(operation.left()) == step_) {
    if (const Tenant* dying = tenant_at(operand_of(operation.left()))) {
      return register_of(*dying);
    }
  }
  if (!is_needed(operation.result) || is_needed_only_next(operation.result)) {
    return rax;
  }
  Tenant& tenant = best_to_take();
  if (is_pinned_ && tenant.variable.is_variable()) {
    return rax;
  }
  evict(tenant);
  return register_of(tenant);
}

void RegisterAllocator::define_in(Value variable, const Register& home) {
  if (Tenant* tenant = tenant_at(Operand::in(home)); tenant == nullptr) {
    assert(home == rax);
    define_from_rax(variable);
  } else if (is_needed(variable)) {
    assert(!tenant->variable.is_variable());
    *tenant = {variable, step_};
    home_of(variable) = Operand::in(home);
  }
}

void RegisterAllocator::define(Value variable, const Register& from) {
  if (!is_needed(variable)) {
    return;
  }
  Tenant& tenant = best_to_take();
  if (is_pinned_ && tenant.variable.is_variable()) {
    code_.mov(frame_word((home_of(variable) = new_frame_word()).index), from);
    return;
  }
  evict(tenant);
  tenant = {variable, step_};
  const Register home = register_of(tenant);
  code_.mov(home, from);
  home_of(variable) = Operand::in(home);
}

void RegisterAllocator::define_from_rax(Value variable) {
  if (is_needed_only_next(variable)) {
    home_of(variable) = Operand::in(rax);
  } else {
    define(variable, rax);
  }
}

void RegisterAllocator::define_parameters(std::span<const Value> parameters) {
  const std::size_t in_registers = std::min(parameters.size(), link_arguments.size());
  // Most parameters can stay in the registers that they arrive in. Those are claimed first, so that
  // the others do not overwrite them.
  for (std::size_t index = 0; index < in_registers; ++index) {
    const Operand operand = Operand::in(link_arguments.at(index));
    if (Tenant* tenant = tenant_at(operand); tenant != nullptr && is_needed(parameters[index])) {
      *tenant = {parameters[index]};
      home_of(parameters[index]) = operand;
    }
  }
  is_pinned_ = true;
  for (std::size_t index = 0; index < parameters.size(); ++index) {
    if (is_needed(parameters[index]) &&
        operand_of(parameters[index]).kind == Operand::Kind::Nowhere) {
      if (index >= in_registers) {
        code_.mov(rax, slot(index));
      }
      define(parameters[index], index < in_registers ? link_arguments.at(index) : rax);
    }
  }
  is_pinned_ = false;
}

void RegisterAllocator::pin() {
  assert(!is_pinned_ && "primitives with branches do not nest");
  evict(best_to_take());  // Most primitives need just one register.
  is_pinned_ = true;
}

// ---- Calls -------------------------------------------------------------------------------------

void RegisterAllocator::shelter() {
  for (std::uint32_t index = 0; index < volatile_registers.size(); ++index) {
    if (const Value variable = tenants_.at(first_volatile + index).variable;
        variable.is_variable()) {
      code_.mov(frame_word(first_shelter_word_ + index), volatile_registers[index]);
      home_of(variable) = Operand{Operand::Kind::Frame, first_shelter_word_ + index};
    }
  }
}

void RegisterAllocator::bring_back() {
  for (std::uint32_t index = 0; index < volatile_registers.size(); ++index) {
    if (const Value variable = tenants_.at(first_volatile + index).variable;
        variable.is_variable()) {
      if (last_use(variable) != step_) {
        read(volatile_registers[index], variable);
      }
      home_of(variable) = Operand::in(volatile_registers[index]);
    }
  }
}

void RegisterAllocator::vacate_registers() {
  for (Tenant& tenant : tenants_) {
    if (tenant.variable.is_variable() && last_use(tenant.variable) != step_) {
      evict(tenant);
    }
  }
}

}  // namespace weft::target::x86_64
