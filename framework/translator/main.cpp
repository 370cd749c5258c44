// weft-translate: an interpreter's bitcode in; out, one object file with the native interpreter and
// its jitcodes. weft_add_interpreter() runs it.
#include <llvm/Support/CommandLine.h>
#include <llvm/Support/InitLLVM.h>

#include "translator/cleanup.hpp"
#include "translator/hints.hpp"
#include "translator/jitcodes.hpp"
#include "translator/members.hpp"
#include "translator/native.hpp"
#include "translator/object.hpp"
#include "translator/portal.hpp"
#include "translator/source.hpp"

namespace weft::translator {
namespace {

/// Instruments the native code. Clang has only marked the functions for that, so the jitcodes are
/// free of the sanitizers' checks.
void apply_sanitizers(const llvm::Module& module, Toolchain& toolchain) {
  const auto wants = [&](llvm::Attribute::AttrKind mark) {
    return any_of(module, [&](const llvm::Function& each) { return each.hasFnAttribute(mark); });
  };
  if (wants(llvm::Attribute::SanitizeAddress)) {
    toolchain.run_passes("asan");
  }
  if (wants(llvm::Attribute::SanitizeThread)) {
    // ThreadSanitizer's record of calls is too small for a guest's recursion.
    llvm::cl::getRegisteredOptions()["tsan-instrument-func-entry-exit"]->addOccurrence(0, "", "0");
    toolchain.run_passes("tsan-module,function(tsan)");
  }
}

void optimize_native_code(llvm::Module& module, Toolchain& toolchain) {
  toolchain.run_passes("default<O3>");
  apply_sanitizers(module, toolchain);
}

void translate(llvm::Module& module, const ObjectOptions& object, bool prints_clean_code) {
  Toolchain toolchain(module);
  clean_up(module, toolchain);

  Portals portals;
  unsigned site_count = 0;
  for (llvm::Function& function : module) {
    if (is_portal(function) && !find_markers(function, Marker::MergePoint).empty()) {
      split_portal(function, site_count);
      portals[&function] = declare_continuation(function);
    }
  }
  if (portals.empty()) {
    throw SourceError({.file = "", .function = "weft-translate"},
                      "no function that is used has a jit_merge_point",
                      "put one at the top of the dispatch loop, and name its file in SOURCES");
  }
  if (prints_clean_code) {
    module.print(llvm::outs(), nullptr);
  }

  llvm::Constant& image = write_jitcodes(module, portals, site_count);
  for (const auto& [portal, continuation] : portals) {
    make_native_portal(*portal, *continuation, image);
  }
  remove_hints(module);
  drop_unwanted_debug_info(module);
  untag_members(module);
  allow_inlining(module);
  module.getContext().setDiscardValueNames(true);  // Errors and the log have had their use of them.
  make_object(module, optimize_native_code, object);
}

}  // namespace
}  // namespace weft::translator

int main(int argc, char** argv) {
  namespace cl = llvm::cl;
  const llvm::InitLLVM crash_reports(argc, argv);
  cl::OptionCategory ours("Options");
  const cl::list<std::string> inputs(cl::Positional, cl::OneOrMore, cl::desc("BITCODE..."),
                                     cl::cat(ours));
  const cl::opt<std::string> output("o", cl::Required, cl::desc("The object file"), cl::cat(ours));
  const cl::opt<bool> print("print-clean", cl::desc("Print the code that jitcodes are made from"),
                            cl::cat(ours));
  const cl::opt<bool> library("library", cl::desc("Make code that a shared library can hold"),
                              cl::cat(ours));
  const cl::opt<std::string> cache("cache", cl::desc("A folder that keeps the compiled pieces"),
                                   cl::cat(ours));
  const cl::opt<unsigned> jobs("jobs", cl::desc("Use this many threads, whatever the load"),
                               cl::cat(ours));
  const cl::opt<bool> count("count-pieces", cl::desc("Print how many pieces were compiled"),
                            cl::cat(ours));
  cl::HideUnrelatedOptions(ours);
  cl::ParseCommandLineOptions(argc, argv, "Gives an interpreter its jitcodes.\n");
  try {
    llvm::LLVMContext context;
    const auto module = weft::translator::link_files({&inputs[0], inputs.size()}, context);
    weft::translator::set_destination(*module, library);
    weft::translator::translate(
        *module, {.path = output, .cache = cache, .threads = jobs, .reports = count}, print);
    return EXIT_SUCCESS;
  } catch (const weft::translator::SourceError& error) {
    llvm::errs() << error.what() << '\n';
  } catch (const std::exception& error) {
    llvm::errs() << "weft-translate: " << error.what() << '\n';
  }
  return EXIT_FAILURE;
}
