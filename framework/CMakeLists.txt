include(cmake/WeftInterpreter.cmake)

find_package(Boost 1.74 REQUIRED CONFIG)
find_path(WEFT_FMT_INCLUDE_DIR fmt/format.h REQUIRED)
find_package(Threads REQUIRED)
include(target/machine.cmake)

if(WEFT_COVERAGE)
  set(coverage_flags -fprofile-instr-generate -fcoverage-mapping -O1)
  add_compile_options(${coverage_flags})
endif()

# weft_add_part(NAME source...): a library that sees the framework's own headers.
function(weft_add_part name)
  add_library(${name} STATIC ${ARGN})
  set_target_properties(${name} PROPERTIES POSITION_INDEPENDENT_CODE ON CXX_VISIBILITY_PRESET hidden)
  target_link_libraries(${name} PRIVATE weft-internal)
  target_compile_options(${name} PRIVATE -ffunction-sections -fdata-sections)  # For --gc-sections.
  set_property(GLOBAL APPEND PROPERTY WEFT_PARTS ${name})
endfunction()

# What authors see. A fused multiply-add rounds once, so it would differ from a trace's two steps.
add_library(weft-c INTERFACE)
target_include_directories(weft-c INTERFACE "$<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>")
target_compile_options(weft-c INTERFACE -ffp-contract=off)

add_library(weft-headers INTERFACE)
target_compile_features(weft-headers INTERFACE cxx_std_20)
target_link_libraries(weft-headers INTERFACE weft-c $<TARGET_NAME_IF_EXISTS:Boost::headers>)

# Weft's fmt is compiled into it under another name, so an author may have any version, or none.
add_library(weft-fmt INTERFACE)
target_include_directories(weft-fmt SYSTEM INTERFACE "${WEFT_FMT_INCLUDE_DIR}")
target_compile_definitions(weft-fmt INTERFACE FMT_HEADER_ONLY fmt=weft_fmt)

add_library(weft-internal INTERFACE)
target_include_directories(weft-internal INTERFACE "$<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/.>")
target_link_libraries(weft-internal INTERFACE weft-headers $<BUILD_INTERFACE:weft-fmt>
                      "$<$<LINK_LANGUAGE:C>:stdc++;m>")

