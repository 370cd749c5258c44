# Chooses the folder for the machine that Weft is built for. It defines all that the headers beside
# this file declare, and its own machine.cmake sets:
#
#   machine_sources          for stubs.hpp and signal_context.hpp
#   machine_tier1_sources    for tier1_writer.hpp
#   machine_tier1_includes   the folders of the libraries that those sources use
#   machine_llvm_sources     for llvm_hooks.hpp
#   machine_llvm_components  LLVM's assembler, code generator and disassembler for the machine
#   machine_probe_source     for assumptions/probe.hpp
#   machine_popcount_flags   what the compiler needs to count bits in one instruction
#   machine_tls_flags        what it needs to reach thread-locals through descriptors
set(machine "${CMAKE_CURRENT_LIST_DIR}/${CMAKE_SYSTEM_PROCESSOR}")
if(CMAKE_SYSTEM_PROCESSOR AND EXISTS "${machine}/machine.cmake" AND CMAKE_SIZEOF_VOID_P EQUAL 8)
  set(has_jit TRUE)
  include("${machine}/machine.cmake")
else()
  set(has_jit FALSE)
  message(WARNING "Weft's JIT has not been ported to the processor '${CMAKE_SYSTEM_PROCESSOR}'. "
                  "Interpreters are built plain: they give the same results, but more slowly.")
endif()
set_property(GLOBAL PROPERTY _WEFT_HAS_JIT ${has_jit})
