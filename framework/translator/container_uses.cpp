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

/// A struct's name as a demangled name spells it: "class.ns::Name.12" is "ns::Name".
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

void find_library_members(Type* type, std::int64_t offset, const DataLayout& layout,
                          SmallVector<std::int64_t>& found) {
  auto* structure = dyn_cast<StructType>(type);
  if (is_library_scope(struct_name(type))) {
    found.push_back(offset);
  } else if (structure != nullptr) {
    const ArrayRef<TypeSize> offsets = layout.getStructLayout(structure)->getMemberOffsets();
    for (const auto& [member, start] : zip(structure->elements(), offsets)) {
      find_library_members(member, offset + static_cast<std::int64_t>(start), layout, found);
    }
  }
}

/// The view that `address` points into, or null. A view is a local of one of the library's types,
/// such as an iterator.
const AllocaInst* view_at(const Value& address) {
  const auto* local = dyn_cast<AllocaInst>(getUnderlyingObject(&address, 0));
  return local != nullptr && is_library_scope(struct_name(local->getAllocatedType())) ? local
                                                                                      : nullptr;
}

/// Copies and frees a string that LLVM's partial demangler has returned.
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
    // Bitcode names a function's own struct without the function.
    const auto [function, own_name] = type.rsplit(")::");
    return structs_with_references_.contains(type) ||
           (!own_name.empty() && structs_with_references_.contains(own_name));
  }
  const StringRef name = type.take_until([](char letter) { return letter == '<'; });
  const SmallVector<StringRef> arguments = template_arguments(type);
  if (name == "std::unique_ptr") {  // The owner of a single object is often a root provider.
    StringRef element = arguments.front();
    return element.consume_back(" []") && holds_references(element);
  }
  static const Regex wrappers("^std::(pair|tuple|optional|variant|array)$");
  const bool is_programs = !is_library_scope(name) && structs_with_references_.contains(name);
  return (is_container_template(name) || wrappers.match(name) || is_programs) &&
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

SmallVector<std::int64_t> possible_containers(const AllocaInst& local) {
  SmallVector<std::int64_t> found;
  if (!is_registered(local.getAllocatedType())) {
    find_library_members(local.getAllocatedType(), 0, local.getDataLayout(), found);
  }
  return found;
}

ContainerUses::ContainerUses(ContainerHandle handle, LibraryNames& names) : names_(names) {
  derive(*handle.first, handle.second);
}

void ContainerUses::derive(const Value& value, Route route) {
  if (derived_.insert(&value).second) {
    for (const Use& use : value.uses()) {
      note(use, route);
    }
  }
}

void ContainerUses::note(const Use& use, Route route) {
  const auto* user = cast<Instruction>(use.getUser());
  const auto* store = dyn_cast<StoreInst>(user);
  const auto* call = dyn_cast<CallBase>(user);
  if (const auto* address = dyn_cast<GetElementPtrInst>(user)) {
    note_offset(*address, route);
  } else if (isa<PHINode, SelectInst, ExtractValueInst, InsertValueInst>(user)) {
    derive(*user, route);
  } else if (store != nullptr && use.getOperandNo() != StoreInst::getPointerOperandIndex()) {
    note_store_into(*store, *store->getPointerOperand(), route);
  } else if (call != nullptr && !isa<IntrinsicInst>(call) && call->isArgOperand(&use)) {
    note_call(*call, call->getArgOperandNo(&use), route);
  } else if (route.kind == Route::Kind::Element) {
    note_element_access(use);
  } else if (route.kind == Route::Kind::Captures) {
    is_kept_ |= isa<MemTransferInst>(user);
    if (isa<LoadInst>(user) && route.offset == 0) {
      derive(*user, {Route::Kind::Holds, route.within});
    }
  }
}

void ContainerUses::note_offset(const GetElementPtrInst& address, Route route) {
  APInt step(64, 0);
  if (route.kind == Route::Kind::Element) {
    derive(address, route);
  } else if (address.accumulateConstantOffset(address.getDataLayout(), step) &&
             step.getSExtValue() <= route.offset) {
    derive(address, {route.kind, route.offset - step.getSExtValue(), route.within});
  }
}

