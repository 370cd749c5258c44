#include "translator/container_uses.hpp"

#include <llvm/Analysis/ValueTracking.h>
#include <llvm/Demangle/Demangle.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/Support/Regex.h>

#include "translator/local_accesses.hpp"

namespace weft::translator {
namespace {

using namespace llvm;

bool is_library_scope(StringRef name) {
  return name == "std" || name == "__gnu_cxx" || name.starts_with("std::") ||
         name.starts_with("__gnu_cxx::") || name.starts_with("boost::");
}

bool is_container_template(StringRef name) {
  static const Regex containers(
      "^(std::(__cxx11::)?|boost::container::)((small_|static_|stable_)?vector|deque|"
      "(forward_)?list|(unordered_|flat_)?(multi)?(map|set)|stack|(priority_)?queue|unique_ptr)$");
  return containers.match(name);
}

/// As a demangled name spells it: "class.ns::Name.12" is "ns::Name".
StringRef struct_name(const Type* type) {
  const auto* named = dyn_cast<StructType>(type);
  return named != nullptr && named->hasName() ? named->getName().split('.').second.split('.').first
                                              : "";
}

bool is_registered(const Type* type) {
  return struct_name(type) == "weft::RootRegistration" || any_of(type->subtypes(), is_registered);
}

SmallVector<StringRef> template_arguments(StringRef type) {
  SmallVector<StringRef> arguments;
  int depth = 0;
  std::size_t start = 0;
  for (const auto& [index, letter] : enumerate(type)) {
    if (depth == 1 && (letter == ',' || letter == '>')) {
      arguments.push_back(type.slice(start, index).trim());
    }
    depth += letter == '<' || letter == '(' ? 1 : (letter == '>' || letter == ')' ? -1 : 0);
    start = depth == 1 && (letter == '<' || letter == ',') ? index + 1 : start;
  }
  return arguments;
}

/// Takes over what a partial demangler returns.
std::string taken(char* text) {
  const std::unique_ptr<char, decltype(&std::free)> owned(text, &std::free);
  return text != nullptr ? text : "";
}

}  // namespace

LibraryNames::LibraryNames(const Module& module) {
  for (const StructType* type : module.getIdentifiedStructTypes()) {
    if (points_into_heap(type) && !is_registered(type)) {
      structs_with_references_.insert(struct_name(type));
    }
  }
}

bool LibraryNames::holds_references(StringRef type) const {
  type.consume_back(" const");
  if (!type.ends_with(">")) {
    return structs_with_references_.contains(type);
  }
  const StringRef name = type.take_until([](char letter) { return letter == '<'; });
  const SmallVector<StringRef> arguments = template_arguments(type);
  if (name == "std::unique_ptr") {  // A single object often has an owner that is a provider.
    StringRef element = arguments.front();
    return element.consume_back(" []") && holds_references(element);
  }
  static const Regex wrappers("^std::(pair|tuple|optional|variant|array)$");
  return (is_container_template(name) || wrappers.match(name)) &&
         any_of(arguments, [&](StringRef each) { return holds_references(each); });
}

const LibraryNames::Function& LibraryNames::of(const llvm::Function& function) {
  std::unique_ptr<Function>& known = known_[&function];
  if (known) {
    return *known;
  }
  known = std::make_unique<Function>();
  const std::string mangled = function.getName().str();
  ItaniumPartialDemangler demangler;
  if (!demangler.partialDemangle(mangled.c_str()) && demangler.isFunction()) {
    const std::string scope = taken(demangler.getFunctionDeclContextName(nullptr, nullptr));
    known->name = taken(demangler.getFunctionBaseName(nullptr, nullptr));
    known->is_library = is_library_scope(scope);
    known->is_member = scope.ends_with(">");
    known->is_of_container =
        is_container_template(scope.substr(0, scope.find('<'))) && holds_references(scope);
    known->is_constructor = demangler.isCtorOrDtor() && !known->name.starts_with("~");
  }
  return *known;
}

ContainerUses::ContainerUses(const Value& object, LibraryNames& names)
    : object_(object), names_(names) {
  derive(object);
}

void ContainerUses::derive(const Value& value) {
  if (derived_.insert(&value).second) {
    for (const Use& use : value.uses()) {
      note(use);
    }
  }
}

/// A view is another local of one of the library's types, such as an iterator.
bool ContainerUses::is_in_view(const Value& address) const {
  const auto* local = dyn_cast<AllocaInst>(getUnderlyingObject(&address, 0));
  return local != nullptr && local != &object_ &&
         is_library_scope(struct_name(local->getAllocatedType()));
}

/// A pointer into the container is stored there.
void ContainerUses::note_store_into(const Value& address) {
  if (is_in_view(address)) {
    derive(*getUnderlyingObject(&address, 0));
  } else {
    is_kept_ = true;
  }
}

void ContainerUses::note(const Use& use) {
  const auto* user = cast<Instruction>(use.getUser());
  const bool is_of_view = use->getType()->isPointerTy() && is_in_view(*use);
  if (isa<GetElementPtrInst, PHINode, SelectInst, ExtractValueInst, InsertValueInst>(user)) {
    derive(*user);
  } else if (isa<LoadInst>(user)) {
    if (points_into_heap(user->getType())) {
      uses_[user].reads = true;
    } else if (is_of_view && !user->getType()->isIntegerTy()) {
      derive(*user);
    }
  } else if (const auto* store = dyn_cast<StoreInst>(user)) {
    if (use.getOperandNo() != StoreInst::getPointerOperandIndex()) {
      note_store_into(*store->getPointerOperand());
    } else if (!is_of_view && points_into_heap(store->getValueOperand()->getType())) {
      uses_[user].fills = true;
    }
  } else if (const auto* copy = dyn_cast<MemTransferInst>(user)) {
    const bool is_source = &use == &copy->getRawSourceUse();
    if (!is_of_view) {
      (is_source ? uses_[user].reads : uses_[user].fills) = true;
    } else if (is_source) {
      note_store_into(*copy->getRawDest());
    }
  } else if (const auto* call = dyn_cast<CallBase>(user);
             call != nullptr && !isa<IntrinsicInst>(call) && call->isArgOperand(&use)) {
    note_call(*call, call->getArgOperandNo(&use));
  }
}

void ContainerUses::note_call(const CallBase& call, unsigned argument) {
  const Function* callee = call.getCalledFunction();
  static const LibraryNames::Function indirect;
  const LibraryNames::Function& named = callee != nullptr ? names_.of(*callee) : indirect;
  const bool is_result = call.paramHasAttr(argument, Attribute::StructRet);
  if (named.is_library && !is_result) {
    const bool is_receiver = named.is_member && argument == (call.hasStructRetAttr() ? 1 : 0);
    static const Regex accessors("^(operator.*|c?r?(begin|end)|data|size|get|next|prev|distance)$");
    if (named.is_of_container && is_receiver) {
      note_member_call(call, named);
    } else if (named.is_of_container || (!named.is_member && !accessors.match(named.name))) {
      uses_[&call].reads = true;  // A copy, or an algorithm, which may also write.
      uses_[&call].fills |= !named.is_member;
      return;
    }
    if ((named.is_constructor && !is_receiver) || call.hasStructRetAttr()) {
      note_store_into(*call.getArgOperand(0));
    } else if (!call.getType()->isIntegerTy() && !points_into_heap(call.getType())) {
      derive(call);
    }
  } else if (callee != nullptr && !callee->isDeclaration() && !named.is_library &&
             argument < callee->arg_size()) {
    uses_[&call].passes_to = callee->getArg(argument);
  } else if (is_result) {
    uses_[&call].empties = uses_[&call].fills = true;
  } else {
    uses_[&call].reads = true;
    is_kept_ |= named.name == "RootRegistration";
  }
}

void ContainerUses::note_member_call(const CallBase& call, const LibraryNames::Function& member) {
  is_container_ = true;
  ContainerUse& use = uses_[&call];
  if (member.is_constructor || member.name == "resize") {
    // With only a count, its elements are null. A constructor has an allocator after that.
    const unsigned with_count = member.is_constructor ? 3 : 2;
    use.empties = member.is_constructor;
    use.fills = call.arg_size() > with_count ||
                (call.arg_size() > 1 && !call.getArgOperand(1)->getType()->isIntegerTy());
    return;
  }
  static const Regex adding("^(push|emplace|insert|try_emplace|assign|operator=$|swap|reset)");
  use.empties = member.name == "clear" || member.name == "assign" || member.name == "operator=";
  use.fills = adding.match(member.name);
  // A lookup compares the keys, which may be references.
  use.reads |= member.name == "find" || member.name == "count" || member.name == "contains";
}

}  // namespace weft::translator
