#include "objects/code_space.hpp"

#include <algorithm>

#include "layers/partial.hpp"

namespace st {
namespace {

// Roughly what the syntax tree and the code take.
constexpr std::size_t bytes_per_method = 2048;
constexpr std::size_t bytes_per_character = 64;

// A root costs a collection about as much time as this much of the heap.
constexpr std::size_t bytes_per_root = 1024;

constexpr std::size_t least_bytes_to_collect = std::size_t{2} << 20;

using Literals = std::vector<weft::QuasiImmutableRoot*>;

/// Those of its blocks too.
Literals literals_of(Code& code) {
  Literals literals;
  std::vector<Code*> pending = {&code};
  while (!pending.empty()) {
    Code& next = *pending.back();
    pending.pop_back();
    pending.insert(pending.end(), next.blocks.begin(), next.blocks.end());
    for (weft::QuasiImmutableRoot& literal : next.literals) {
      literals.push_back(&literal);
    }
  }
  return literals;
}

/// Points the roots of `code` at its keeper and at what that holds; if it is null, at nothing.
void set_roots(Code& code, Ref keeper) {
  code.keeper_object->set(keeper);
  std::size_t next = 0;
  for (weft::QuasiImmutableRoot* literal : literals_of(code)) {
    literal->set(keeper.is_null() ? keeper : weft::element(keeper, next++));
  }
}

}  // namespace

Code& CodeSpace::new_code() {
  if (unused_.empty()) {
    return codes_.emplace_back();
  }
  Code& code = *unused_.back();
  unused_.pop_back();
  return code;
}

void CodeSpace::index(const Code& code) {
  if (!code.instructions.empty()) {
    by_first_instruction_.emplace(&code.instructions[0], &code);
  }
}

CodePosition CodeSpace::position_of(const Instruction* instruction) const {
  const auto [first, code] = *std::prev(by_first_instruction_.upper_bound(instruction));
  return {code, static_cast<std::size_t>(instruction - first)};
}

void CodeSpace::make_transient(Code& code) {
  const Literals literals = literals_of(code);
  const Ref keeper = weft::allocate(keeper_class, weft::Format::Indexed, literals.size());
  for (std::size_t i = 0; i < literals.size(); ++i) {
    weft::set_element(keeper, i, literals[i]->get());
  }
  code.keeper_object.emplace(keeper);
  transient_.push_back(&code);
  new_bytes_ += bytes_per_method;
}

void CodeSpace::prepare_for(const Source& source, std::size_t roots) {
  const std::size_t all_bytes = weft::heap_statistics().old_bytes + (roots * bytes_per_root) +
                                ((codes_.size() - unused_.size()) * bytes_per_method);
  if (new_bytes_ > std::max(least_bytes_to_collect, all_bytes / 2)) {
    collect();
  }
  new_bytes_ += source.is_transient() ? source.text().size() * bytes_per_character : 0;
}

void CodeSpace::collect() {
  const auto is_held = [](const Code* code) { return code->holders != 0; };
  const auto loose = std::ranges::partition(transient_, is_held);
  const std::vector<Code*> suspects(loose.begin(), loose.end());
  const weft::Root keepers(weft::allocate_weak(keeper_class, suspects.size(), 0));
  transient_.erase(loose.begin(), loose.end());
  for (std::size_t i = 0; i < suspects.size(); ++i) {
    weft::set_element(keepers.get(), i, suspects[i]->keeper_object->get());
    set_roots(*suspects[i], Ref());
  }
  weft::collect_all();
  for (std::size_t i = 0; i < suspects.size(); ++i) {
    if (const Ref keeper = weft::element(keepers.get(), i); keeper != nil()) {
      set_roots(*suspects[i], keeper);
      transient_.push_back(suspects[i]);
    } else {
      free(*suspects[i]);
    }
  }
  new_bytes_ = 0;
}

void CodeSpace::free(Code& code) {
  if (code.partial && code.partial->guard != nullptr) {
    --code.partial->guard->holders;
  }
  if (code.layered.get() != nullptr) {
    code.layered->for_each_method([](const Code& method) { --method.holders; });
  }
  for (Code* block : code.blocks) {
    free(*block);
  }
  if (!code.instructions.empty()) {
    by_first_instruction_.erase(&code.instructions[0]);
  }
  std::destroy_at(&code);
  weft::forget_code(&code);
  unused_.push_back(std::construct_at(&code));
}

}  // namespace st
