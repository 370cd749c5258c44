#include "translator/cleanup.hpp"

#include <fmt/format.h>
#include <llvm/ADT/SetVector.h>
#include <llvm/Support/CommandLine.h>

#include "translator/aliases.hpp"
#include "translator/checks.hpp"
#include "translator/containers.hpp"
#include "translator/hints.hpp"
#include "translator/legalize.hpp"
#include "translator/library.hpp"
#include "translator/loops.hpp"
#include "translator/references.hpp"
#include "translator/tail_calls.hpp"
#include "translator/vtables.hpp"

namespace weft::translator {
namespace {

using namespace llvm;

constexpr StringLiteral kept_apart = "weft.kept_apart";
constexpr StringLiteral declared_cold = "weft.declared_cold";
constexpr StringLiteral called_helper = "weft.called_helper";

/// Jump threading untangles the shared exits of clang's scopes, through which dead values seem to
/// live.
constexpr std::string_view simplify =
    "sroa<preserve-cfg>,early-cse<memssa>,jump-threading,instcombine<no-verify-fixpoint>,"
    "simplifycfg<no-speculate-blocks>";

/// Code that was not translated has inline functions of the same names, but without the hints. The
/// linker must not choose those. A function whose address may be compared has to stay one function
/// in the whole program, so it keeps its name; this object comes first in the link, and wins.
void take_own_copies(Module& module) {
  for (GlobalAlias& alias : make_early_inc_range(module.aliases())) {
    if (!alias.isInterposable() && isa<Function>(alias.getAliasee())) {
      alias.replaceAllUsesWith(alias.getAliasee());
    }
  }
  for (Function& function : module) {
    function.removeDeadConstantUsers();
    const bool has_identity =
        !function.hasGlobalUnnamedAddr() &&
        function.hasAddressTaken(nullptr, false, /*IgnoreAssumeLikeCalls=*/true,
                                 /*IngoreLLVMUsed=*/true);
    if (function.hasLinkOnceODRLinkage() && !has_identity) {
      function.setLinkage(GlobalValue::InternalLinkage);
      function.setComdat(nullptr);
    }
  }
}

void keep_apart(Function& function) {
  if (!function.hasFnAttribute(Attribute::NoInline)) {
    function.removeFnAttr(Attribute::AlwaysInline);
    function.addFnAttr(Attribute::NoInline);
    function.addFnAttr(kept_apart);
  }
}

/// A cold function is not traced. Newer versions of LLVM also call one cold that always throws, or
/// always calls one that does, but only the author's word must count.
void drop_inferred_coldness(Module& module) {
  for (Function& function : module) {
    if (!function.hasFnAttribute(declared_cold)) {
      function.removeFnAttr(Attribute::Cold);
    }
  }
}

/// Native code counts a back edge or a call in the portal itself, so the hint has to end up there.
void inline_transfer_helpers(Module& module) {
  SetVector<Function*> helpers;
  for (Function& function : module) {
    if (!is_portal(function) && !find_transfers(function).empty()) {
      helpers.insert(&function);
    }
  }
  for (std::size_t next = 0; next < helpers.size(); ++next) {
    Function& helper = *helpers[next];
    helper.removeFnAttr(Attribute::NoInline);
    helper.addFnAttr(Attribute::AlwaysInline);
    for (User* user : helper.users()) {
      helper.addFnAttr(called_helper);
      if (auto* call = dyn_cast<CallBase>(user);
          call != nullptr && !is_portal(*call->getCaller())) {
        helpers.insert(call->getCaller());
      }
    }
  }
}

/// A helper that other files could call still exists after it has been inlined. That copy is in no
/// portal, so its hint is dropped.
void drop_inlined_transfers(Module& module) {
  for (Function& function : module) {
    if (function.hasFnAttribute(called_helper) && function.use_empty()) {
      for (CallInst* hint : find_transfers(function)) {
        hint->eraseFromParent();
      }
    }
  }
}

}  // namespace

void clean_up(Module& module, Toolchain& toolchain) {
  const ReferenceVariables variables(module);
  if (module.getFunction("llvm.coro.id") != nullptr) {  // Makes ordinary functions of coroutines.
    toolchain.run_passes("coro-early,cgscc(coro-split),coro-cleanup");
  }
  read_annotations(module);
  take_own_copies(module);
  describe_markers(module);
  for (Function& function : module) {
    if (is_annotated(function)) {
      keep_apart(function);
    }
    if (function.hasFnAttribute(Attribute::Cold)) {
      function.addFnAttr(declared_cold);
    }
  }
  toolchain.run_passes(
      "globaldce,always-inline,inferattrs,"
      "function(lower-expect,sroa<preserve-cfg>,simplifycfg<no-speculate-blocks>)");
  drop_inferred_coldness(module);

  for (Function& function : module) {
    if (!find_markers(function, Marker::MergePoint).empty()) {
      function.addFnAttr(annotation::portal);
    }
    if (!function.isDeclaration() &&
        (is_portal(function) || has_loop(function) || function.doesNotReturn() ||
         function.hasFnAttribute(Attribute::Cold) || needs_native_frame(function))) {
      keep_apart(function);
    }
  }
  mark_array_elements(module);
  check_annotations(module);
  check_containers(module);
  mark_library_primitives(module);
  describe_markers(module);
  inline_transfer_helpers(module);
  // Sinking a test of a reference could take it past a call that collects.
  auto& sinking =
      static_cast<cl::opt<bool>&>(*cl::getRegisteredOptions()["instcombine-code-sinking"]);
  sinking = false;
  toolchain.run_passes(
      fmt::format("always-inline,cgscc(devirt<4>(inline,function({0}),function-attrs)),"
                  "function(lower-constant-intrinsics,{0},adce),globaldce",
                  simplify));
  sinking = true;
  drop_inferred_coldness(module);
  drop_inlined_transfers(module);
  mark_tail_calls(module);
  check_drivers(module);
  check_references(module, variables);
  thaw_at_construction(module);
  outline_rare_loops(module);
}

void allow_inlining(Module& module) {
  for (Function& function : module) {
    if (function.hasFnAttribute(kept_apart)) {
      function.removeFnAttr(Attribute::NoInline);
    }
  }
}

}  // namespace weft::translator
