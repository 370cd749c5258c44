// Compiles modules, and links them into the process with ORC.
#include <llvm/Analysis/TargetTransformInfo.h>
#include <llvm/ExecutionEngine/Orc/Core.h>
#include <llvm/ExecutionEngine/Orc/JITTargetMachineBuilder.h>
#include <llvm/ExecutionEngine/Orc/ObjectLinkingLayer.h>
#include <llvm/Support/FormatVariadic.h>
#include <llvm/Support/SmallVectorMemoryBuffer.h>
#include <llvm/Support/TargetSelect.h>
#include <llvm/Target/TargetMachine.h>
#include <llvm/Transforms/InstCombine/InstCombine.h>
#include <llvm/Transforms/Scalar.h>

#include <stdexcept>

#include "backend/backend.hpp"
#include "backend/code_generator.hpp"
#include "backend/listing.hpp"
#include "backend/lowering.hpp"
#include "support/llvm_versions.hpp"
#include "target/llvm_hooks.hpp"

namespace weft::backend {
namespace {

namespace orc = llvm::orc;

/// The assembly for a function of tier 1, from its name, its directives for unwinding and its
/// bytes.
constexpr const char* wrapper = R"(
  .text
  .globl "{0}"
  .type "{0}", @function
"{0}":
  .cfi_startproc
  {1}
  .byte {2:@[d]}
  .cfi_endproc
  .size "{0}", . - "{0}"
)";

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
  Session() {
    execution.setErrorReporter([this](llvm::Error error) { cause = toString(std::move(error)); });
  }
  Session(const Session&) = delete;
  Session& operator=(const Session&) = delete;
  ~Session() { consumeError(execution.endSession()); }

  void tell_gdb() {
    if (!std::exchange(tells_gdb, true)) {
      check(llvm_versions::add_gdb_plugin(linker));
    }
  }

  bool tells_gdb = false;
  std::string cause;  ///< Why the last link failed. The lookup's own error only says that it did.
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

  void link(std::unique_ptr<llvm::MemoryBuffer> object, const std::string& name) {
    check(session_->linker.add(tracker_, std::move(object)));
    auto symbol = session_->execution.lookup({&session_->library}, name);
    if (!symbol) {
      throw std::runtime_error(session_->cause + "; " + toString(symbol.takeError()));
    }
    function = symbol->getAddress().toPtr<ir::Code>();
  }

 private:
  std::shared_ptr<Session> session_;
  orc::ResourceTrackerSP tracker_;
};

std::unique_ptr<llvm::TargetMachine> host_machine() {
  [[maybe_unused]] static const bool is_ready = !llvm::InitializeNativeTarget() &&
                                                !llvm::InitializeNativeTargetAsmPrinter() &&
                                                !llvm::InitializeNativeTargetAsmParser();
  auto builder = checked(orc::JITTargetMachineBuilder::detectHost());
  target::set_llvm_options(builder.getCPU());
  builder.setRelocationModel(llvm::Reloc::PIC_).setCodeModel(llvm::CodeModel::Small);
  builder.setCodeGenOptLevel(llvm::CodeGenOptLevel::Less);
  // Most jumps are far ones, to exits, and finding the near ones takes a pass for each.
  builder.getOptions().MCOptions.MCRelaxAll = true;
  return checked(builder.createTargetMachine());
}

class OrcBackend : public Backend {
 public:
  std::unique_ptr<MachineCode> compile(const Request& request) override {
    const Inspection& wanted = request.inspection;
    const std::string name =
        wanted.name.empty() ? "trace" + std::to_string(next_name_++) : wanted.name;
    llvm::LLVMContext context;  // A fresh one, since a context never frees its constants.
    context.setDiscardValueNames(true);
    const std::unique_ptr<llvm::Module> module = new_module(context);
    Lowering(request, *module, name).run();
    optimize(*module);
    target::apply_peepholes(*module->getFunction(name));
    Listing listing;
    if (wanted.lists_llvm) {
      list_llvm(*module->getFunction(name), listing);
    }
    std::unique_ptr<llvm::MemoryBuffer> object = emit_object(*module);
    if (!wanted.name.empty()) {
      read_line_table(*object, name, listing);
    }
    return link_object(std::move(object), name, std::move(listing), wanted);
  }

  void list_assembly(MachineCode& code) override {
    backend::list_assembly(machine_->getTargetTriple().str(),
                           reinterpret_cast<const void*>(code.function), code.listing);
  }

  std::unique_ptr<MachineCode> link(const Assembled& code, const Inspection& wanted) override {
    llvm::LLVMContext context;
    const std::unique_ptr<llvm::Module> module = new_module(context);
    // It holds the guest's text, which must not break out of the quotes.
    std::string name = wanted.name;
    std::ranges::replace_if(
        name, [](unsigned char each) { return each < ' ' || each == '"' || each == '\\'; }, '?');
    module->setModuleInlineAsm(
        llvm::formatv(wrapper, name, code.unwinding,
                      llvm::make_range(code.bytes.data(), code.bytes.data() + code.bytes.size()))
            .str());
    return link_object(emit_object(*module), name, {code.instruction_bytes, code.starts, {}, {}},
                       wanted);
  }

 private:
  std::unique_ptr<llvm::Module> new_module(llvm::LLVMContext& context) const {
    auto module = std::make_unique<llvm::Module>("trace", context);
    module->setDataLayout(machine_->createDataLayout());
    module->setTargetTriple(llvm_versions::triple_argument(machine_->getTargetTriple()));
    return module;
  }

  std::unique_ptr<MachineCode> link_object(std::unique_ptr<llvm::MemoryBuffer> object,
                                           const std::string& name, Listing listing,
                                           const Inspection& wanted) {
    if (wanted.tells_gdb) {
      session_->tell_gdb();
    }
    auto code = std::make_unique<LinkedCode>(session_);
    code->extent = object->getBufferSize();
    code->link(std::move(object), name);
    code->listing = std::move(listing);
    if (wanted.lists_assembly) {
      list_assembly(*code);
    }
    return code;
  }

  /// Weft's optimizer has done the work on memory and loops. What is left is to tidy the control
  /// flow and to pair each overflow test with its sum. PassBuilder would link in every pass.
  void optimize(llvm::Module& module) {
    llvm::legacy::PassManager passes;
    passes.add(createTargetTransformInfoWrapperPass(machine_->getTargetIRAnalysis()));
    passes.add(llvm::createCFGSimplificationPass());
    passes.add(llvm::createEarlyCSEPass());
    passes.add(llvm::createInstructionCombiningPass());
    passes.add(llvm::createCFGSimplificationPass());
    passes.run(module);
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

  std::unique_ptr<llvm::TargetMachine> machine_ = host_machine();
  std::shared_ptr<Session> session_ = std::make_shared<Session>();
  std::uint64_t next_name_ = 0;
};

}  // namespace
}  // namespace weft::backend

void weft_create_backend(std::unique_ptr<weft::backend::Backend>& backend) {
  backend = std::make_unique<weft::backend::OrcBackend>();
}
