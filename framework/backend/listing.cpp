#include "backend/listing.hpp"

#include <llvm-c/Disassembler.h>
#include <llvm/DebugInfo/DWARF/DWARFContext.h>
#include <llvm/IR/DIBuilder.h>
#include <llvm/IR/Module.h>
#include <llvm/IR/ModuleSlotTracker.h>
#include <llvm/Object/ELFObjectFile.h>
#include <llvm/Support/TargetSelect.h>

#include <array>
#include <stdexcept>

namespace weft::backend {

// To DWARF, line 0 means none. So its lines are one higher than a trace's.

void add_line_table(llvm::Function& function) {
  llvm::Module& module = *function.getParent();
  llvm::DIBuilder builder(module);
  llvm::DIFile* file = builder.createFile("trace", "");
  module.addModuleFlag(llvm::Module::Warning, "Debug Info Version", llvm::DEBUG_METADATA_VERSION);
  builder.createCompileUnit(llvm::dwarf::DW_LANG_C, file, "weft", true, "", 0, "",
                            llvm::DICompileUnit::LineTablesOnly);
  function.setSubprogram(
      builder.createFunction(file, function.getName(), "", file, 1,
                             builder.createSubroutineType(builder.getOrCreateTypeArray({})), 1,
                             llvm::DINode::FlagZero, llvm::DISubprogram::SPFlagDefinition));
  builder.finalize();
}

llvm::DebugLoc location_of_line(const llvm::Function& function, std::uint32_t line) {
  return llvm::DILocation::get(function.getContext(), line + 1, 0, function.getSubprogram());
}

void list_llvm(const llvm::Function& function, Listing& listing) {
  llvm::ModuleSlotTracker slots(function.getParent());
  slots.incorporateFunction(function);
  std::uint32_t line = 0;
  for (const llvm::BasicBlock& block : function) {
    const std::size_t label = listing.llvm.size();
    listing.llvm.push_back({.text = std::to_string(slots.getLocalSlot(&block)) + ":"});
    for (const llvm::Instruction& instruction : block) {
      if (const llvm::DebugLoc& debug_line = instruction.getDebugLoc();
          debug_line && debug_line.getLine() != 0) {
        line = debug_line.getLine() - 1;
      }
      std::string text;
      llvm::raw_string_ostream stream(text);
      instruction.print(stream, slots);
      llvm::SmallVector<llvm::StringRef, 1> rows;  // A switch takes several.
      llvm::StringRef(text).split(", !dbg").first.split(rows, '\n');
      for (const llvm::StringRef row : rows) {
        listing.llvm.push_back({.line = line, .text = row.str()});
      }
    }
    listing.llvm[label].line = listing.llvm[label + 1].line;
  }
}

void read_line_table(llvm::MemoryBufferRef object, llvm::StringRef name, Listing& listing) {
  auto file = llvm::object::ObjectFile::createELFObjectFile(object);
  if (!file) {
    throw std::runtime_error(toString(file.takeError()));
  }
  const std::unique_ptr<llvm::DWARFContext> dwarf = llvm::DWARFContext::create(**file);
  if (dwarf->getNumCompileUnits() == 0) {
    return;
  }
  const llvm::DWARFDebugLine::LineTable* table =
      dwarf->getLineTableForUnit(dwarf->getUnitAtIndex(0));
  for (const llvm::object::ELFSymbolRef symbol : (*file)->symbols()) {
    if (cantFail(symbol.getName()) != name) {
      continue;
    }
    listing.size = symbol.getSize();
    listing.starts = {{}};
    const std::uint64_t first = cantFail(symbol.getAddress());
    for (const llvm::DWARFDebugLine::Row& row : table->Rows) {
      const std::uint64_t offset = row.Address.Address - first;
      if (offset < listing.size && row.Line != 0 && row.Line - 1 != listing.starts.back().line) {
        listing.starts.push_back({static_cast<std::uint32_t>(offset), row.Line - 1});
      }
    }
  }
}

void list_assembly(const std::string& triple, const void* code, Listing& listing) {
  [[maybe_unused]] static const bool is_ready = !llvm::InitializeNativeTargetDisassembler();
  // With a way to look symbols up, a jump shows its target and not its distance.
  const auto no_symbol = [](void*, std::uint64_t, std::uint64_t* kind, std::uint64_t,
                            const char**) -> const char* {
    *kind = LLVMDisassembler_ReferenceType_InOut_None;
    return nullptr;
  };
  const std::unique_ptr<void, decltype(&LLVMDisasmDispose)> disassembler(
      LLVMCreateDisasm(triple.c_str(), nullptr, 0, nullptr, no_symbol), &LLVMDisasmDispose);
  if (!disassembler) {
    return;
  }
  LLVMSetDisasmOptions(disassembler.get(), LLVMDisassembler_Option_PrintImmHex);
  auto* bytes = static_cast<std::uint8_t*>(const_cast<void*>(code));
  auto start = listing.starts.begin();
  std::array<char, 256> buffer{};
  for (std::uint32_t offset = 0; offset < listing.size;) {
    const std::size_t length =
        LLVMDisasmInstruction(disassembler.get(), bytes + offset, listing.size - offset, offset,
                              buffer.data(), buffer.size());
    while (start + 1 != listing.starts.end() && start[1].offset <= offset) {
      ++start;
    }
    std::string text = length != 0 ? llvm::StringRef(buffer.data()).trim().str() : "(bad)";
    std::ranges::replace(text, '\t', ' ');
    listing.assembly.push_back({offset, start->line, std::move(text)});
    offset += std::max<std::size_t>(length, 1);
  }
}

}  // namespace weft::backend
