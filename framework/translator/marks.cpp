#include "translator/marks.hpp"

#include <fmt/format.h>
#include <llvm/Analysis/AliasAnalysis.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/Support/Regex.h>

#include "ir/value.hpp"
#include "target/llvm_hooks.hpp"
#include "translator/hints.hpp"
#include "translator/local_accesses.hpp"
#include "translator/source.hpp"

namespace weft::translator {
namespace {

using namespace llvm;

/// The bytes that a load or a store reaches, as far as they can be named.
struct Access {
  const Instruction* instruction;
  const Value* base;
  std::optional<ir::AliasId> area;
  std::int64_t begin;
  std::int64_t end;

  /// An object's first word is its header, which no index reaches.
  static constexpr std::int64_t header_bytes = sizeof(ir::Word);

  static Access of(const Instruction& instruction) {
    const DataLayout& layout = instruction.getDataLayout();
    const auto* bulk = dyn_cast<MemIntrinsic>(&instruction);
    const Value* address =
        bulk != nullptr ? bulk->getRawDest() : MemoryLocation::get(&instruction).Ptr;
    const LocationSize size =
        (bulk != nullptr ? MemoryLocation::getForDest(bulk) : MemoryLocation::get(&instruction))
            .Size;
    Access access{&instruction, getUnderlyingObject(address, 0), std::nullopt, 0, INT64_MAX};
    if (isa<LoadInst, StoreInst>(instruction) && !instruction.isAtomic()) {
      access.area = area_of(instruction);
    }
    APInt offset(64, 0);
    const Value* start = address->stripAndAccumulateConstantOffsets(layout, offset, true);
    if (!isa<GEPOperator>(start) && size.hasValue()) {
      access.begin = offset.getSExtValue();
      access.end = access.begin + static_cast<std::int64_t>(size.getValue().getFixedValue());
    } else if (access.area) {
      access.begin = header_bytes;
    }
    return access;
  }

  [[nodiscard]] bool overlaps(const Access& other) const {
    return begin < other.end && other.begin < end;
  }

  /// The alias tag of the field, if it is in one of the program's own structs, or else null. Those
  /// of the library's containers are shared by objects that have nothing to do with each other.
  [[nodiscard]] const MDNode* field() const {
    const MDNode* tag = instruction->getMetadata(LLVMContext::MD_tbaa);
    if (tag == nullptr || tag->getOperand(0) == tag->getOperand(1)) {
      return nullptr;
    }
    static const Regex in_library("^_ZTSN?(St|9__gnu_cxx|5boost)");
    const auto* name = dyn_cast<MDString>(cast<MDNode>(tag->getOperand(0))->getOperand(0));
    return name != nullptr && !in_library.match(name->getString()) ? tag : nullptr;
  }

  [[nodiscard]] bool certainly_meets(const Access& other) const {
    if (area || other.area) {
      return area == other.area && overlaps(other);
    }
    if (isa<GlobalVariable>(base) && isa<GlobalVariable>(other.base)) {
      return base == other.base && overlaps(other);
    }
    return field() != nullptr && field() == other.field();
  }
};

const char* mark_of(const Function& function) {
  switch (role_of(function)) {
    case ir::Role::Box: return "WEFT_BOX";
    case ir::Role::Unbox: return "WEFT_UNBOX";
    case ir::Role::Test: return "WEFT_BOX_TEST";
    case ir::Role::Singleton: return "WEFT_SINGLETON";
    case ir::Role::Allocator: return "WEFT_ALLOCATOR";
    case ir::Role::Barrier: return "WEFT_WRITE_BARRIER";
    default:
      return function.hasFnAttribute(annotation::heap_internal) ? "WEFT_HEAP_INTERNAL" : nullptr;
  }
}

bool is_new_object(const Value& object) {
  const auto* call = dyn_cast<CallBase>(&object);
  return call != nullptr && call->getCalledFunction() != nullptr &&
         role_of(*call->getCalledFunction()) == ir::Role::Allocator;
}

std::string text_of(const SourceLine& source_line) {
  return fmt::format("{}:{}", source_line.file, source_line.line);
}

class MarkChecker {
 public:
  explicit MarkChecker(ArrayRef<const Function*> traced) {
    for (const Function* function : traced) {
      for (const Instruction& instruction : instructions(*function)) {
        if (isa<LoadInst>(instruction) && !instruction.isAtomic() && !instruction.isVolatile()) {
          traced_reads_.push_back(Access::of(instruction));
        } else if (const auto* call = dyn_cast<CallBase>(&instruction)) {
          called_by_traces_.insert(call->getCalledOperand());
        }
      }
    }
  }

