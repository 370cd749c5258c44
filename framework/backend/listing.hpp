// Follows the lines of a trace through LLVM. They go in as debug locations, and come back out of
// the object's DWARF line table.
#pragma once

#include <llvm/IR/Function.h>
#include <llvm/Support/MemoryBufferRef.h>

#include "backend/inspection.hpp"

namespace weft::backend {

/// After this, the function's instructions may be given `location_of_line`.
void add_line_table(llvm::Function& function);
llvm::DebugLoc location_of_line(const llvm::Function& function, std::uint32_t line);

void list_llvm(const llvm::Function& function, Listing& listing);

/// Fills in the size and the starts of the function with this name. Throws std::runtime_error.
void read_line_table(llvm::MemoryBufferRef object, llvm::StringRef name, Listing& listing);

/// Disassembles `code` into the listing, which must have its size and its starts already.
void list_assembly(const std::string& triple, const void* code, Listing& listing);

}  // namespace weft::backend
