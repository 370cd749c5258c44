// What tier 2 and the translator must know of a machine, beyond what LLVM knows for them.
#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

namespace llvm {
class Function;
}

namespace weft::target {

/// Sets those of LLVM's global options that tune its code for the processor of that name, or for
/// any if the name is empty. It may be called again.
void set_llvm_options(std::string_view processor = {});

// ---- For tier 2 ---------------------------------------------------------------------------------

/// Keeps LLVM from using registers in this function that `call_rarely` does not save.
void restrict_registers(llvm::Function& function);

/// Whether an address is cheaper as this offset from a register than as a constant of its own.
bool is_short_offset(std::int64_t offset);

/// LLVM's address space for offsets from the thread pointer, if the machine has one.
std::optional<unsigned> thread_address_space();

/// Makes the last changes to a function's LLVM IR: those that LLVM's own passes would undo.
void apply_peepholes(llvm::Function& function);

/// Whether this is one of the machine's own passes that cost a trace more time than they give back.
bool is_needless_pass(std::string_view name);

// ---- For the translator -------------------------------------------------------------------------

/// Whether pointers in this address space are offsets from a hidden base, and not plain addresses.
bool is_segment_address_space(unsigned address_space);

/// Whether this is one of the machine's own intrinsics that read a clock.
bool is_clock_intrinsic(std::string_view name);

}  // namespace weft::target
