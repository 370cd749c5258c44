// Compiles modules, and links them into the process with ORC.
#include <llvm/ExecutionEngine/Orc/Core.h>
#include <llvm/ExecutionEngine/Orc/DebugObjectManagerPlugin.h>
#include <llvm/ExecutionEngine/Orc/JITTargetMachineBuilder.h>
#include <llvm/ExecutionEngine/Orc/ObjectLinkingLayer.h>
#include <llvm/ExecutionEngine/Orc/TargetProcess/JITLoaderGDB.h>
#include <llvm/Passes/PassBuilder.h>
#include <llvm/Support/SmallVectorMemoryBuffer.h>
#include <llvm/Support/TargetSelect.h>
#include <llvm/Target/TargetMachine.h>

#include <stdexcept>

#include "backend/backend.hpp"
#include "backend/code_generator.hpp"
#include "backend/listing.hpp"
#include "backend/lowering.hpp"

namespace weft::backend {
namespace {

namespace orc = llvm::orc;

/// Weft's optimizer has done the work on memory and loops. What is left is to tidy the control flow
/// and to pair each overflow test with its sum.
constexpr const char* tier2_passes =
    "function(simplifycfg,early-cse,instcombine<no-verify-fixpoint>)";

void check(llvm::Error error) {
  if (error) {
    throw std::runtime_error(toString(std::move(error)));
  }
}

template <class T>
T checked(llvm::Expected<T> expected) {
  check(expected.takeError());
  return std::move(*expected);
}

/// Lives until the back end and all its code are gone.
struct Session {
  Session() = default;
  Session(const Session&) = delete;
  Session& operator=(const Session&) = delete;
  ~Session() { consumeError(execution.endSession()); }

  void tell_gdb() {
    if (!std::exchange(tells_gdb, true)) {
      auto registrar = std::make_unique<orc::EPCDebugObjectRegistrar>(
          execution, orc::ExecutorAddr::fromPtr(&llvm_orc_registerJITLoaderGDBWrapper));
      linker.addPlugin(
          std::make_unique<orc::DebugObjectManagerPlugin>(execution, std::move(registrar)));
    }
  }

  bool tells_gdb = false;
  orc::ExecutionSession execution{checked(orc::SelfExecutorProcessControl::Create())};
  orc::ObjectLinkingLayer linker{execution};
  orc::JITDylib& library = execution.createBareJITDylib("traces");
};

class LinkedCode : public MachineCode {
 public:
  explicit LinkedCode(std::shared_ptr<Session> session)
      : session_(std::move(session)), tracker_(session_->library.createResourceTracker()) {}
  ~LinkedCode() override {
    consumeError(tracker_->remove());
    session_->execution.getSymbolStringPool()->clearDeadEntries();
  }

  void link(std::unique_ptr<llvm::MemoryBuffer> object, const std::vector<std::string>& names) {
    check(session_->linker.add(tracker_, std::move(object)));
    for (const std::string& name : names) {
      const auto symbol = checked(session_->execution.lookup({&session_->library}, name));
      functions.push_back(symbol.getAddress().toPtr<ir::Code>());
    }
  }

 private:
  std::shared_ptr<Session> session_;
  orc::ResourceTrackerSP tracker_;
};

std::unique_ptr<llvm::TargetMachine> host_machine(Tier tier) {
  [[maybe_unused]] static const bool is_ready =
      !llvm::InitializeNativeTarget() && !llvm::InitializeNativeTargetAsmPrinter();
  auto builder = checked(orc::JITTargetMachineBuilder::detectHost());
  builder.setRelocationModel(llvm::Reloc::PIC_).setCodeModel(llvm::CodeModel::Small);
  builder.setCodeGenOptLevel(tier == Tier::Quick ? llvm::CodeGenOptLevel::None
                                                 : llvm::CodeGenOptLevel::Less);
  return checked(builder.createTargetMachine());
}

class OrcBackend : public Backend {
 public:
  explicit OrcBackend(Tier tier) : tier_(tier), machine_(host_machine(tier)) {}

  std::shared_ptr<MachineCode> compile(std::span<const Request* const> requests) override {
    llvm::LLVMContext context;  // A fresh one, since a context never frees its constants.
    context.setDiscardValueNames(true);
    llvm::Module module("traces", context);
    module.setDataLayout(machine_->createDataLayout());
    module.setTargetTriple(machine_->getTargetTriple().str());
    std::vector<std::string> names;
    for (const Request* request : requests) {
      const std::string& name = request->inspection.name;
      names.push_back(name.empty() ? "trace" + std::to_string(next_name_++) : name);
      lower(*request, tier_, module, names.back());
    }
    if (tier_ == Tier::Optimized) {
      optimize(module);
    }
    auto code = std::make_shared<LinkedCode>(session_);
    code->listings.resize(requests.size());
    if (const Inspection& wanted = requests.front()->inspection; !wanted.name.empty()) {
      link_and_list(module, names, wanted, *code);
    } else {
      code->link(emit_object(module), names);
    }
    return code;
  }

 private:
  void link_and_list(llvm::Module& module, const std::vector<std::string>& names,
                     const Inspection& wanted, LinkedCode& code) {
    for (std::size_t index = 0; wanted.lists_llvm && index < names.size(); ++index) {
      list_llvm(*module.getFunction(names[index]), code.listings[index]);
    }
    std::unique_ptr<llvm::MemoryBuffer> object = emit_object(module);
    read_line_tables(*object, names, code.listings);
    if (wanted.tells_gdb) {
      session_->tell_gdb();
    }
    code.link(std::move(object), names);
    for (std::size_t index = 0; wanted.lists_assembly && index < names.size(); ++index) {
      list_assembly(module.getTargetTriple(), reinterpret_cast<const void*>(code.functions[index]),
                    code.listings[index]);
    }
  }

  void optimize(llvm::Module& module) {
    llvm::LoopAnalysisManager loops;
    llvm::FunctionAnalysisManager functions;
    llvm::CGSCCAnalysisManager graphs;
    llvm::ModuleAnalysisManager modules;
    llvm::PassBuilder builder(machine_.get());
    builder.registerModuleAnalyses(modules);
    builder.registerFunctionAnalyses(functions);
    builder.registerLoopAnalyses(loops);
    builder.crossRegisterProxies(loops, functions, graphs, modules);
    llvm::ModulePassManager passes;
    check(builder.parsePassPipeline(passes, tier2_passes));
    passes.run(module, modules);
  }

  std::unique_ptr<llvm::MemoryBuffer> emit_object(llvm::Module& module) {
    llvm::SmallVector<char, 0> bytes;
    llvm::raw_svector_ostream stream(bytes);
    CodeGeneratorPasses passes;
    llvm::MCContext* unused = nullptr;
    if (machine_->addPassesToEmitMC(passes, unused, stream)) {
      throw std::runtime_error("LLVM cannot make code for this machine");
    }
    passes.run(module);
    return std::make_unique<llvm::SmallVectorMemoryBuffer>(std::move(bytes), false);
  }

  Tier tier_;
  std::unique_ptr<llvm::TargetMachine> machine_;
  std::shared_ptr<Session> session_ = std::make_shared<Session>();
  std::uint64_t next_name_ = 0;
};

}  // namespace
}  // namespace weft::backend

void weft_create_backend(weft::backend::Tier tier,
                         std::unique_ptr<weft::backend::Backend>& backend) {
  backend = std::make_unique<weft::backend::OrcBackend>(tier);
}
