#include "translator/checks.hpp"

#include <fmt/format.h>
#include <llvm/Analysis/CFG.h>
#include <llvm/IR/Constants.h>
#include <llvm/IR/InstIterator.h>

#include "translator/hints.hpp"
#include "translator/source.hpp"
#include "translator/tail_calls.hpp"
#include "translator/words.hpp"

namespace weft::translator {
namespace {

using namespace llvm;

void check_elidable(const Function& function) {
  const auto fail = [&](std::string_view problem, const std::string& cure) {
    throw SourceError(source_line_of(function),
                      fmt::format("'{}' is WEFT_ELIDABLE, but {}", name_of(function), problem),
                      cure);
  };
  if (function.hasStructRetAttr()) {
    fail("it returns an object through memory",
         "return a pointer, or a trivially copyable value of at most 16 bytes");
  }
  if (function.getReturnType()->isVoidTy()) {
    fail("it returns nothing, so no call of it could fold", "use WEFT_DONT_LOOK_INSIDE instead");
  }
  if (any_of(function.args(), [](const Argument& each) { return each.hasByValAttr(); })) {
    fail("it takes a large object by value", "pass its fields, or a reference to a lasting object");
  }
}

/// `shape` has a letter for the result and each parameter: Ref, number, word, or nothing.
bool has_shape(const Function& function, std::string_view shape) {
  const auto fits = [](char letter, const Type* type) {
    const std::optional<ir::Type> scalar = scalar_type(type);
    switch (letter) {
      case 'R': return scalar == ir::Type::Ref;
      case 'n': return scalar && scalar != ir::Type::Ref;
      case 'w': return scalar == ir::Type::I64;
      default: return type->isVoidTy();
    }
  };
  const ArrayRef<Type*> types = function.getFunctionType()->subtypes();
  return std::ranges::equal(shape, types, fits) && !function.isVarArg() &&
         none_of(function.args(),
                 [](const Argument& each) { return each.hasSExtAttr() || each.hasByValAttr(); });
}

void check_primitive(const Function& function) {
  struct Form {
    std::string_view shape;
    std::string_view text;
  };
  constexpr auto forms =
      std::to_array<Form>({{"Rn", "Ref (Number)"},
                           {"nR", "Number (Ref)"},
                           {"nR", "Number (Ref)"},
                           {"R", "Ref ()"},
                           {"Rww", "Ref (std::uint64_t header, std::size_t words)"},
                           {"-RR", "void (Ref holder, Ref value)"}});
  const Form& form = forms.at(static_cast<std::size_t>(role_of(function)) - 1);
  const bool is_barrier_with_index =
      role_of(function) == ir::Role::Barrier && has_shape(function, "-RRw");
  if (!(has_shape(function, form.shape) || is_barrier_with_index) || !function.doesNotThrow()) {
    throw SourceError(
        source_line_of(function),
        fmt::format("'{}' has the wrong type for its hint", name_of(function)),
        fmt::format("declare it as '{} noexcept', with no signed number narrower than an int",
                    form.text));
  }
}

void check_malloc(const Function& function) {
  const std::string shape =
      "w" + std::string(std::max<std::size_t>(function.arg_size(), 1) - 1, 'n') + "w";
  if (!has_shape(function, shape) || !function.doesNotThrow()) {
    throw SourceError(source_line_of(function),
                      fmt::format("'{}' has the wrong type for WEFT_MALLOC", name_of(function)),
                      "return a pointer, and take only pointers and numbers, with a size_t last; "
                      "in C++, make it noexcept");
  }
}

void check_conditional(const Function& function) {
  if (!function.getReturnType()->isVoidTy() || function.arg_empty() ||
      !function.getArg(0)->getType()->isIntegerTy(1)) {
    throw SourceError(
        source_line_of(function),
        fmt::format("'{}' has the wrong type for WEFT_CONDITIONAL", name_of(function)),
        "return void, and take a bool first");
  }
}

const Value* driver_of(const CallInst& marker) {
  const Value* driver = marker.getArgOperand(0);
  const auto* global = dyn_cast<GlobalVariable>(driver->stripInBoundsConstantOffsets());
  if (global == nullptr || !global->isConstant()) {
    throw SourceError(source_line_of(marker), "the driver of this hint is not a constant",
                      "define it at namespace scope, as 'constexpr weft::Driver<Greens> driver', "
                      "or in C as 'static const weft_driver driver'");
  }
  return driver;
}

void check_transfer(CallInst& hint, const std::vector<CallInst*>& merge_points) {
  const std::string name = hint.getCalledOperand()->getName().substr(sizeof "weft_hint").str();
  if (any_of(tail_calls_of(*hint.getFunction()),
             [&](const CallInst* each) { return isPotentiallyReachable(&hint, each); })) {
    return;  // The merge point may be in the next handler.
  }
  const auto shares_driver = [&](const CallInst* each) {
    return driver_of(*each) == driver_of(hint);
  };
  if (none_of(merge_points, shares_driver)) {
    throw SourceError(source_line_of(hint), name + " has no jit_merge_point of its driver",
                      "call it in the function that holds the merge point, or in a helper that "
                      "only that function calls, directly");
  }
  if (none_of(merge_points, [&](const CallInst* each) {
        return shares_driver(each) && isPotentiallyReachable(&hint, each);
      })) {
    throw SourceError(source_line_of(hint), "no jit_merge_point follows this " + name,
                      "put the merge point inside the dispatch loop, at its top");
  }
}

/// The end of a portal may run in the blackhole, which its runtime must outlive.
void check_owns_no_runtime(const Function& portal) {
  for (const Instruction& instruction : instructions(portal)) {
    const auto* call = dyn_cast<CallBase>(&instruction);
    if (call != nullptr && call->getCalledOperand()->getName().starts_with("_ZN4weft7RuntimeC")) {
      throw SourceError(source_line_of(*call),
                        "a Runtime is made in a function with a jit_merge_point",
                        "make it in a caller of that function");
    }
  }
}

}  // namespace

void check_annotations(const Module& module) {
  for (const Function& function : module) {
    const bool is_elidable = function.hasFnAttribute(annotation::elidable);
    const bool is_opaque = is_elidable || function.hasFnAttribute(annotation::dont_look_inside);
    const char* opaque = is_elidable ? "WEFT_ELIDABLE" : "WEFT_DONT_LOOK_INSIDE";
    if (is_opaque && is_portal(function)) {
      throw SourceError(
          source_line_of(function),
          fmt::format("'{}' holds a jit_merge_point, but is {}", name_of(function), opaque),
          "remove that; to keep guest calls out of traces, use the driver's never_inline");
    }
    if (is_opaque && function.hasFnAttribute(annotation::unroll_safe)) {
      throw SourceError(source_line_of(function),
                        fmt::format("'{}' is both WEFT_UNROLL_SAFE, which traces it, and {}, which "
                                    "does not",
                                    name_of(function), opaque),
                        "remove one of them");
    }
    if (function.hasFnAttribute(annotation::malloc)) {
      check_malloc(function);
    } else if (role_of(function) != ir::Role::None && role_of(function) < ir::Role::New) {
      check_primitive(function);
    }
    if (function.hasFnAttribute(annotation::conditional)) {
      check_conditional(function);
    }
    if (is_portal(function)) {
      check_owns_no_runtime(function);
    }
    if (is_elidable) {
      check_elidable(function);
    }
  }
}

void check_drivers(Module& module) {
  for (Function& function : module) {
    const std::vector<CallInst*> merge_points = find_markers(function, Marker::MergePoint);
    for (const CallInst* merge_point : merge_points) {
      driver_of(*merge_point);
    }
    for (CallInst* hint : find_transfers(function)) {
      driver_of(*hint);
      check_transfer(*hint, merge_points);
    }
  }
}

}  // namespace weft::translator
