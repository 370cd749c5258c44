// All that differs between the versions of LLVM that Weft knows, which cmake/WeftLLVM.cmake lists.
//
// To add one, mend the compile errors here, and then look for what breaks in silence: assumptions/
// has probes for that. What it cannot probe, such as lost optimizations, only the suite shows.
#pragma once

#include <llvm/ADT/MapVector.h>
#include <llvm/Analysis/CaptureTracking.h>
#include <llvm/Analysis/TypeBasedAliasAnalysis.h>
#include <llvm/Config/llvm-config.h>
#include <llvm/IR/DebugInfo.h>
#include <llvm/IR/Instructions.h>
#include <llvm/IR/Module.h>
#include <llvm/TargetParser/Triple.h>

#ifdef WEFT_USES_ORC
#include <llvm/ExecutionEngine/Orc/ObjectLinkingLayer.h>
#include <llvm/ExecutionEngine/Orc/TargetProcess/JITLoaderGDB.h>
#if LLVM_VERSION_MAJOR >= 21
#include <llvm/ExecutionEngine/Orc/SelfExecutorProcessControl.h>
#endif
#if LLVM_VERSION_MAJOR >= 22
#include <llvm/ExecutionEngine/Orc/Debugging/ELFDebugObjectPlugin.h>
#else
#include <llvm/ExecutionEngine/Orc/DebugObjectManagerPlugin.h>
#endif
#endif

static_assert(LLVM_VERSION_MAJOR >= 19 && LLVM_VERSION_MAJOR <= 22, "Weft knows LLVM 19 to 22");

namespace weft::llvm_versions {

#if LLVM_VERSION_MAJOR >= 20
using MatchedPredicate = llvm::CmpPredicate;
using ScaledIndices = llvm::SmallMapVector<llvm::Value*, llvm::APInt, 4>;
inline llvm::TypeBasedAAResult alias_by_type() { return {/*UsingTypeSanitizer=*/false}; }
#else
using MatchedPredicate = llvm::CmpInst::Predicate;
using ScaledIndices = llvm::MapVector<llvm::Value*, llvm::APInt>;
inline llvm::TypeBasedAAResult alias_by_type() { return llvm::TypeBasedAAResult(); }
#endif

#if LLVM_VERSION_MAJOR >= 21
/// In the form that modules, targets and the machine-code layer take.
inline llvm::Triple triple_argument(const llvm::Triple& triple) { return triple; }

/// Returning the address or storing it counts. The call for older versions would compile here too,
/// but its last argument would then limit the search to one use.
inline bool may_be_captured(const llvm::Value& address) {
  return llvm::PointerMayBeCaptured(&address, /*ReturnCaptures=*/true);
}
#else
inline std::string triple_argument(const llvm::Triple& triple) { return triple.str(); }

inline bool may_be_captured(const llvm::Value& address) {
  return llvm::PointerMayBeCaptured(&address, /*ReturnCaptures=*/true, /*StoreCaptures=*/true);
}
#endif

/// The local of a `lifetime.start` or `lifetime.end`. Before 22, a size comes first.
inline const llvm::Value* local_of_lifetime(const llvm::Instruction& marker) {
  const auto& call = llvm::cast<llvm::CallBase>(marker);
  return call.getArgOperand(call.arg_size() - 1);
}

inline unsigned language_of(const llvm::DICompileUnit& unit) {
#if LLVM_VERSION_MAJOR >= 22
  return unit.getSourceLanguage().getUnversionedName();
#else
  return unit.getSourceLanguage();
#endif
}

inline void find_type_of(const llvm::DILocalVariable& variable,
                         [[maybe_unused]] const llvm::Module& module,
                         llvm::DebugInfoFinder& finder) {
#if LLVM_VERSION_MAJOR >= 21
  finder.processVariable(const_cast<llvm::DILocalVariable*>(&variable));
#else
  finder.processVariable(module, &variable);
#endif
}

#ifdef WEFT_USES_ORC
/// Has `linker` tell gdb of each object that it links.
inline llvm::Error add_gdb_plugin(llvm::orc::ObjectLinkingLayer& linker) {
  namespace orc = llvm::orc;
  orc::ExecutionSession& session = linker.getExecutionSession();
#if LLVM_VERSION_MAJOR >= 22
  llvm::Error error = llvm::Error::success();
  auto plugin = std::make_unique<orc::ELFDebugObjectPlugin>(session, /*RequireDebugSections=*/false,
                                                            /*AutoRegisterCode=*/true, error);
  if (error) {
    return error;
  }
#else
  auto registrar = std::make_unique<orc::EPCDebugObjectRegistrar>(
      session, orc::ExecutorAddr::fromPtr(&llvm_orc_registerJITLoaderGDBWrapper));
  auto plugin = std::make_unique<orc::DebugObjectManagerPlugin>(
      session, std::move(registrar), /*RequireDebugSections=*/false, /*AutoRegisterCode=*/true);
#endif
  linker.addPlugin(std::move(plugin));
  return llvm::Error::success();
}
#endif

}  // namespace weft::llvm_versions
