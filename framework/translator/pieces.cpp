#include "translator/pieces.hpp"

#include <llvm/ADT/IntEqClasses.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Analysis/TargetLibraryInfo.h>
#include <llvm/IR/Constants.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Instructions.h>
#include <llvm/Support/xxhash.h>
#include <llvm/TargetParser/Triple.h>

#include <bit>
#include <map>

#include "translator/hints.hpp"
#include "translator/source.hpp"

namespace weft::translator {
namespace {

using namespace llvm;

constexpr StringLiteral source_file_attribute = "weft.source_file";

// Sizes of functions are in instructions, before they are optimized.
constexpr unsigned smallest_divided_module = 5000;
constexpr unsigned usual_piece_size = 4000;  // A larger file is divided by its functions' names.
// Each borrower optimizes the function again. The inliner takes about 50 instructions that cost
// anything, and twice as many in a hot loop.
constexpr unsigned largest_borrowed_function = 100;
constexpr unsigned largest_borrowed_by_portal = 250;
constexpr unsigned largest_borrowed_constant = 4096;  // In bytes.

/// What a definition refers to.
struct Mentions {
  SetVector<GlobalValue*> globals;
  SetVector<GlobalValue*> callees;
  SetVector<GlobalValue*> owners_of_labels;  // The functions whose blocks' addresses it takes.

  explicit Mentions(GlobalValue& definition) {
    SmallPtrSet<Constant*, 32> seen;
    add_operands(definition, seen);
    if (auto* function = dyn_cast<Function>(&definition)) {
      for (Instruction& instruction : instructions(*function)) {
        add_operands(instruction, seen);
        if (auto* call = dyn_cast<CallBase>(&instruction);
            call != nullptr && call->getCalledFunction() != nullptr) {
          callees.insert(call->getCalledFunction());
        }
      }
    }
  }

 private:
  void add_operands(User& user, SmallPtrSetImpl<Constant*>& seen) {
    for (Value* operand : user.operands()) {
      if (auto* global = dyn_cast_or_null<GlobalValue>(operand)) {
        globals.insert(global);
      } else if (auto* label = dyn_cast_or_null<BlockAddress>(operand)) {
        owners_of_labels.insert(label->getFunction());
      } else if (auto* constant = dyn_cast_or_null<Constant>(operand);
                 constant != nullptr && seen.insert(constant).second) {
        add_operands(*constant, seen);
      }
    }
  }
};

/// LLVM numbers names that clash, such as `.str.12`, by a counter that every edit disturbs. This
/// names a string by its text, and counts the others apart for each stem.
void give_stable_names(Module& module) {
  std::vector<std::pair<GlobalValue*, std::string>> stems;
  for (GlobalValue& global : module.global_values()) {
    StringRef stem = global.getName();
    while (stem.contains('.') && all_of(stem.rsplit('.').second, isDigit)) {
      stem = stem.rsplit('.').first;
    }
    if (!global.hasLocalLinkage() || (stem == global.getName() && !global.hasPrivateLinkage())) {
      continue;
    }
    const auto* variable = dyn_cast<GlobalVariable>(&global);
    const auto* text = variable != nullptr && global.hasPrivateLinkage()
                           ? dyn_cast<ConstantDataSequential>(variable->getInitializer())
                           : nullptr;
    stems.emplace_back(
        &global, text != nullptr ? "weft.string." + utohexstr(xxh3_64bits(text->getRawDataValues()))
                                 : stem.str());
    global.setName("");
  }
  StringMap<unsigned> counts;
  for (const auto& [global, stem] : stems) {
    global->setName(stem + "." + Twine(++counts[stem]));
  }
}

class Divider {
 public:
  explicit Divider(Module& module) : library_(Triple(module.getTargetTriple())) {
    for (GlobalValue& global : module.global_values()) {
      if (!global.isDeclaration()) {
        numbers_[&global] = definitions_.size();
        definitions_.push_back(&global);
        mentions_.emplace_back(global);
      }
    }
    groups_.grow(definitions_.size());
    sizes_.resize(definitions_.size());
  }

  Division run() {
    group_inseparables();
    group_with_sole_users();
    Division division{.pieces = place_groups(), .promoted = {}};
    for (Piece& piece : division.pieces) {
      borrow(piece);
    }
    for (GlobalValue* global : definitions_) {
      if (shared_.contains(global) && !global->hasAvailableExternallyLinkage()) {
        share(*global, division.promoted);
      }
    }
    return division;
  }

