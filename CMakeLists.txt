cmake_minimum_required(VERSION 3.25)
project(Weft VERSION 0.1.0 LANGUAGES C CXX)  # LLVM's package probes with the C compiler.

option(WEFT_WERROR "Treat the compiler's warnings as errors" OFF)
# Most of a build goes into parsing LLVM's, Boost's and the standard headers, once for each file.
option(WEFT_UNITY_BUILD "Compile several sources as one, which is three times as fast" ON)
set(CMAKE_UNITY_BUILD ${WEFT_UNITY_BUILD})
set(CMAKE_UNITY_BUILD_BATCH_SIZE 12)

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/bin")
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/lib")

add_compile_options(-Wall -Wextra -Wshadow $<$<BOOL:${WEFT_WERROR}>:-Werror>)

add_subdirectory(framework)

if(PROJECT_IS_TOP_LEVEL)
  enable_testing()
  add_subdirectory(examples)
  add_subdirectory(tools/inspect)
  add_subdirectory(languages/smalltalk)
  add_subdirectory(tests)
  add_subdirectory(benchmarks/heap)
endif()
