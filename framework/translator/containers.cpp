#include "translator/containers.hpp"

#include <llvm/IR/CFG.h>
#include <llvm/IR/PatternMatch.h>

#include <map>
#include <set>

#include "support/llvm_versions.hpp"
#include "translator/collecting.hpp"
#include "translator/container_uses.hpp"
#include "translator/source.hpp"
#include "translator/variables.hpp"

namespace weft::translator {
namespace {

using namespace llvm;

/// What a container may hold at one point. Where paths join, the worst counts.
struct Contents {
  enum class Age : std::uint8_t { None, Fresh, Stale };
  Age age = Age::None;
  const CallBase* collection = nullptr;  ///< The call that made it stale.
};

struct Outcome {
  Contents at_exit;
  /// The first fault that was found: a call that may collect, and the later read.
  const CallBase* collection = nullptr;
  const Instruction* reader = nullptr;
};

class ContainerChecker {
 public:
  explicit ContainerChecker(const Module& module) : collecting_(module), names_(module) {}

  void check(const Function& function) {
    if (function.isDeclaration() || !collecting_(function) || names_.of(function).is_library) {
      return;
    }
    for (const Instruction& instruction : function.getEntryBlock()) {
      if (const auto* local = dyn_cast<AllocaInst>(&instruction)) {
        for (const std::int64_t offset : possible_containers(*local)) {
          check({local, {Route::Kind::Holds, offset}}, function);
        }
      }
    }
  }

  std::set<Problem> faults;

 private:
  void check(ContainerHandle local, const Function& function) {
    if (is_unrooted_container(local)) {
      if (const Outcome outcome = follow(local, function, {}); outcome.reader != nullptr) {
        const std::string name =
            variable_name(*local.first, source_line_beside(*outcome.reader, *outcome.collection));
        faults.merge(use_after_collection(*outcome.collection, *outcome.reader,
                                          {name, "a container of weft::Refs", "read"}));
      }
    }
  }

  const ContainerUses& uses_of(ContainerHandle handle) {
    return uses_.try_emplace(handle, handle, names_).first->second;
  }

  bool is_unrooted_container(ContainerHandle local) {
    bool is_container = false;
    std::set<ContainerHandle> seen{local};
    for (SmallVector<ContainerHandle> pending{local}; !pending.empty();) {
      const ContainerUses& uses = uses_of(pending.pop_back_val());
      if (uses.is_kept()) {
        return false;
      }
      is_container |= uses.is_container();
      for (const auto& [instruction, use] : uses.all()) {
        if (use.passes_to && seen.insert(*use.passes_to).second) {
          pending.push_back(*use.passes_to);
        }
      }
    }
    return is_container;
  }

  /// A recursive call is taken to leave the contents as they are.
  Outcome follow_into(ContainerHandle parameter, Contents at_entry) {
    const auto [known, is_new] =
        outcomes_.try_emplace({parameter, at_entry.age}, Outcome{at_entry});
    if (is_new) {
      known->second = follow(parameter, *cast<Argument>(parameter.first)->getParent(), at_entry);
    }
    return known->second;
  }

  /// The successor that is taken only when the container is empty, or null.
  static const BasicBlock* successor_if_empty(const BasicBlock& block, const ContainerUses& uses) {
    const auto* branch = dyn_cast<BranchInst>(block.getTerminator());
    if (branch == nullptr || !branch->isConditional()) {
      return nullptr;
    }
    Value* test = branch->getCondition();
    const bool is_negated = match(test, PatternMatch::m_Not(PatternMatch::m_Value(test)));
    const auto* call = dyn_cast<Instruction>(test);
    return call != nullptr && call->getParent() == &block && uses.all().lookup(call).tests_for_empty
               ? branch->getSuccessor(is_negated ? 1 : 0)
               : nullptr;
  }

  void step(const Instruction& instruction, const ContainerUse& use, Contents& contents,
            Outcome& outcome) {
    if (use.reads && contents.age == Contents::Age::Stale && outcome.reader == nullptr) {
      outcome.collection = contents.collection;
      outcome.reader = &instruction;
    }
    if (use.passes_to) {
      const Outcome inside = follow_into(*use.passes_to, contents);
      if (inside.reader != nullptr && outcome.reader == nullptr) {
        const bool was_stale = contents.age == Contents::Age::Stale;
        outcome.collection = was_stale ? contents.collection : inside.collection;
        outcome.reader = was_stale ? &instruction : inside.reader;
      }
      contents = inside.at_exit;
    } else if (const auto* call = dyn_cast<CallBase>(&instruction);
               call != nullptr && contents.age == Contents::Age::Fresh && collecting_(*call)) {
      contents = {Contents::Age::Stale, call};
      if (use.goes_on_reading && outcome.reader == nullptr) {
        outcome.reader = outcome.collection = call;
      }
    }
    if (use.empties) {
      contents = {};
    }
    if (use.fills && contents.age == Contents::Age::None) {
      contents = {Contents::Age::Fresh};
    }
  }

  Outcome follow(ContainerHandle handle, const Function& function, Contents at_entry) {
    const ContainerUses& uses = uses_of(handle);
    Outcome outcome;
    DenseMap<const BasicBlock*, Contents> at_starts{{&function.getEntryBlock(), at_entry}};
    SmallVector<const BasicBlock*> pending{&function.getEntryBlock()};
    while (!pending.empty()) {
      const BasicBlock* block = pending.pop_back_val();
      Contents contents = at_starts[block];
      for (const Instruction& instruction : *block) {
        if (instruction.isLifetimeStartOrEnd() &&
            llvm_versions::local_of_lifetime(instruction) == handle.first) {
          contents = {};
        }
        step(instruction, uses.all().lookup(&instruction), contents, outcome);
      }
      if (isa<ReturnInst>(block->getTerminator()) && contents.age > outcome.at_exit.age) {
        outcome.at_exit = contents;
      }
      for (const BasicBlock* successor : successors(block)) {
        const Contents there =
            successor == successor_if_empty(*block, uses) ? Contents{} : contents;
        const auto [known, is_new] = at_starts.try_emplace(successor, there);
        if (is_new || there.age > known->second.age) {
          known->second = there;
          pending.push_back(successor);
        }
      }
    }
    return outcome;
  }

  Collecting collecting_;
  LibraryNames names_;
  std::map<ContainerHandle, ContainerUses> uses_;
  std::map<std::pair<ContainerHandle, Contents::Age>, Outcome> outcomes_;
};

}  // namespace

void check_containers(const Module& module) {
  ContainerChecker checker(module);
  for (const Function& function : module) {
    checker.check(function);
  }
  if (!checker.faults.empty()) {
    throw SourceError(checker.faults,
                      "keep the Refs in a weft::Frame or a container of Roots, or clear() the "
                      "container before it is filled again");
  }
}

}  // namespace weft::translator
