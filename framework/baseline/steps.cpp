#include "baseline/steps.hpp"

#include <algorithm>
#include <cassert>

#include "ir/evaluator.hpp"
#include "ir/primitive.hpp"

namespace weft::baseline {

using ir::Opcode;
using ir::Operation;
using ir::Value;

namespace {

bool only_has_result(const Operation& operation) {
  return is_pure(operation.opcode) ||
         (operation.opcode == Opcode::Load && !operation.flags.has(ir::Flag::Volatile));
}

bool does_nothing(const Operation& next) {
  return next.opcode == Opcode::Finish && next.arguments.empty();
}

/// Visits the operations on the likeliest path through a primitive's body. Where that path has
/// nothing left to do, as in a write barrier, it follows the other one instead.
template <class Visitor>
void walk_usual_path(const ir::Trace& body, const Visitor& visit) {
  for (const Operation* next = body.blocks[0].operations.data();; ++next) {
    while (next->opcode == Opcode::Branch && does_nothing(next[1]) &&
           !ir::is_call(body.blocks[next->target].operations[0].opcode)) {
      Operation inverse = *next;
      inverse.arguments[1] = Value::boolean(next->right().is(0));
      visit(inverse, Step::Kind::ToEnd);
      next = body.blocks[next->target].operations.data();
    }
    if (next->opcode == Opcode::Branch) {
      const bool is_over = does_nothing(body.blocks[next->target].operations[0]);
      visit(*next, is_over ? Step::Kind::ToEnd : Step::Kind::ToCall);
    } else {
      visit(*next, Step::Kind::Plain);
    }
    if (next->opcode == Opcode::Finish) {
      return;
    }
  }
}

bool can_inline(const ir::Primitive& primitive) {
  if (primitive.body.blocks.size() <= 1) {
    return !primitive.body.blocks.empty();
  }
  const std::vector<Value>& parameters = primitive.body.blocks[0].parameters;
  bool can = parameters.size() <= 3 && std::ranges::none_of(parameters, [&](Value each) {
               return is_float(each.type()) && parameters.size() > 1;
             });
  bool has_written = false;  // After a store, it is too late to call the function from its start.
  walk_usual_path(primitive.body, [&](const Operation& operation, Step::Kind kind) {
    can = can && !is_call(operation.opcode) && (!has_written || kind != Step::Kind::ToCall);
    has_written = has_written || operation.opcode == Opcode::Store;
  });
  return can;
}

}  // namespace

Steps::Steps(const backend::Request& request) {
  assert(request.trace.blocks.size() == 1);
  numbering_.variable_count = request.trace.variable_count;
  assert(std::ranges::is_sorted(request.probes, {}, &backend::Probe::line));
  std::span<const backend::Probe> probes = request.probes;
  std::uint32_t line = 0;
  list.reserve(2 * request.trace.blocks[0].operations.size());
  const auto add_probes_of_line = [&] {
    for (; !probes.empty() && probes.front().line == line; probes = probes.subspan(1)) {
      const backend::Probe& probe = probes.front();
      const Value bits = numbering_.new_variable(ir::Type::I64);
      add_made({.opcode = Opcode::Bitcast, .result = bits, .arguments = {probe.value}}, line);
      add_made({.opcode = Opcode::Call,
                .result = numbering_.new_variable(ir::Type::I1),
                .arguments = {Value::word(reinterpret_cast<ir::Word>(probe.see)),
                              Value::word(ir::word_of(probe.observer)), bits},
                .flags = {ir::Flag::Direct}},
               line);
    }
  };
  add_probes_of_line();
  for (const Operation& operation : request.trace.blocks[0].operations) {
    add(operation, ++line);
    add_probes_of_line();
  }

  find_last_uses();
}

/// Drops the steps that nothing needs, such as the facts of `assume`, which are for tier 2.
void Steps::find_last_uses() {
  lives.resize(numbering_.variable_count);
  std::uint32_t later_steps = 0;
  std::for_each(list.rbegin(), list.rend(), [&](Step& step) {
    if (step.kind == Step::Kind::Plain && only_has_result(*step.operation) &&
        lives[step.operation->result.id()].last_use == unused) {
      step.operation = nullptr;
      return;
    }
    for_each_use(*step.operation, [&](Value value) {
      if (value.is_variable() && lives[number_of(value)].last_use == unused) {
        lives[number_of(value)].last_use = later_steps;
        step.ends_a_life = true;
      }
    });
    ++later_steps;
  });
  std::erase_if(list, [](const Step& step) { return step.operation == nullptr; });
  for (Life& life : lives) {
    life.last_use = life.last_use != unused ? list.size() - 1 - life.last_use : unused;
  }
  for (std::uint32_t index = 0; index < list.size(); ++index) {
    for (const Value operand : list[index].operation->arguments) {
      if (operand.is_variable()) {
        lives[number_of(operand)].last_operand = index;
      }
    }
  }
}

void Steps::add(const Operation& operation, std::uint32_t line) {
  const bool is_cast = operation.opcode == Opcode::Bitcast || operation.opcode == Opcode::ZExt;
  if (is_cast && operation.left().is_variable()) {
    sources_.resize(std::max<std::size_t>(sources_.size(), numbering_.variable_count), unused);
    sources_[operation.result.id()] = number_of(operation.left());
  } else if (is_outcome_of_call(operation)) {
    const auto call = std::ranges::find(list.rbegin(), list.rend(), operation.left(),
                                        [](const Step& step) { return step.operation->result; });
    assert(call != list.rend() && is_call(call->operation->opcode));
    call->outcomes.push_back(&operation);
  } else if (operation.primitive != nullptr && can_inline(*operation.primitive)) {
    // The body may call another primitive, which needs a renaming of its own.
    ir::Renaming renaming = std::move(spare_renaming_);
    inline_body(operation, line, renaming);
    spare_renaming_ = std::move(renaming);
  } else if (!is_fact(operation.opcode)) {
    list.push_back({&operation, line});
  }
}

void Steps::add_made(Operation operation, std::uint32_t line, Step::Kind kind) {
  const Operation& made = made_.emplace_back(std::move(operation));
  if (kind == Step::Kind::Plain) {
    add(made, line);
  } else {
    list.push_back({&made, line, kind});
  }
}

void Steps::inline_body(const Operation& call, std::uint32_t line, ir::Renaming& renaming) {
  const ir::Trace& body = call.primitive->body;
  const bool has_branches = body.blocks.size() > 1;
  if (has_branches) {
    list.push_back({&call, line, Step::Kind::Begin});
  }
  for (std::size_t index = 0; index < body.blocks[0].parameters.size(); ++index) {
    renaming.bind(body.blocks[0].parameters[index], call.arguments[1 + index]);
  }
  walk_usual_path(body, [&](const Operation& original, Step::Kind kind) {
    Operation operation = renaming.copy(original, numbering_);
    if (const std::optional<Value> folded = ir::fold_constants(operation)) {
      renaming.bind(original.result, *folded);  // Such as the size of an allocation.
      return;
    }
    if (operation.opcode == Opcode::Finish) {
      operation.arguments.resize(1, Value::boolean(false));
      operation.opcode = Opcode::Bitcast;
      operation.result = call.result;
      if (has_branches) {
        operation.arguments.insert(operation.arguments.end(), call.arguments.begin(),
                                   call.arguments.end());
        kind = Step::Kind::End;
      }
    }
    add_made(std::move(operation), line, kind);
  });
}

}  // namespace weft::baseline
