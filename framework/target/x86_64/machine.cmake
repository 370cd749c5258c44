find_path(XBYAK_INCLUDE_DIR xbyak/xbyak.h REQUIRED)

set(machine_sources target/x86_64/signal_context.cpp target/x86_64/stubs.cpp)
set(machine_tier1_sources
  target/x86_64/calls.cpp target/x86_64/moves.cpp target/x86_64/operations.cpp
  target/x86_64/register_allocator.cpp target/x86_64/side_code.cpp target/x86_64/writer.cpp)
set(machine_tier1_includes "${XBYAK_INCLUDE_DIR}")
set(machine_llvm_sources target/x86_64/llvm_hooks.cpp)
set(machine_llvm_components x86asmparser x86codegen x86disassembler)
set(machine_probe_source target/x86_64/conventions_probe.cpp)
set(machine_popcount_flags -mpopcnt)  # The first x86-64 processors lack the instruction.
if(CMAKE_CXX_COMPILER_ID STREQUAL GNU OR CMAKE_CXX_COMPILER_VERSION VERSION_GREATER_EQUAL 19)
  set(machine_tls_flags -mtls-dialect=gnu2)
endif()
