#include "blueprint.hpp"

#include <algorithm>
#include <utility>

namespace lox {

Blueprint::Blueprint(Name name, Members members)
    : ShapeTree(members.fields.size()), name_(name), members_(std::move(members)) {
  for (const Function* function : members_.methods) {
    const Method each{function, methods_.size()};
    define_method(function->name, weft::box_address(&methods_.emplace_back(each)));
    if (*function->name == "init") {
      initializer_ = each;
    }
  }
}

Blueprint& ClassDeclaration::blueprint(const Blueprint* super) {
  Blueprint*& known = by_super_[super];
  if (known == nullptr) {
    Members all = super != nullptr ? super->members() : Members{};
    all.fields.insert(own_.fields.begin(), own_.fields.end());
    for (const Function* function : own_.methods) {
      const auto same = std::ranges::find(all.methods, function->name, &Function::name);
      if (same != all.methods.end()) {
        *same = function;
      } else {
        all.methods.push_back(function);
      }
    }
    known = &blueprints_.try_emplace(all, name_, all).first->second;
  }
  return *known;
}

}  // namespace lox