weft_add_part(weft-support options/options.cpp support/library.cpp support/main.cpp support/stack.cpp)
# It is an object of its own, so that a program which does not use it need not link iostreams.
set_source_files_properties(support/main.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
target_link_libraries(weft-support PRIVATE ${CMAKE_DL_LIBS})

add_subdirectory(heap)

weft_add_part(weft-plain runtime/plain_runtime.cpp)
target_link_libraries(weft-plain PUBLIC weft-headers PRIVATE weft-support)
target_compile_options(weft-plain INTERFACE ${coverage_flags})  # For the templates of the headers.

add_library(Weft::c ALIAS weft-c)
add_library(Weft::headers ALIAS weft-headers)
add_library(Weft::plain ALIAS weft-plain)

if(NOT has_jit)
  include(cmake/WeftInstall.cmake)
  return()
endif()

# ---- The JIT ----

_weft_fix_llvm_version()
_weft_find_clang()
find_package(LLVM REQUIRED CONFIG)
find_path(RAPIDJSON_INCLUDE_DIR rapidjson/writer.h REQUIRED)

# RapidJSON's stacks add an offset to a null pointer before they first grow, and never follow it.
add_library(weft-rapidjson INTERFACE)
target_include_directories(weft-rapidjson SYSTEM INTERFACE "${RAPIDJSON_INCLUDE_DIR}")
target_compile_options(weft-rapidjson INTERFACE -fno-sanitize=pointer-overflow)

weft_add_part(weft-target ${machine_sources})

weft_add_part(weft-ir ir/evaluator.cpp ir/parser.cpp ir/printer.cpp ir/trace.cpp ir/verifier.cpp)
target_link_libraries(weft-ir PUBLIC weft-target)

weft_add_part(weft-optimizer
  optimizer/bounds.cpp optimizer/boxes.cpp optimizer/dead.cpp optimizer/fold.cpp
  optimizer/frames.cpp optimizer/graph.cpp optimizer/guards.cpp optimizer/join.cpp
  optimizer/labels.cpp optimizer/memory.cpp optimizer/optimizer.cpp optimizer/outline.cpp
  optimizer/peel.cpp optimizer/reference_counts.cpp optimizer/reuse.cpp optimizer/sink.cpp
  optimizer/stack_slots.cpp optimizer/sweep.cpp optimizer/virtuals.cpp
  optimizer/virtuals_at_exits.cpp optimizer/widen.cpp)
target_link_libraries(weft-optimizer PUBLIC weft-ir)

add_library(weft-backend MODULE
  backend/arithmetic.cpp backend/calls.cpp backend/exits.cpp backend/listing.cpp
  backend/lowering.cpp backend/orc.cpp backend/primitives.cpp backend/process.cpp
  ${machine_llvm_sources})
# The version in its name keeps a program from opening the back end of another release.
set_target_properties(weft-backend PROPERTIES
  CXX_VISIBILITY_PRESET hidden OUTPUT_NAME weft-backend-${PROJECT_VERSION})
# Its own copy of the parts that it needs takes half the memory of libLLVM, loads sooner, and shares
# no flags with a host program that uses LLVM too.
llvm_map_components_to_libnames(llvm_parts instcombine orcdebugging orcjit scalaropts ${machine_llvm_components})
target_compile_definitions(weft-backend PRIVATE WEFT_USES_ORC)
target_include_directories(weft-backend SYSTEM PRIVATE ${LLVM_INCLUDE_DIRS})
target_link_libraries(weft-backend PRIVATE weft-internal ${llvm_parts})
target_link_options(weft-backend PRIVATE
  LINKER:--as-needed,--exclude-libs,ALL,--gc-sections
  LINKER:--wrap=_Znwm,--wrap=_Znam,--wrap=_ZnwmSt11align_val_t,--wrap=__cxa_atexit)  # process.cpp
include(CheckCXXSourceCompiles)
check_cxx_source_compiles("#include <features.h>\nstatic_assert(__GLIBC_PREREQ(2, 36)); int main() {}"
                          WEFT_GLIBC_HAS_RELR)
if(WEFT_GLIBC_HAS_RELR)  # An older loader would skip these relocations.
  target_link_options(weft-backend PRIVATE LINKER:-z,pack-relative-relocs)
endif()
if(WEFT_COVERAGE)  # The counts would be written by atexit, which does nothing in this library.
  target_link_options(weft-backend PRIVATE LINKER:-fini,__llvm_profile_write_file)
endif()
if(NOT CMAKE_CXX_FLAGS MATCHES "-fsanitize=")  # A sanitizer's functions come from the program.
  target_link_options(weft-backend PRIVATE LINKER:--no-undefined)
endif()

weft_add_part(weft-compilers
  backend/load.cpp baseline/chunk.cpp baseline/compiler.cpp baseline/steps.cpp ${machine_tier1_sources})
target_compile_definitions(weft-compilers PRIVATE WEFT_BACKEND_LIBRARY="$<TARGET_FILE_NAME:weft-backend>")
target_include_directories(weft-compilers SYSTEM PRIVATE ${machine_tier1_includes})
target_link_libraries(weft-compilers PRIVATE weft-ir ${CMAKE_DL_LIBS})

weft_add_part(weft-policy
  policy/ageing.cpp policy/bridges.cpp policy/budget.cpp policy/callees.cpp policy/fields.cpp
  policy/flow.cpp policy/forest.cpp policy/guide.cpp policy/hotness.cpp policy/inlining.cpp
  policy/nests.cpp policy/policy.cpp policy/regions.cpp policy/reviews.cpp policy/samples.cpp)

weft_add_part(weft-runtime
  blackhole/machine.cpp
  code/cache.cpp code/compiler_thread.cpp code/detours.cpp code/exit_maker.cpp code/inlined_call.cpp
  code/jump_cache.cpp code/locations.cpp code/recovery.cpp code/region.cpp code/retired_units.cpp
  code/stack_segments.cpp code/trace.cpp
  events/definitions.cpp events/guest_files.cpp events/journal.cpp events/json_writer.cpp
  events/log.cpp events/native_code.cpp events/sampler.cpp events/unwind_table.cpp
  invalidation/frozen.cpp invalidation/green_index.cpp invalidation/objects.cpp
  invalidation/watch_registry.cpp
  jitcode/compression.cpp jitcode/program.cpp
  recorder/accesses.cpp recorder/calls.cpp recorder/checker.cpp recorder/folding.cpp
  recorder/portals.cpp recorder/primitives.cpp recorder/recorder.cpp recorder/trace_builder.cpp
  runtime/catching.cpp runtime/endings.cpp runtime/engine.cpp runtime/entries.cpp runtime/hooks.cpp
  runtime/housekeeping.cpp runtime/invalidation.cpp runtime/recording.cpp runtime/registries.cpp
  runtime/runtime.cpp runtime/runtime_state.cpp runtime/services.cpp runtime/threads.cpp)
target_link_libraries(weft-runtime
  PUBLIC weft-headers
  PRIVATE weft-compilers weft-optimizer weft-policy weft-support Threads::Threads
          $<BUILD_INTERFACE:weft-rapidjson>)
include(cmake/WeftLinking.cmake)

add_executable(weft-translate
  jitcode/compression.cpp
  translator/aliases.cpp translator/arithmetic.cpp translator/checks.cpp translator/cleanup.cpp
  translator/collecting.cpp translator/container_uses.cpp translator/containers.cpp
  translator/draft.cpp translator/effects.cpp translator/emitter.cpp translator/exceptions.cpp
  translator/helpers.cpp translator/hints.cpp translator/image.cpp translator/jitcodes.cpp
  translator/layouts.cpp translator/legalize.cpp translator/library.cpp translator/liveness.cpp
  translator/local_accesses.cpp translator/locals.cpp translator/loop_facts.cpp translator/loops.cpp
  translator/main.cpp translator/marks.cpp translator/members.cpp translator/moves.cpp
  translator/native.cpp translator/native_tail_calls.cpp translator/object.cpp
  translator/packing.cpp translator/piece_bitcode.cpp translator/piece_cache.cpp
  translator/pieces.cpp translator/portal.cpp translator/references.cpp translator/register_map.cpp
  translator/source.cpp translator/tail_calls.cpp translator/toolchain.cpp translator/variables.cpp
  translator/vtables.cpp translator/words.cpp translator/workers.cpp
  ${machine_llvm_sources})
target_include_directories(weft-translate SYSTEM PRIVATE ${LLVM_INCLUDE_DIRS})
target_link_libraries(weft-translate PRIVATE weft-internal LLVM Threads::Threads ${CMAKE_DL_LIBS})
# It spends most of its time in libLLVM, so optimizing further would only delay the first build.
target_compile_options(weft-translate PRIVATE -O1)

add_subdirectory(assumptions)

add_library(Weft::runtime ALIAS weft-runtime)
add_library(Weft::backend ALIAS weft-backend)
add_executable(Weft::translate ALIAS weft-translate)

include(cmake/WeftInstall.cmake)
