// Finds the loads that a trace makes again because some write between may have changed their
// memory, and blames the first such write. This follows optimizer/memory.cpp in outline only.
#pragma once

#include <map>
#include <tuple>

#include "ir/trace.hpp"

namespace weft::events {

inline bool may_overwrite(const ir::Operation& write, const ir::Operation& load,
                          const ir::AliasTable& aliases) {
  const bool is_other_field = write.opcode == ir::Opcode::Store && write.left() == load.left();
  const bool are_known_addresses =
      write.opcode == ir::Opcode::Store && write.left().is_constant() && load.left().is_constant();
  return !is_other_field && !are_known_addresses && !write.flags.lies_apart_from(load.flags) &&
         aliases.may_change(write.alias, load.alias);
}

/// Maps each such load to the line of that write.
inline std::map<const ir::Operation*, std::uint32_t> find_reloads(const ir::Trace& trace,
                                                                  const ir::AliasTable& aliases) {
  using ir::Opcode;
  constexpr std::size_t most_writes_searched = 64;
  std::vector<const ir::Operation*> writes;
  // For each cell of memory, the number of writes before its latest access.
  std::map<std::tuple<bool, ir::Word, ir::AliasId, std::int64_t>, std::size_t> accesses;
  std::map<const ir::Operation*, std::uint32_t> reloads;
  for (const ir::Operation& each : trace.blocks[0].operations) {
    if (each.opcode == Opcode::Store || each.opcode == Opcode::Fence || is_call(each.opcode)) {
      writes.push_back(&each);
    }
    if ((each.opcode != Opcode::Load && each.opcode != Opcode::Store) || ir::is_area(each.alias) ||
        each.flags.has(ir::Flag::Volatile)) {
      continue;
    }
    const ir::Value base = each.left();
    const auto [latest, is_first] =
        accesses.try_emplace({base.is_constant(), base.is_constant() ? base.bits() : base.id(),
                              each.alias, each.offset});
    const std::size_t end = std::min(writes.size(), latest->second + most_writes_searched);
    for (std::size_t index = latest->second;
         !is_first && each.opcode == Opcode::Load && index < end; ++index) {
      if (may_overwrite(*writes[index], each, aliases)) {
        reloads.emplace(&each, std::uint32_t{writes[index]->origin.line});
        break;
      }
    }
    latest->second = writes.size();
  }
  return reloads;
}

}  // namespace weft::events