 private:
  void join(unsigned number, GlobalValue* other) {
    if (!other->isDeclarationForLinker()) {
      groups_.join(number, numbers_.at(other));
    }
  }

  /// Groups what an object file can only express together.
  void group_inseparables() {
    DenseMap<const Comdat*, GlobalValue*> comdats;
    StringMap<GlobalValue*> sections;  // A program may count on the order within its own section.
    for (const auto& [number, global] : enumerate(definitions_)) {
      if (global->hasAvailableExternallyLinkage()) {
        continue;
      }
      if (const Comdat* comdat = global->getComdat()) {
        join(number, comdats.try_emplace(comdat, global).first->second);
      }
      if (isa<GlobalVariable>(global) && global->hasSection()) {
        join(number, sections.try_emplace(global->getSection(), global).first->second);
      }
      for (GlobalValue* owner : mentions_[number].owners_of_labels) {
        join(number, owner);
      }
      // Those with appending linkage are LLVM's lists, such as that of the constructors.
      if (isa<GlobalAlias, GlobalIFunc>(global) || global->hasAppendingLinkage()) {
        for (GlobalValue* member : mentions_[number].globals) {
          join(number, member);
          if (global->getName().ends_with(".used")) {  // Inline assembly may name it anywhere.
            shared_.insert(member);
          }
        }
      }
    }
  }

  /// A local that only one definition mentions goes with that, and stays local. LLVM then knows all
  /// its uses, and inlines a function with one call whatever its size.
  void group_with_sole_users() {
    DenseMap<GlobalValue*, SmallVector<unsigned, 1>> users;
    for (const auto& [number, mentions] : enumerate(mentions_)) {
      for (GlobalValue* global : mentions.globals) {
        if (global != definitions_[number]) {
          users[global].push_back(number);
        }
      }
    }
    for (GlobalValue* global : definitions_) {
      const auto* function = dyn_cast<Function>(global);
      if (global->hasLocalLinkage() && users[global].size() == 1 &&
          (function == nullptr || !function->hasAddressTaken())) {
        followers_.insert(global);
        groups_.join(numbers_.at(global), users[global].front());
      }
    }
  }

  /// Includes the functions that will be inlined because they have no other call.
  unsigned size_of(GlobalValue& global) {
    auto* function = dyn_cast<Function>(&global);
    const unsigned number = numbers_.at(&global);
    if (function != nullptr && sizes_[number] == 0) {
      sizes_[number] = function->getInstructionCount();
      for (GlobalValue* callee : mentions_[number].callees) {
        if (followers_.contains(callee) && callee->hasOneUse() &&
            !cast<Function>(callee)->hasFnAttribute(Attribute::NoInline)) {
          sizes_[number] += size_of(*callee);
        }
      }
    }
    return sizes_[number];
  }

  std::vector<Piece> place_groups() {
    struct Group {
      std::vector<GlobalValue*> members;
      StringRef name;  // That of its first function which follows no other, if it has one.
      StringRef file;
      unsigned size = 0;
    };
    groups_.compress();
    std::vector<Group> groups(groups_.getNumClasses());
    for (const auto& [number, global] : enumerate(definitions_)) {
      if (global->hasAvailableExternallyLinkage()) {
        continue;
      }
      Group& group = groups[groups_[number]];
      group.members.push_back(global);
      if (const auto* function = dyn_cast<Function>(global)) {
        group.size += function->getInstructionCount();
        if (group.name.empty() && !followers_.contains(global)) {
          group.name = function->getName();
          group.file = function->getFnAttribute(source_file_attribute).getValueAsString();
        }
      }
    }
    const auto is_large = [](const Group& group) { return group.size > usual_piece_size / 2; };
    StringMap<unsigned> file_sizes;
    for (const Group& group : groups) {
      file_sizes[group.file] += is_large(group) ? 0 : group.size;
    }
    std::map<std::pair<StringRef, std::uint64_t>, Piece> pieces;
    for (const Group& group : groups) {
      // A power of two changes seldom as the file grows.
      const unsigned parts = std::bit_ceil(1 + (file_sizes[group.file] / usual_piece_size));
      const std::uint64_t hash = xxh3_64bits(group.name);
      const bool stands_alone = is_large(group) || group.name.empty();
      for (GlobalValue* member : group.members) {
        pieces[{group.file, stands_alone ? hash : hash % parts}].own.insert(member);
      }
    }
    std::vector<Piece> placed;
    placed.reserve(pieces.size());
    for (auto& [key, piece] : pieces) {
      placed.push_back(std::move(piece));
    }
    return placed;
  }

