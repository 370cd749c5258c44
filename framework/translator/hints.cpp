#include "translator/hints.hpp"

#include <llvm/Analysis/CFG.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/Constants.h>
#include <llvm/IR/InstIterator.h>

#include <array>

#include "weft/detail/spaces.hpp"

namespace weft::translator {
namespace {

using namespace llvm;

constexpr auto marker_names = std::to_array<StringLiteral>(
    {"weft_hint_merge_point", "weft_hint_can_enter_jit", "weft_hint_guest_call",
     "weft_hint_guest_return", "weft_hint_promote", "weft_hint_is_constant",
     "weft_hint_assert_constant", "weft_hint_we_are_jitted", "weft_hint_assume", "weft_hint_nested",
     "weft_hint_guest_stack", "weft_hint_stack_or_heap", "weft_hint_freeze",
     "weft_hint_freeze_bytes", "weft_hint_thaw", "weft_hint_late", "weft_hint_site"});

constexpr StringLiteral annotated = "weft.annotated";

/// In the order of ir::Role.
constexpr auto role_names = std::to_array<StringLiteral>(
    {"weft.no_role", "weft.box", "weft.unbox", "weft.box_test", "weft.singleton", "weft.allocator",
     "weft.write_barrier", "weft.new", "weft.delete", "weft.take", "weft.drop"});

StringRef marker_name(Marker marker) { return marker_names.at(static_cast<std::size_t>(marker)); }

}  // namespace

void read_annotations(Module& module) {
  GlobalVariable* table = module.getGlobalVariable("llvm.global.annotations");
  if (table == nullptr) {
    return;
  }
  for (const Use& entry : table->getInitializer()->operands()) {
    const auto* fields = cast<Constant>(entry);
    auto* function = dyn_cast<Function>(fields->getOperand(0));
    StringRef text;
    if (function != nullptr && getConstantStringInfo(fields->getOperand(1), text) &&
        text.starts_with("weft.")) {
      const auto [name, pair] = text.split(':');
      function->addFnAttr(name, pair);
      if (role_of(*function) != ir::Role::Singleton) {  // Its calls are best inlined as constants.
        function->addFnAttr(annotated);
      }
      if (name == annotation::malloc) {
        give_role(*function, ir::Role::New);
      }
    }
  }
  table->eraseFromParent();
}

std::optional<Marker> marker_of(const Value& value) {
  const auto* call = dyn_cast<CallInst>(&value);
  if (call == nullptr) {
    return std::nullopt;
  }
  const auto* found = find(marker_names, call->getCalledOperand()->getName());
  if (found == marker_names.end()) {
    return std::nullopt;
  }
  return static_cast<Marker>(found - marker_names.begin());
}

FunctionCallee declare(Marker marker, FunctionType* type, Module& module) {
  return module.getOrInsertFunction(marker_name(marker), type);
}

std::vector<CallInst*> find_markers(Function& function, Marker marker) {
  std::vector<CallInst*> found;
  for (Instruction& instruction : instructions(function)) {
    if (marker_of(instruction) == marker) {
      found.push_back(cast<CallInst>(&instruction));
    }
  }
  return found;
}

std::vector<CallInst*> find_transfers(Function& function) {
  std::vector<CallInst*> found;
  for (const Marker marker : {Marker::CanEnterJit, Marker::GuestCall, Marker::GuestReturn}) {
    append_range(found, find_markers(function, marker));
  }
  return found;
}

void describe_markers(Module& module) {
  for (const StringRef name : marker_names) {
    // A merge point must seem to write all memory. Otherwise a load behind it could reuse one from
    // before it, and a value that should fold would become a red.
    Function* marker = module.getFunction(name);
    if (marker != nullptr) {
      marker->setDoesNotThrow();  // C cannot say so.
    }
    if (marker != nullptr && name != marker_name(Marker::MergePoint)) {
      marker->setOnlyAccessesInaccessibleMemory();
      marker->setWillReturn();
    } else if (marker != nullptr) {
      // Two copies would make two locations of each position in a guest program.
      marker->setCannotDuplicate();
    }
  }
}

bool is_annotated(const Function& function) { return function.hasFnAttribute(annotated); }

ir::Role role_of(const Function& function) {
  const auto* found =
      find_if(role_names, [&](StringRef name) { return function.hasFnAttribute(name); });
  return found != role_names.end() ? static_cast<ir::Role>(found - role_names.begin())
                                   : ir::Role::None;
}

void give_role(Function& function, ir::Role role) {
  function.addFnAttr(role_names.at(static_cast<std::size_t>(role)));
}

StringRef pair_of(const Function& function) {
  return function.getFnAttribute(role_names.at(static_cast<std::size_t>(role_of(function))))
      .getValueAsString();
}

std::optional<ir::AliasId> area_of(const Instruction& access) {
  namespace space = detail::space;
  const auto* load = dyn_cast<LoadInst>(&access);
  const Type* type = load != nullptr ? load->getType() : access.getOperand(0)->getType();
  switch (getLoadStorePointerOperand(&access)->getType()->getPointerAddressSpace()) {
    case space::frame:
      return type->isPointerTy() && type->getPointerAddressSpace() == space::reference
                 ? ir::frame_slot
                 : ir::frame_top;
    case space::slot: return ir::object_slot;
    case space::element: return ir::object_element;
    case space::raw: return ir::object_raw;
    case space::shape: return ir::object_shape;
    case space::shared: return ir::shared_memory;
    case space::exceptions: return ir::exception_state;
    default:
      // A store keeps its own class, since plain loads may read what it writes.
      return load != nullptr && !load->isSimple() ? std::optional(ir::shared_memory) : std::nullopt;
  }
}

bool has_loop(const Function& function) {
  SmallVector<std::pair<const BasicBlock*, const BasicBlock*>> back_edges;
  FindFunctionBackedges(function, back_edges);
  return !back_edges.empty();
}

}  // namespace weft::translator
