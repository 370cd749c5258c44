#include "backend/compiled.hpp"

namespace weft::testing {

using ir::Opcode;
using ir::Operation;
using ir::Value;

Compiled::Compiled(backend::Tier tier, const backend::Request& request)
    : request_(request), needs_(request.trace), links_(request.trace.blocks.size()) {
  if (tier == backend::Tier::Optimized) {
    static const std::unique_ptr<backend::Backend> llvm = backend::load_backend();
    const ir::Code function = code_.emplace_back(llvm->compile(request))->function;
    for (ir::BlockId id = 0; id < request.trace.entry_count; ++id) {
      links_[id] = {function, id};
    }
    return;
  }
  const std::vector<ir::Block>& blocks = request.trace.blocks;
  for (ir::BlockId id = 0; id < blocks.size(); ++id) {
    ir::Block line = blocks[id];
    line.parameters.insert(line.parameters.end(), needs_.of(id).begin(), needs_.of(id).end());
    add_line(std::move(line), links_[id]);
  }
}

void Compiled::add_line(ir::Block line, ir::Link& link) {
  for (Operation& operation : line.operations) {
    if (operation.opcode == Opcode::Jump) {
      const std::vector<Value>& more = needs_.of(operation.target);
      operation.opcode = Opcode::Leave;
      operation.address = ir::word_of(&links_[operation.target]);
      operation.arguments.insert(operation.arguments.end(), more.begin(), more.end());
    } else if (operation.opcode == Opcode::Branch) {
      operation.opcode = Opcode::Guard;
      operation.address = ir::word_of(&links_[operation.target]);
      operation.snapshot = ir::Snapshot::of(needs_.of(operation.target));
    } else if (operation.snapshot && !operation.snapshot->deferred.empty()) {
      ir::Block rest = bridge_of(operation);
      ir::Link& onward = links_.emplace_back();
      operation.address = ir::word_of(&onward);
      operation.snapshot = ir::Snapshot::of(rest.parameters);
      add_line(std::move(rest), onward);
    }
  }
  backend::Request request = request_;
  request.trace.blocks = {std::move(line)};
  static baseline::Compiler quick;
  link = {code_.emplace_back(quick.compile(request))->function};
}

}  // namespace weft::testing