void ContainerUses::note_store_into(const Instruction& store, const Value& address, Route stored) {
  std::int64_t offset = 0;
  const auto* local = dyn_cast<AllocaInst>(
      GetPointerBaseWithConstantOffset(&address, offset, store.getDataLayout()));
  const bool is_closure = local != nullptr && struct_name(local->getAllocatedType()) == "anon";
  if (is_closure && stored.kind == Route::Kind::Holds) {
    derive(*local, {Route::Kind::Captures, offset, stored.offset});
  } else if (const AllocaInst* view = view_at(address);
             view != nullptr && stored.kind == Route::Kind::Element) {
    derive(*view, stored);
  } else {
    is_kept_ = true;
  }
}

void ContainerUses::note_element_access(const Use& use) {
  const auto* user = cast<Instruction>(use.getUser());
  const bool is_of_view = view_at(*use) != nullptr;
  if (isa<LoadInst>(user)) {
    if (points_into_heap(user->getType())) {
      uses_[user].reads = true;
    } else if (is_of_view && !user->getType()->isIntegerTy()) {
      derive(*user, {Route::Kind::Element});
    }
  } else if (const auto* store = dyn_cast<StoreInst>(user)) {
    uses_[user].fills |= !is_of_view && points_into_heap(store->getValueOperand()->getType());
  } else if (const auto* copy = dyn_cast<MemTransferInst>(user)) {
    const bool is_source = &use == &copy->getRawSourceUse();
    if (!is_of_view) {
      (is_source ? uses_[user].reads : uses_[user].fills) = true;
    } else if (is_source) {
      note_store_into(*copy, *copy->getRawDest(), {Route::Kind::Element});
    }
  }
}

void ContainerUses::note_call(const CallBase& call, unsigned argument, Route route) {
  const Function* callee = call.getCalledFunction();
  const LibraryNames::Function* named = callee != nullptr ? &names_.of(*callee) : nullptr;
  const bool is_library = named != nullptr && named->is_library;
  if (callee != nullptr && !is_library && !callee->isDeclaration() &&
      argument < callee->arg_size()) {
    uses_[&call].passes_to = {callee->getArg(argument), route};
  } else if (route.kind == Route::Kind::Captures) {
    is_kept_ = true;
  } else if (route.offset != 0) {
    return;  // It may as well be the address of a member that stands before the container.
  } else if (call.paramHasAttr(argument, Attribute::StructRet)) {
    uses_[&call].empties = uses_[&call].fills = route.kind == Route::Kind::Holds;
  } else if (is_library) {
    note_library_call(call, argument, *named);
  } else {
    uses_[&call].reads = true;
  }
}

void ContainerUses::note_library_call(const CallBase& call, unsigned argument,
                                      const LibraryNames::Function& callee) {
  static const Regex accessors("^(operator.*|c?r?(begin|end)|data|size|get|next|prev|distance)$");
  const bool is_receiver = callee.is_member && argument == (call.hasStructRetAttr() ? 1 : 0);
  if (callee.is_of_container && is_receiver) {
    note_member_call(call, callee);
  } else if (callee.is_of_container || (!callee.is_member && !accessors.match(callee.name))) {
    ContainerUse& use = uses_[&call];  // A copy, or an algorithm, which may also write.
    use.reads = true;
    use.fills |= !callee.is_member;
    use.goes_on_reading = !callee.is_member;
    return;
  }
  if ((callee.is_constructor && !is_receiver) || call.hasStructRetAttr()) {
    note_store_into(call, *call.getArgOperand(0), {Route::Kind::Element});
  } else if (!call.getType()->isIntegerTy() && !points_into_heap(call.getType())) {
    derive(call, {Route::Kind::Element});
  }
}

void ContainerUses::note_member_call(const CallBase& call, const LibraryNames::Function& member) {
  is_container_ = true;
  ContainerUse& use = uses_[&call];
  if (member.is_constructor || member.name == "resize") {
    // Given only a count, it makes null elements. A constructor takes an allocator after that
    // count.
    const unsigned with_count = member.is_constructor ? 3 : 2;
    const Value* first = call.arg_size() > 1 ? call.getArgOperand(1) : nullptr;
    use.empties =
        member.is_constructor || (isa<Constant>(first) && cast<Constant>(first)->isNullValue());
    use.fills =
        call.arg_size() > with_count || (first != nullptr && !first->getType()->isIntegerTy());
    return;
  }
  static const Regex adding("^(push|emplace|insert|try_emplace|assign|operator=$|swap|reset)");
  use.empties = member.name == "clear" || member.name == "assign" || member.name == "operator=";
  use.fills = adding.match(member.name);
  use.tests_for_empty = member.name == "empty";
  // A lookup compares the keys, which may be references.
  use.reads |= member.name == "find" || member.name == "count" || member.name == "contains";
}

}  // namespace weft::translator
