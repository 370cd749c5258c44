cmake_minimum_required(VERSION 3.25)

option(WEFT_BUILD_WITH_CLANG "Compile Weft itself with the clang that it uses for interpreters" OFF)
include(framework/cmake/WeftLLVM.cmake)
if(WEFT_BUILD_WITH_CLANG AND NOT CMAKE_CXX_COMPILER)
  _weft_compile_with_clang()
endif()

project(Weft VERSION 0.1.0 LANGUAGES C CXX  # LLVM's package probes with the C compiler.
        DESCRIPTION "Turns an interpreter written in C++ into a JIT compiler")

option(WEFT_BUILD_TESTS "Build the tests, examples and benchmarks, which are not installed" ON)
option(WEFT_WERROR "Treat the compiler's warnings as errors" OFF)
option(WEFT_COVERAGE "Count the lines of framework/ that run, for tools/coverage" OFF)
# Most of a build goes into parsing LLVM's, Boost's and the standard headers, once for each file.
option(WEFT_UNITY_BUILD "Compile several sources as one, which is three times as fast" ON)

# These settings hold for this folder and below, so a project that fetches Weft keeps its own.
set(CMAKE_UNITY_BUILD ${WEFT_UNITY_BUILD})
set(CMAKE_UNITY_BUILD_BATCH_SIZE 12)
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/bin")
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/lib")

if(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
  add_compile_options(-O2 -DNDEBUG)  # An unoptimized tracer would make every guest warm up slowly.
endif()

if(PROJECT_IS_TOP_LEVEL)
  add_compile_options(-Wall -Wextra -Wshadow $<$<BOOL:${WEFT_WERROR}>:-Werror>)
else()
  add_compile_options(-w)  # The other project's warning flags are meant for its own sources.
  set(Weft_VERSION "${Weft_VERSION}" PARENT_SCOPE)  # As find_package does.
endif()

if(WEFT_COVERAGE)
  add_link_options(-fprofile-instr-generate)
endif()

add_subdirectory(framework)

get_property(has_jit GLOBAL PROPERTY _WEFT_HAS_JIT)
if(PROJECT_IS_TOP_LEVEL AND NOT has_jit)  # The tools and the tests are all about the JIT.
  add_subdirectory(languages/smalltalk)
  add_subdirectory(examples)
  install(TARGETS weft-st RUNTIME DESTINATION bin)
elseif(PROJECT_IS_TOP_LEVEL)
  include(tools/PythonCommands.cmake)
  add_subdirectory(tools/cc)
  add_subdirectory(tools/inspect)
  add_subdirectory(tools/narrow)
  add_subdirectory(languages/smalltalk)
  include(framework/cmake/WeftPackages.cmake)
  if(WEFT_BUILD_TESTS)
    enable_testing()
    add_subdirectory(examples)
    add_subdirectory(tests)
    add_subdirectory(benchmarks/heap)
    add_subdirectory(benchmarks/stacks)
  endif()
endif()
