#include "objects/vm.hpp"

#include "objects/strings.hpp"
#include "syntax/lexer.hpp"

namespace st {

Symbol* Vm::find_symbol(std::string_view name) const {
  const auto known = by_name_.find(name);
  return known != by_name_.end() ? known->second : nullptr;
}

WEFT_DONT_LOOK_INSIDE Symbol& Vm::intern(std::string name) {
  if (Symbol* known = find_symbol(name)) {
    return *known;
  }
  Symbol& symbol = symbols_.emplace_back();
  try {
    symbol.name = std::move(name);
    symbol.arity = arity_of(symbol.name);
    symbol.object.set(make_string(symbol.name, &symbol));
    if (std::ranges::binary_search(clashing_selectors(), std::string_view(symbol.name))) {
      Symbol& second = clashes_.emplace_back();
      second.name = symbol.name;
      second.arity = symbol.arity.get();
      second.object.set(symbol.object.get());
      second.in_pharo = &symbol;
      symbol.in_som = &second;
    }
    by_name_.emplace(symbol.name, &symbol);
  } catch (...) {
    symbols_.pop_back();  // Or each refusal would keep its name for good.
    throw;
  }
  symbol_bytes_ += sizeof(Symbol) + symbol.name.size();
  return symbol;
}

WEFT_ELIDABLE Symbol& Vm::selector_named(const char* literal) { return intern(literal); }

WEFT_ELIDABLE Global& Vm::global(Symbol& name, Space space) {
  Global& entry = globals_[{&name, space}];
  entry.name = &name;
  entry.space = space;
  return entry;
}

std::set<std::string> Vm::bound_globals(Space space) const {
  std::set<std::string> names;
  for (const auto& [key, global] : globals_) {
    if (global.space == space && !global.value.get().is_null()) {
      names.insert(global.name->name);
    }
  }
  return names;
}

WEFT_ELIDABLE Class* Vm::class_at(ClassIndex index) const {
  const auto found = class_table_.find(index);
  return found != class_table_.end() ? found->second : nullptr;
}

Class* Vm::as_class(Ref value) const {
  const ClassIndex index = weft::promote(class_index_of(value));
  if (index == metaclass_class) {
    return class_at(weft::identity_hash(value));  // A registered class's hash is its index.
  }
  const Class* metaclass = class_at(index);
  return metaclass != nullptr ? metaclass->sole_instance.get() : nullptr;
}

WEFT_ELIDABLE bool Vm::inherits_at(ClassIndex index, const Class& ancestor,
                                   std::uint64_t /*version*/) const {
  return class_at(index)->inherits_from(ancestor);
}

WEFT_ELIDABLE bool Vm::is_retired_at(ClassIndex index, std::uint64_t /*version*/) const {
  return class_at(index)->index != index;
}

void Vm::note_reshaping() {
  if (!has_reshaped) {
    has_reshaped.set(true);
  }
}

}  // namespace st