  void check_primitive(const Function& marked) const {
    for (const Function* function : with_its_callees(marked)) {
      for (const Instruction& instruction : instructions(*function)) {
        if (const auto* call = dyn_cast<CallBase>(&instruction); call && !isa<MemIntrinsic>(call)) {
          check_call(marked, *call);
        } else if (isa<StoreInst, AtomicRMWInst, AtomicCmpXchgInst, MemIntrinsic>(instruction)) {
          check_write(marked, Access::of(instruction));
        }
      }
    }
  }

 private:
  [[noreturn]] static void refuse(const Function& marked, const Instruction& culprit,
                                  std::string_view deed, const std::string& cure) {
    throw SourceError(source_line_of(culprit),
                      fmt::format("'{}' is {}, but {}", name_of(marked), mark_of(marked), deed),
                      cure);
  }

  static bool must_only_read(const Function& marked) {
    return role_of(marked) == ir::Role::Unbox || role_of(marked) == ir::Role::Test ||
           role_of(marked) == ir::Role::Singleton;
  }

  static void check_call(const Function& marked, const CallBase& call) {
    const Function* callee = call.getCalledFunction();
    const char* deed = nullptr;
    if (marker_of(call) == Marker::Thaw) {
      deed = "changes an immutable field";
    } else if (callee != nullptr && callee->hasFnAttribute(annotation::may_collect)) {
      deed = "may collect";
    } else if (callee != nullptr && is_portal(*callee)) {
      deed = "runs the interpreter";
    } else if (must_only_read(marked) && callee != nullptr &&
               role_of(*callee) == ir::Role::Allocator) {
      deed = "allocates";
    }
    if (deed != nullptr) {
      refuse(marked, call, deed, "do that in a caller that has no mark");
    }
  }

  /// Whether the memory was made by the marked function, or is its own to change.
  [[nodiscard]] bool is_its_own(const Function& marked, const Access& write) const {
    if (!write.area) {
      return isa<AllocaInst>(write.base) || isNoAliasCall(write.base);
    }
    const bool takes_references = any_of(marked.getFunctionType()->params(), points_into_heap);
    SmallVector<const Value*> objects;
    getUnderlyingObjects(write.base, objects, nullptr, 0);
    const bool is_given = any_of(objects, [&](const Value* object) {
      return isa<LoadInst>(object) || (takes_references && !is_new_object(*object));
    });
    const bool is_of_barrier =
        role_of(marked) == ir::Role::Barrier ||
        (role_of(marked) == ir::Role::None && !called_by_traces_.contains(&marked));
    return !is_given || (is_of_barrier && write.end <= Access::header_bytes);
  }

  void check_write(const Function& marked, const Access& write) const {
    if (is_its_own(marked, write)) {
      return;
    }
    if (must_only_read(marked)) {
      refuse(marked, *write.instruction, "writes memory, and a trace may drop its calls",
             "do that in a caller that has no mark");
    }
    const auto read =
        find_if(traced_reads_, [&](const Access& each) { return write.certainly_meets(each); });
    if (read != traced_reads_.end()) {
      refuse(marked, *write.instruction,
             "writes what a trace reads at " + text_of(source_line_of(*read->instruction)),
             "remove the mark, or read that in a WEFT_DONT_LOOK_INSIDE function");
    }
  }

