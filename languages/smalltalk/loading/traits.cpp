#include "loading/traits.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "syntax/lexer.hpp"

namespace st {
namespace {

/// Such a method only says what the class must have, and must not hide what it inherits.
bool is_requirement(const ast::Method& method) {
  return std::ranges::any_of(method.body.children, [](const ast::Node& statement) {
    const bool is_return = statement.kind == ast::Node::Kind::Return;
    return (is_return ? statement.children[0] : statement).name == "explicitRequirement";
  });
}

void flatten(const Vm& vm, ast::Class& definition, ast::Side ast::Class::* which) {
  ast::Side& side = definition.*which;
  std::set<std::string> selectors;
  for (const ast::Method& method : side.methods) {
    selectors.insert(method.selector.text);
  }
  const auto adopt = [&](const ast::Method& method, const std::string& selector) {
    if (!is_requirement(method) && selectors.insert(selector).second) {
      side.methods.emplace_back(method).selector.text = selector;
    }
  };
  for (const ast::TraitUse& use : std::exchange(side.traits, {})) {
    const auto trait = vm.traits.find(use.name.text);
    if (trait == vm.traits.end()) {
      definition.source->fail(use.name.place, "there is no trait named " + use.name.text);
    }
    for (const ast::Name& field : (trait->second.*which).fields) {
      if (std::ranges::count(side.fields, field.text, &ast::Name::text) == 0) {
        side.fields.push_back({field.text, use.name.place});
      }
    }
    for (const ast::Method& method : (trait->second.*which).methods) {
      if (std::ranges::count(use.excluded, method.selector.text) == 0) {
        adopt(method, method.selector.text);
      }
      for (const auto& [alias, original] : use.aliases) {
        if (original != method.selector.text) {
          continue;
        }
        if (arity_of(alias) != arity_of(original)) {
          definition.source->fail(use.name.place,
                                  fmt::format("#{} cannot stand for #{}", alias, original));
        }
        adopt(method, alias);
      }
    }
  }
}

}  // namespace

bool define_trait(Vm& vm, const ast::Class& definition) {
  if (definition.kind == ast::Class::Kind::Trait) {
    vm.traits[definition.name.text] = with_traits(vm, definition);
    return true;
  }
  const auto trait = vm.traits.find(definition.name.text);
  if (definition.kind != ast::Class::Kind::Extension || trait == vm.traits.end()) {
    return false;
  }
  for (const auto side : {&ast::Class::instance_side, &ast::Class::class_side}) {
    std::vector<ast::Method>& methods = (trait->second.*side).methods;
    // The first of one selector counts.
    methods.insert(methods.begin(), (definition.*side).methods.begin(),
                   (definition.*side).methods.end());
  }
  return true;
}

ast::Class with_traits(const Vm& vm, ast::Class definition) {
  flatten(vm, definition, &ast::Class::instance_side);
  flatten(vm, definition, &ast::Class::class_side);
  return definition;
}

}  // namespace st
