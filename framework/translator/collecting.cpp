#include "translator/collecting.hpp"

#include <fmt/format.h>
#include <llvm/IR/InstIterator.h>

#include "translator/exceptions.hpp"
#include "translator/hints.hpp"

namespace weft::translator {

using namespace llvm;

Collecting::Collecting(const Module& module) {
  const auto calls_one = [&](const Instruction& each) {
    return isa<CallBase>(each) && (*this)(cast<CallBase>(each));
  };
  for (bool changed = true; changed;) {
    changed = false;
    for (const Function& function : module) {
      if (!(*this)(function) && (function.hasFnAttribute(annotation::may_collect) ||
                                 any_of(instructions(function), calls_one))) {
        functions_.insert(&function);
        if (function.hasAddressTaken()) {
          types_.insert(function.getFunctionType());
        }
        changed = true;
      }
    }
  }
}

bool Collecting::operator()(const CallBase& call) const {
  if (const auto* callee = dyn_cast<Function>(call.getCalledOperand())) {
    return (*this)(*callee);
  }
  // An exception's destructor is as unseen when a stand-in calls it as when the library does.
  return !call.isInlineAsm() && !is_stand_in(*call.getFunction()) &&
         types_.contains(call.getFunctionType());
}

std::set<Problem> use_after_collection(const CallBase& collection, const Instruction& user,
                                       const Stale& stale) {
  const auto without_arguments = [](const std::string& name) {
    return name.starts_with("operator") ? name : name.substr(0, name.find_first_of("<("));
  };
  const SourceLine line = source_line_beside(collection, user);
  std::set<Problem> problems;
  if (is_library(line.file)) {
    for (const SourceLine& call : authors_calls_of(*collection.getFunction())) {
      problems.emplace(call, fmt::format("the library code that is called here may collect, and "
                                         "goes on with {} from before that",
                                         stale.kind));
    }
  }
  if (problems.empty()) {
    const std::string callee = without_arguments(callee_beside(collection, user));
    const SourceLine later = source_line_beside(user, collection);
    problems.emplace(
        line, fmt::format("{} may collect, and {} is {} at {}:{}",
                          callee.empty() ? "this indirect call" : "'" + callee + "'",
                          stale.variable.empty()
                              ? fmt::format("{} from before it", stale.kind)
                              : fmt::format("'{}', {} from before it,", stale.variable, stale.kind),
                          stale.verb, later.file, later.line));
  }
  return problems;
}

}  // namespace weft::translator
