#include "translator/containers.hpp"

#include <fmt/format.h>
#include <llvm/ADT/SetVector.h>
#include <llvm/IR/CFG.h>
#include <llvm/IR/InstIterator.h>

#include <map>
#include <set>

#include "translator/collecting.hpp"
#include "translator/container_uses.hpp"
#include "translator/source.hpp"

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
  const CallBase* collection = nullptr;  ///< With `reader`, the first fault that was found.
  const Instruction* reader = nullptr;
};

class ContainerChecker {
 public:
  explicit ContainerChecker(const Module& module) : collecting_(module), names_(module) {}

  void check(const Function& function) {
    if (function.isDeclaration() || !collecting_(function) || names_.of(function).is_library) {
      return;
    }
    for (const Instruction& local : function.getEntryBlock()) {
      if (!isa<AllocaInst>(local) || !is_unrooted_container(local)) {
        continue;
      }
      if (const Outcome outcome = follow(local, function, {}); outcome.reader != nullptr) {
        report(*outcome.collection, *outcome.reader);
      }
    }
  }

  std::set<std::pair<Place, std::string>> faults;

 private:
  const ContainerUses& uses_of(const Value& object) {
    return uses_.try_emplace(&object, object, names_).first->second;
  }

  bool is_unrooted_container(const Value& local) {
    bool is_container = false;
    SetVector<const Value*> aliases;
    aliases.insert(&local);
    for (std::size_t next = 0; next < aliases.size(); ++next) {
      const ContainerUses& uses = uses_of(*aliases[next]);
      if (uses.is_kept()) {
        return false;
      }
      is_container |= uses.is_container();
      for (const auto& [instruction, use] : uses.all()) {
        if (use.passes_to != nullptr) {
          aliases.insert(use.passes_to);
        }
      }
    }
    return is_container;
  }

  /// A recursive call is taken to leave the contents as they are.
  Outcome follow_into(const Argument& parameter, Contents at_entry) {
    const auto [known, is_new] =
        outcomes_.try_emplace({&parameter, at_entry.age}, Outcome{at_entry});
    if (is_new) {
      known->second = follow(parameter, *parameter.getParent(), at_entry);
    }
    return known->second;
  }

  void step(const Instruction& instruction, const ContainerUse& use, Contents& contents,
            Outcome& outcome) {
    if (use.reads && contents.age == Contents::Age::Stale && outcome.reader == nullptr) {
      outcome.collection = contents.collection;
      outcome.reader = &instruction;
    }
    if (use.passes_to != nullptr) {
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
    }
    if (use.empties) {
      contents = {};
    }
    if (use.fills && contents.age == Contents::Age::None) {
      contents = {Contents::Age::Fresh};
    }
  }

  Outcome follow(const Value& object, const Function& function, Contents at_entry) {
    const ContainerUses& uses = uses_of(object);
    Outcome outcome;
    DenseMap<const BasicBlock*, Contents> at_starts{{&function.getEntryBlock(), at_entry}};
    SmallVector<const BasicBlock*> pending{&function.getEntryBlock()};
    while (!pending.empty()) {
      const BasicBlock* block = pending.pop_back_val();
      Contents contents = at_starts[block];
      for (const Instruction& instruction : *block) {
        if (instruction.isLifetimeStartOrEnd() && instruction.getOperand(1) == &object) {
          contents = {};
        }
        step(instruction, uses.all().lookup(&instruction), contents, outcome);
      }
      if (isa<ReturnInst>(block->getTerminator()) && contents.age > outcome.at_exit.age) {
        outcome.at_exit = contents;
      }
      for (const BasicBlock* successor : successors(block)) {
        const auto [known, is_new] = at_starts.try_emplace(successor, contents);
        if (is_new || contents.age > known->second.age) {
          known->second = contents;
          pending.push_back(successor);
        }
      }
    }
    return outcome;
  }

  void report(const CallBase& collection, const Instruction& reader) {
    const Function* callee = collection.getCalledFunction();
    const Place later = place_beside(reader, collection);
    faults.emplace(
        place_beside(collection, reader),
        fmt::format("{} may collect, and a container of weft::Refs from before it is read at {}:{}",
                    callee != nullptr ? "'" + name_of(*callee) + "'" : "this indirect call",
                    later.file, later.line));
  }

  Collecting collecting_;
  LibraryNames names_;
  std::map<const Value*, ContainerUses> uses_;
  std::map<std::pair<const Argument*, Contents::Age>, Outcome> outcomes_;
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
