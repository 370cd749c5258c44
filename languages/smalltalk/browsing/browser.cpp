#include "browsing/browser.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <boost/algorithm/string/replace.hpp>

#include "browsing/file_out.hpp"
#include "loading/loader.hpp"
#include "loading/methods.hpp"

namespace st {
namespace {

void add_selectors(std::set<std::string>& selectors, std::span<const KernelMethod> methods) {
  for (const KernelMethod& method : methods) {
    if (!method.is_clash) {
      selectors.emplace(method.selector);
    }
  }
}

void add_selectors(std::set<std::string>& selectors, const Class& side) {
  add_selectors(selectors, side.kernel_methods);
  for (const Code* method : side.methods.bases()) {
    if (!method->is_clash) {
      selectors.insert(method->selector->name);
    }
  }
  for (const Partial* partial : side.methods.partials()) {
    selectors.insert(partial->code->selector->name);
  }
}

/// The excerpt starts after the indentation of its first line, so the other lines lose that too.
std::string listing_of(const Code& method) {
  const std::string_view before = method.source->text().substr(0, method.excerpt.start.offset);
  const std::string_view margin = before.substr(before.rfind('\n') + 1);  // npos wraps to 0.
  std::string text = method.source->text_of(method.excerpt);
  std::ranges::replace(text, '\r', '\n');
  if (margin.find_first_not_of(" \t") == std::string_view::npos) {
    boost::replace_all(text, '\n' + std::string(margin), "\n");
  }
  return fmt::format("\"{} ({}:{})\"\n{}", method.name(), method.source->name(),
                     method.excerpt.start.line, text);
}

}  // namespace

std::set<std::string> Browser::variables() const { return workspace_.variables.names; }

std::set<std::string> Browser::globals() const {
  std::set<std::string> names = vm_.bound_globals(Space::User);
  for (const KernelClass& entry : kernel_classes()) {
    names.emplace(entry.name);
  }
  return names;
}

const Class* Browser::class_of_name(const std::string& name) const {
  Ref value;
  if (const auto cell = workspace_.cells.find(name); cell != workspace_.cells.end()) {
    value = weft::slot(cell->second.get(), 0);
  } else if (Symbol* symbol = vm_.find_symbol(name)) {
    value = vm_.global(*symbol, Space::User).value.get();
  }
  if (!value.is_null()) {
    return vm_.class_at(class_index_of(weft::follow(value)));
  }
  return kernel_class_named(name) != nullptr ? kernel_class(name)->metaclass : nullptr;
}

const Class* Browser::kernel_class(const std::string& name) const {
  return &st::kernel_class(vm_, name);
}

const Class* Browser::class_of_class(const Class& cls) const {
  return cls.metaclass != nullptr ? cls.metaclass : vm_.class_at(metaclass_class);
}

const Class* Browser::described_by(const Class& metaclass) { return metaclass.sole_instance.get(); }

std::set<std::string> Browser::selectors(const Class* cls) const {
  std::set<std::string> selectors;
  if (cls != nullptr) {
    for (; cls != nullptr; cls = cls->superclass) {
      add_selectors(selectors, *cls);
    }
    return selectors;
  }
  for (const Class& side : vm_.classes()) {
    if (!side.object.get().is_null()) {  // Or its definition has failed.
      add_selectors(selectors, side);
    }
  }
  const std::set<std::string> loaded = vm_.bound_globals(Space::Kernel);
  for (const KernelClass& entry : kernel_classes()) {
    if (!loaded.contains(std::string(entry.name))) {
      add_selectors(selectors, entry.instance_side.methods);
      add_selectors(selectors, entry.class_side.methods);
    }
  }
  return selectors;
}

std::string Browser::source(const std::string& class_name, bool is_class_side,
                            const std::string& selector) const {
  Class* cls = find_class(vm_, class_name);
  if (cls == nullptr) {
    throw ProgramError("there is no class named " + class_name);
  }
  Class* const start = is_class_side && cls->metaclass != nullptr ? cls->metaclass : cls;
  const Symbol& symbol = vm_.intern(selector);
  std::vector<std::string> listings;
  for (Class* side = start; side != nullptr; side = side->superclass) {
    for (const Partial* partial : side->methods.partials_for(symbol)) {
      listings.push_back(listing_of(*partial->code));
    }
    if (const Code* base = read_method(vm_, *side, symbol)) {
      listings.push_back(listing_of(*base));
      break;
    }
  }
  if (listings.empty()) {
    throw ProgramError(start->name + " has no method #" + selector);
  }
  return fmt::format("{}", fmt::join(listings, "\n\n"));
}

FileOut Browser::file_out() const { return write_file_out(vm_); }

}  // namespace st