  std::vector<Access> traced_reads_;
  SmallPtrSet<const Value*, 32> called_by_traces_;
};

/// Names what this instruction reads, if an elidable function's result must not be computed from
/// it. Other memory may be a cache, or be covered by a version among its arguments, so only the
/// option `check` can judge that.
const char* source_of_variation(const Instruction& instruction) {
  if (isa<LoadInst>(instruction) && area_of(instruction) == ir::frame_slot) {
    return "a slot of a frame";
  }
  static const Regex varying(
      "^(rand|random|[dlm]rand48|time|clock|getchar|f?getc|llvm.readcyclecounter|"
      "_ZNSt6chrono.*3nowEv)$");
  const auto* call = dyn_cast<CallBase>(&instruction);
  const Function* callee = call != nullptr ? call->getCalledFunction() : nullptr;
  return callee != nullptr && callee->isDeclaration() &&
                 (varying.match(callee->getName()) || target::is_clock_intrinsic(callee->getName()))
             ? "a clock, an input or a random number"
             : nullptr;
}

/// An allocator may be called late, and a collector is taken to leave the guest's stack alone.
void check_memory_manager(const Function& marked) {
  const bool is_allocator = marked.hasFnAttribute(annotation::malloc);
  for (const Function* function : with_its_callees(marked)) {
    const bool thaws = any_of(instructions(*function), [](const Instruction& each) {
      return marker_of(each) == Marker::Thaw;
    });
    const bool collects = thaws || function->hasFnAttribute(annotation::collector);
    if (is_portal(*function) || (is_allocator && collects)) {
      throw SourceError(
          source_line_of(marked),
          fmt::format("'{}' is {}, but {} in '{}'", name_of(marked),
                      is_allocator ? "WEFT_MALLOC" : "WEFT_COLLECTOR",
                      is_portal(*function) ? "runs the interpreter" : "collects or thaws",
                      name_of(*function)),
          "do that in a caller that has no mark");
    }
  }
}

void check_elidable_result(const Function& function) {
  SetVector<const Instruction*> slice;
  for (const BasicBlock& block : function) {
    if (isa<ReturnInst>(block.getTerminator())) {
      slice.insert(block.getTerminator());
    }
  }
  for (std::size_t next = 0; next < slice.size(); ++next) {
    const Instruction& instruction = *slice[next];
    if (const char* source = source_of_variation(instruction)) {
      throw SourceError(source_line_of(instruction),
                        fmt::format("'{}' is WEFT_ELIDABLE, but its result comes from {}",
                                    name_of(function), source),
                        "pass that value as an argument, or use WEFT_DONT_LOOK_INSIDE instead");
    }
    for (const Value* operand : instruction.operands()) {
      if (const auto* earlier = dyn_cast<Instruction>(operand)) {
        slice.insert(earlier);
      }
    }
  }
}

}  // namespace

SetVector<const Function*> with_its_callees(const Function& function) {
  SetVector<const Function*> reached;
  reached.insert(&function);
  for (std::size_t next = 0; next < reached.size(); ++next) {
    for (const Instruction& instruction : instructions(*reached[next])) {
      const auto* call = dyn_cast<CallBase>(&instruction);
      if (call != nullptr && call->getCalledFunction() != nullptr && !call->doesNotReturn()) {
        reached.insert(call->getCalledFunction());
      }
    }
  }
  return reached;
}

void check_marks(const Module& module, ArrayRef<const Function*> traced) {
  const MarkChecker checker(traced);
  for (const Function& function : module) {
    if (function.hasFnAttribute(annotation::malloc) ||
        function.hasFnAttribute(annotation::collector)) {
      check_memory_manager(function);
    } else if (mark_of(function) != nullptr) {
      checker.check_primitive(function);
    } else if (function.hasFnAttribute(annotation::elidable)) {
      check_elidable_result(function);
    }
  }
}

}  // namespace weft::translator
