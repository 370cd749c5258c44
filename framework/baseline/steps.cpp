#include "baseline/steps.hpp"

#include <algorithm>

#include "ir/primitive.hpp"

namespace weft::baseline {

using ir::Opcode;
using ir::Operation;
using ir::Value;

Steps::Steps(const backend::Request& request) {
  numbering_.variable_count = request.trace.variable_count;
  std::span<backend::Probe> probes = request.inspection.probes;
  std::uint32_t line = 0;
  for (const Operation& operation : request.trace.blocks[0].operations) {
    add(operation, ++line);
    for (; !probes.empty() && probes.front().line == line; probes = probes.subspan(1)) {
      const Value watched = probes.front().value;
      const Value bits = numbering_.new_variable(ir::Type::I64);
      add_made({.opcode = Opcode::Bitcast, .result = bits, .arguments = {watched}}, line);
      add_made({.opcode = Opcode::Call,
                .result = numbering_.new_variable(ir::Type::I1),
                .arguments = {Value::word(reinterpret_cast<ir::Word>(&backend::Probe::see)),
                              Value::word(ir::word_of(probes.data())), bits},
                .flags = {ir::Flag::Direct}},
               line);
    }
  }

  drop_unused();
  last_use.resize(numbering_.variable_count, unused);
  for (std::size_t index = 0; index < list.size(); ++index) {
    for_each_use(*list[index].operation, [&](Value value) {
      if (value.is_variable()) {
        last_use[value.id()] = index;
      }
    });
  }
}

/// Such as the facts of `assume`, which only tier 2 has a use for.
void Steps::drop_unused() {
  std::vector<bool> is_used(numbering_.variable_count);
  std::for_each(list.rbegin(), list.rend(), [&](Step& step) {
    if (is_pure(step.operation->opcode) && !is_used[step.operation->result.id()]) {
      step.operation = nullptr;
      return;
    }
    for_each_use(*step.operation, [&](Value value) {
      if (value.is_variable()) {
        is_used[value.id()] = true;
      }
    });
  });
  std::erase_if(list, [](const Step& step) { return step.operation == nullptr; });
}

void Steps::add(const Operation& operation, std::uint32_t line) {
  if (operation.opcode == Opcode::Result || operation.opcode == Opcode::Thrown) {
    const auto call = std::ranges::find(list.rbegin(), list.rend(), operation.left(),
                                        [](const Step& step) { return step.operation->result; });
    call->outcomes.push_back(&operation);
  } else if (operation.primitive != nullptr && operation.primitive->body.blocks.size() == 1) {
    inline_body(operation, line);
  } else if (operation.opcode != Opcode::Assume) {
    list.push_back({&operation, line});
  }
}

void Steps::add_made(Operation operation, std::uint32_t line) {
  add(made_.emplace_back(std::move(operation)), line);
}

void Steps::inline_body(const Operation& call, std::uint32_t line) {
  const ir::Block& body = call.primitive->body.blocks[0];
  ir::Renaming renaming;
  for (std::size_t index = 0; index < body.parameters.size(); ++index) {
    renaming.bind(body.parameters[index], call.arguments[1 + index]);
  }
  for (const Operation& original : body.operations) {
    Operation operation = renaming.copy(original, numbering_);
    if (operation.opcode == Opcode::Finish) {
      operation.arguments.resize(1, Value::boolean(false));
      operation.opcode = Opcode::Bitcast;
      operation.result = call.result;
    }
    add_made(std::move(operation), line);
  }
}

}  // namespace weft::baseline