  bool can_be_borrowed(GlobalValue& global, GlobalValue& user) {
    if (global.isDeclaration() || global.isInterposable() ||
        !mentions_[numbers_.at(&global)].owners_of_labels.empty()) {
      return false;
    }
    if (const auto* function = dyn_cast<Function>(&global)) {
      const bool is_called = mentions_[numbers_.at(&user)].callees.contains(&global);
      return is_called && !function->hasFnAttribute(Attribute::NoInline) &&
             none_of(*function, [](const BasicBlock& block) { return block.hasAddressTaken(); }) &&
             (function->hasFnAttribute(Attribute::AlwaysInline) ||
              size_of(global) <= (is_portal(cast<Function>(user)) ? largest_borrowed_by_portal
                                                                  : largest_borrowed_function));
    }
    const auto* variable = dyn_cast<GlobalVariable>(&global);
    return variable != nullptr && variable->isConstant() && variable->hasDefinitiveInitializer() &&
           global.getParent()->getDataLayout().getTypeAllocSize(variable->getValueType()) <=
               largest_borrowed_constant;
  }

  /// Also notes what the piece needs of the others.
  void borrow(Piece& piece) {
    std::vector<GlobalValue*> pending = piece.own.getArrayRef().vec();
    while (!pending.empty()) {
      GlobalValue* user = pending.back();
      pending.pop_back();
      for (GlobalValue* global : mentions_[numbers_.at(user)].globals) {
        if (piece.own.contains(global)) {
          continue;
        }
        shared_.insert(global);
        if (can_be_borrowed(*global, *user) && piece.borrowed.insert(global)) {
          pending.push_back(global);
        }
      }
    }
  }

  /// Makes sure that its own piece emits it, and that the others can link to it.
  void share(GlobalValue& global, std::vector<std::string>& promoted) const {
    if (global.hasLinkOnceLinkage()) {
      global.setLinkage(GlobalValue::getWeakLinkage(global.hasLinkOnceODRLinkage()));
    } else if (global.hasLocalLinkage()) {
      // A global `index` would be taken for the C library's, and objcopy reads only plain names.
      std::string name = global.getName().str();
      std::ranges::replace_if(
          name, [](char each) { return isSpace(each) || each == '#' || each == '\1'; }, '_');
      LibFunc known{};
      global.setName(library_.getLibFunc(name, known) ? name + ".local" : name);
      global.setLinkage(GlobalValue::ExternalLinkage);
      global.setVisibility(GlobalValue::HiddenVisibility);
      promoted.push_back(global.getName().str());
    }
  }

  TargetLibraryInfoImpl library_;
  std::vector<GlobalValue*> definitions_;
  DenseMap<GlobalValue*, unsigned> numbers_;  // Indices into definitions_ and the next three.
  std::vector<Mentions> mentions_;
  std::vector<unsigned> sizes_;
  IntEqClasses groups_;
  DenseSet<GlobalValue*> followers_;  // Those that go with their only user.
  DenseSet<GlobalValue*> shared_;     // Those that a piece other than their own mentions.
};

/// Whether the assembly outside of functions may define something. libstdc++ only declares a name.
bool has_own_assembly(const Module& module) {
  return any_of(split(module.getModuleInlineAsm(), '\n'), [](StringRef line) {
    return !line.trim().empty() && (!line.trim().starts_with(".globl ") || line.contains(';'));
  });
}

/// Sanitizers and profilers make tables for a whole module.
bool is_instrumented(const Module& module) {
  return module.getNamedMetadata("llvm.gcov") != nullptr ||
         any_of(module, [](const Function& function) {
           return function.hasFnAttribute(Attribute::SanitizeAddress) ||
                  function.hasFnAttribute(Attribute::SanitizeThread) ||
                  function.getName().starts_with("llvm.instrprof.");
         });
}

}  // namespace

void note_source_files(Module& module) {
  for (Function& function : module) {
    if (function.getSubprogram() != nullptr && !function.isDeclaration()) {
      const std::string file = source_line_of(function).file;
      function.addFnAttr(source_file_attribute, is_library(file) ? "library" : file);
    }
  }
}

bool is_worth_dividing(const Module& module) {
  return module.getInstructionCount() >= smallest_divided_module && !has_own_assembly(module) &&
         !is_instrumented(module);
}

Division divide(Module& module) {
  give_stable_names(module);
  for (StructType* type : module.getIdentifiedStructTypes()) {
    type->setName("");  // These are numbered too, and no longer matter.
  }
  return Divider(module).run();
}

}  // namespace weft::translator
