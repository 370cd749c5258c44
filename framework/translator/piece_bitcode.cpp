#include "translator/piece_bitcode.hpp"

#include <llvm/Bitcode/BitcodeWriter.h>
#include <llvm/IR/DebugInfoMetadata.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/Transforms/Utils/Cloning.h>

namespace weft::translator {
namespace {

using namespace llvm;

/// CloneModule would declare every global of the whole. This declares each at its first mention.
class PieceCopier final : public ValueMaterializer {
 public:
  PieceCopier(const Piece& piece, const Module& whole)
      : piece_(piece), whole_(whole), module_("interpreter", whole.getContext()) {
    module_.setDataLayout(whole.getDataLayout());
    module_.setTargetTriple(whole.getTargetTriple());
    module_.setModuleInlineAsm(whole.getModuleInlineAsm());
  }

  const Module& run() {
    const auto definitions = to_vector(concat<GlobalValue* const>(piece_.own, piece_.borrowed));
    for (GlobalValue* global : definitions) {
      copy_of(global);
    }
    // Functions come first, since a variable may hold the addresses of their blocks.
    for (GlobalValue* global : definitions) {
      if (auto* function = dyn_cast<Function>(global)) {
        copy_body(*function);
      }
    }
    for (GlobalValue* global : definitions) {
      finish_definition(*global);
    }
    for (const NamedMDNode& list : whole_.named_metadata()) {
      if (list.getName() != "llvm.dbg.cu") {
        for (const MDNode* node : list.operands()) {
          module_.getOrInsertNamedMetadata(list.getName())->addOperand(copy_of(*node));
        }
      }
    }
    list_compile_units();
    return module_;
  }

  Value* materialize(Value* value) override {
    auto* global = dyn_cast<GlobalValue>(value);
    if (global == nullptr) {
      return nullptr;
    }
    // What is out of reach can be mentioned only by debug information, as a template's argument.
    if ((global->hasLocalLinkage() || global->hasLinkOnceLinkage()) &&
        !piece_.own.contains(global)) {
      return PoisonValue::get(global->getType());
    }
    GlobalValue* copy = declare(*global);
    copy->setVisibility(global->getVisibility());
    copy->setDSOLocal(global->isDSOLocal());
    copy->setUnnamedAddr(global->getUnnamedAddr());
    copy->setThreadLocalMode(global->getThreadLocalMode());
    if (global->hasExternalWeakLinkage()) {
      copy->setLinkage(GlobalValue::ExternalWeakLinkage);
    }
    return copy;
  }

 private:
  Constant* copy_of(const Constant* constant) {
    return MapValue(constant, copies_, RF_None, nullptr, this);
  }

  MDNode* copy_of(const MDNode& node) {
    return MapMetadata(&node, copies_, RF_None, nullptr, this);
  }

  GlobalValue* declare(GlobalValue& global) {
    constexpr auto external = GlobalValue::ExternalLinkage;
    Type* type = global.getValueType();
    const unsigned space = global.getAddressSpace();
    if (isa<GlobalAlias>(global) && piece_.own.contains(&global)) {
      return GlobalAlias::create(type, space, external, global.getName(), &module_);
    }
    if (isa<GlobalIFunc>(global) && piece_.own.contains(&global)) {
      return GlobalIFunc::create(type, space, external, global.getName(), nullptr, &module_);
    }
    if (auto* signature = dyn_cast<FunctionType>(type)) {
      Function* copy = Function::Create(signature, external, space, global.getName(), &module_);
      if (const auto* function = dyn_cast_or_null<Function>(
              isa<GlobalAlias>(global) ? global.getAliaseeObject() : &global)) {
        copy->setCallingConv(function->getCallingConv());
      }
      if (const auto* function = dyn_cast<Function>(&global)) {
        copy->setAttributes(function->getAttributes());
      }
      return copy;
    }
    auto* copy = new GlobalVariable(module_, type, false, external, nullptr, global.getName(),
                                    nullptr, GlobalValue::NotThreadLocal, space);
    if (const auto* variable = dyn_cast<GlobalVariable>(&global)) {
      copy->copyAttributesFrom(variable);
      copy->setConstant(variable->isConstant());
    }
    return copy;
  }

  void copy_body(const Function& function) {
    auto* copy = cast<Function>(copy_of(&function));
    for (const auto& [parameter, copied] : zip(function.args(), copy->args())) {
      copies_[&parameter] = &copied;
    }
    SmallVector<ReturnInst*> returns;
    CloneFunctionInto(copy, &function, copies_, CloneFunctionChangeType::ClonedModule, returns, "",
                      nullptr, nullptr, this);
    for (Instruction& instruction : instructions(*copy)) {
      instruction.setMetadata("srcloc", nullptr);  // It is an offset into the preprocessed source.
    }
  }

  void finish_definition(GlobalValue& global) {
    auto* copy = cast<GlobalValue>(copy_of(&global));
    const bool is_own = piece_.own.contains(&global);
    copy->setLinkage(is_own ? global.getLinkage() : GlobalValue::AvailableExternallyLinkage);
    if (auto* alias = dyn_cast<GlobalAlias>(&global)) {
      cast<GlobalAlias>(copy)->setAliasee(copy_of(alias->getAliasee()));
      return;
    }
    if (auto* chosen = dyn_cast<GlobalIFunc>(&global)) {
      cast<GlobalIFunc>(copy)->setResolver(copy_of(chosen->getResolver()));
    } else if (auto* variable = dyn_cast<GlobalVariable>(&global)) {
      cast<GlobalVariable>(copy)->setInitializer(copy_of(variable->getInitializer()));
      SmallVector<std::pair<unsigned, MDNode*>> attachments;
      if (is_own) {
        variable->getAllMetadata(attachments);
      }
      for (const auto& [kind, node] : attachments) {
        cast<GlobalVariable>(copy)->addMetadata(kind, *copy_of(*node));
        own_variables_.insert(node);
      }
    }
    if (const Comdat* comdat = global.getComdat(); comdat != nullptr && is_own) {
      Comdat* copied = module_.getOrInsertComdat(comdat->getName());
      copied->setSelectionKind(comdat->getSelectionKind());
      cast<GlobalObject>(copy)->setComdat(copied);
    }
  }

  /// Each unit describes only this piece's variables, or a debugger might find one without its
  /// address.
  void list_compile_units() {
    for (const DICompileUnit* unit : whole_.debug_compile_units()) {
      SmallVector<Metadata*> variables;
      for (const DIGlobalVariableExpression* variable : unit->getGlobalVariables()) {
        if (own_variables_.contains(variable)) {
          variables.push_back(copy_of(*variable));
        }
      }
      if (!variables.empty() || copies_.getMappedMD(unit)) {
        auto* copy = cast<DICompileUnit>(copy_of(*unit));
        copy->replaceGlobalVariables(MDTuple::get(module_.getContext(), variables));
        module_.getOrInsertNamedMetadata("llvm.dbg.cu")->addOperand(copy);
      }
    }
  }

  const Piece& piece_;
  const Module& whole_;
  Module module_;
  ValueToValueMapTy copies_;
  SmallPtrSet<const MDNode*, 8> own_variables_;  // Their descriptions, in the whole.
};

}  // namespace

std::string bitcode_of(const Piece& piece, const Module& whole) {
  std::string bitcode;
  raw_string_ostream stream(bitcode);
  WriteBitcodeToFile(PieceCopier(piece, whole).run(), stream);
  return bitcode;
}

}  // namespace weft::translator
