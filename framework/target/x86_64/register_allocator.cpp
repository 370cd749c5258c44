#include "target/x86_64/register_allocator.hpp"

#include <algorithm>
#include <cassert>

namespace weft::target::x86_64 {
namespace {

constexpr std::size_t first_volatile = variable_registers.size() - volatile_registers.size();

}  // namespace

using ir::Value;

Operand RegisterAllocator::operand_of(Value value) const {
  return value.is_variable() ? homes_[steps_.number_of(value)]
                             : Operand{Operand::Kind::Constant, 0, value};
}

RegisterAllocator::Tenant* RegisterAllocator::tenant_at(const Operand& operand) {
  if (operand.kind != Operand::Kind::Register) {
    return nullptr;
  }
  const auto* found = std::ranges::find(variable_registers, operand.index, &Register::getIdx);
  return found != variable_registers.end() ? &tenants_.at(found - variable_registers.begin())
                                           : nullptr;
}

// ---- Reading -----------------------------------------------------------------------------------

void RegisterAllocator::read(const Register& into, const Operand& operand) {
  assert(operand.kind != Operand::Kind::Nowhere && "a variable is read outside its life");
  if (operand.kind == Operand::Kind::Constant) {
    code_.mov(into, operand.constant.bits());
    if (operand.constant.is_handle()) {
      code_.mov(into, qword[into]);
    }
  } else if (operand.kind == Operand::Kind::Frame) {
    code_.mov(into, frame_word(operand.index));
  } else if (Register(operand.index) != into) {
    code_.mov(into, Register(operand.index));
  }
}

void RegisterAllocator::read(const Register& into, Value value) {
  const Operand operand = operand_of(value);
  if (Tenant* tenant = tenant_at(operand)) {
    tenant->last_read = step_;
  }
  read(into, operand);
}

Register RegisterAllocator::in_register(Value value, const Register& spare) {
  const Register chosen =
      tenant_at(operand_of(value)) != nullptr ? Register(operand_of(value).index) : spare;
  read(chosen, value);
  return chosen;
}

void RegisterAllocator::store(const Xbyak::Address& into, const Operand& operand) {
  if (is_immediate(operand.constant)) {
    code_.mov(into, operand.constant.bits());
  } else if (operand.kind == Operand::Kind::Register) {
    code_.mov(into, Register(operand.index));
  } else {
    read(rcx, operand);
    code_.mov(into, rcx);
  }
}

void RegisterAllocator::read_all(std::span<const Register> targets,
                                 std::span<const Operand> sources) {
  assert(sources.size() <= targets.size());
  struct Move {
    std::uint32_t to;
    std::uint32_t from;
  };
  boost::container::small_vector<Move, ir::register_arguments> moves;
  for (std::size_t index = 0; index < sources.size(); ++index) {
    if (sources[index].kind == Operand::Kind::Register) {
      moves.push_back({Operand::in(targets[index]).index, sources[index].index});
    }
  }
  while (!moves.empty()) {
    const auto free = std::ranges::find_if(moves, [&](const Move& move) {
      return move.to == move.from || std::ranges::count(moves, move.to, &Move::from) == 0;
    });
    if (free != moves.end()) {
      read(Register(free->to), Operand{Operand::Kind::Register, free->from});
      moves.erase(free);
      continue;
    }
    // Only cycles are left, and an exchange shortens one of them.
    const Move swapped = moves.back();
    moves.pop_back();
    code_.xchg(Register(swapped.to), Register(swapped.from));
    std::ranges::find(moves, swapped.to, &Move::from)->from = swapped.from;
  }
  for (std::size_t index = 0; index < sources.size(); ++index) {
    if (sources[index].kind != Operand::Kind::Register) {
      read(targets[index], sources[index]);
    }
  }
}

// ---- Defining and freeing ----------------------------------------------------------------------

void RegisterAllocator::release_last_uses() {
  for_each_use(*steps_.list[step_].operation, [&](Value value) {
    if (!value.is_variable() || last_use(value) != step_) {
      return;
    }
    const Operand operand = std::exchange(home_of(value), {});
    if (operand.kind == Operand::Kind::Frame) {
      free_words_.push_back(operand.index);
    } else if (Tenant* tenant = tenant_at(operand)) {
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
  if (const Value variable = std::exchange(tenant, {}).variable; variable.is_variable()) {
    assert(!is_pinned_);
    const Operand home = new_frame_word();
    store(frame_word(home.index), std::exchange(home_of(variable), home));
  }
}

RegisterAllocator::Tenant& RegisterAllocator::best_to_take() {
  return *std::ranges::min_element(tenants_, {}, [](const Tenant& each) {
    return std::pair(each.variable.is_variable(), each.last_read);
  });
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
  const Register& home = variable_registers.at(&tenant - tenants_.data());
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
      home_of(variable) = {Operand::Kind::Frame, first_shelter_word_ + index};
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
