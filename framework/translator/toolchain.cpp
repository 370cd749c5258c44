#include "translator/toolchain.hpp"

#include <llvm/Bitcode/BitcodeReader.h>
#include <llvm/Config/llvm-config.h>
#include <llvm/IR/Constants.h>
#include <llvm/IR/LegacyPassManager.h>
#include <llvm/IR/Verifier.h>
#include <llvm/IRReader/IRReader.h>
#include <llvm/Linker/Linker.h>
#include <llvm/MC/TargetRegistry.h>
#include <llvm/Passes/PassBuilder.h>
#include <llvm/Support/MemoryBuffer.h>
#include <llvm/Support/SourceMgr.h>
#include <llvm/Support/TargetSelect.h>

#include <mutex>
#include <stdexcept>

#include "target/llvm_hooks.hpp"
#include "translator/members.hpp"
#include "translator/source.hpp"

namespace weft::translator {

using namespace llvm;

namespace {

/// LLVM would upgrade an older clang's bitcode without a word, but its hints look different.
void check_producer(const std::string& path) {
  const auto file = MemoryBuffer::getFile(path);
  const auto producer = file ? expectedToOptional(getBitcodeProducerString(**file)) : std::nullopt;
  const std::string major = std::to_string(LLVM_VERSION_MAJOR);
  if (producer && !producer->starts_with("LLVM" + major + ".")) {
    throw SourceError({.file = "", .function = "weft-translate"},
                      path + " was made by " + *producer + ", not by LLVM " + major,
                      "compile it with clang " + major + "; in CMake, set WEFT_CLANG to that");
  }
}

}  // namespace

std::unique_ptr<Module> link_files(ArrayRef<std::string> paths, LLVMContext& context) {
  std::unique_ptr<Module> whole;
  for (const std::string& path : paths) {
    check_producer(path);
    SMDiagnostic problem;
    std::unique_ptr<Module> part = parseIRFile(path, problem, context);
    if (!part) {
      throw std::runtime_error(path + ": " + problem.getMessage().str());
    }
    tag_members(*part);
    if (!whole) {
      whole = std::move(part);
    } else if (Linker::linkModules(*whole, std::move(part))) {
      throw std::runtime_error("cannot link " + path);
    }
  }
  return whole;
}

void set_destination(Module& module, bool is_library) {
  const PIELevel::Level level = is_library ? PIELevel::Default : PIELevel::Large;
  module.setModuleFlag(
      Module::Max, "PIE Level",
      ConstantAsMetadata::get(ConstantInt::get(Type::getInt32Ty(module.getContext()), level)));
}

bool is_for_library(const Module& module) { return module.getPIELevel() == PIELevel::Default; }

Toolchain::Toolchain(Module& module) : module_(module) {
  static std::once_flag is_initialized;
  std::call_once(is_initialized, [] {
    InitializeNativeTarget();
    InitializeNativeTargetAsmPrinter();
    InitializeNativeTargetAsmParser();  // For inline assembly.
  });
  target::set_llvm_options();
  std::string problem;
  const Target* target = TargetRegistry::lookupTarget(module.getTargetTriple(), problem);
  if (target == nullptr) {
    throw std::runtime_error(problem);
  }
  TargetOptions options;
  options.UseInitArray = true;
  // The time to align the jumps of a section grows with the square of its size.
  options.FunctionSections = true;
  // Otherwise a function that is never meant to run has no bytes, and the address of the next.
  options.TrapUnreachable = true;
  options.NoTrapAfterNoreturn = true;
  // Each function names its own processor and features.
  machine_.reset(target->createTargetMachine(module.getTargetTriple(), "", "", options, Reloc::PIC_,
                                             std::nullopt, CodeGenOptLevel::Aggressive));
}

void Toolchain::run_passes(StringRef pipeline) {
  std::string problems;
  if (raw_string_ostream stream(problems); verifyModule(module_, &stream)) {
    throw std::runtime_error("the translator has made invalid code: " + problems);
  }
  LoopAnalysisManager loops;
  FunctionAnalysisManager functions;
  CGSCCAnalysisManager graphs;
  ModuleAnalysisManager modules;
  PipelineTuningOptions as_in_clang;
  as_in_clang.SLPVectorization = true;
  PassBuilder builder(machine_.get(), as_in_clang);
  builder.registerModuleAnalyses(modules);
  builder.registerCGSCCAnalyses(graphs);
  builder.registerFunctionAnalyses(functions);
  builder.registerLoopAnalyses(loops);
  builder.crossRegisterProxies(loops, functions, graphs, modules);
  ModulePassManager passes;
  cantFail(builder.parsePassPipeline(passes, pipeline));
  passes.run(module_, modules);
}

std::string Toolchain::emit_object() {
  SmallString<0> object;
  raw_svector_ostream stream(object);
  legacy::PassManager passes;
  passes.add(new TargetLibraryInfoWrapperPass(Triple(module_.getTargetTriple())));
  if (machine_->addPassesToEmitFile(passes, stream, nullptr, CodeGenFileType::ObjectFile)) {
    throw std::runtime_error("LLVM cannot make code for " + machine_->getTargetTriple().str());
  }
  passes.run(module_);
  return std::string(object);
}

}  // namespace weft::translator
