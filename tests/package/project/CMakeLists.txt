# An author's project that uses each way to describe a target. Its own compiler is g++.
cmake_minimum_required(VERSION 3.25)
project(Author LANGUAGES CXX)

# Weft's own sources would not compile with these, and clang knows only the first three.
add_compile_options(-Wall -Wconversion -Werror -Wlogical-op -fconcepts-diagnostics-depth=2 -fno-gcse)

if(WEFT_URL)
  include(FetchContent)
  FetchContent_Declare(Weft GIT_REPOSITORY "${WEFT_URL}" GIT_TAG main)
  FetchContent_MakeAvailable(Weft)
else()
  find_package(Weft 0.1 REQUIRED)
endif()

add_custom_command(OUTPUT generated.hpp
  COMMAND "${CMAKE_COMMAND}" -E echo "int generated_number();" > generated.hpp VERBATIM)
add_custom_command(OUTPUT generated.cpp
  COMMAND "${CMAKE_COMMAND}" -E echo "int generated_number() { return 7; }" > generated.cpp VERBATIM)

weft_add_interpreter(author PLAIN SOURCES main.cpp generated.cpp generated.hpp)
target_include_directories(author PRIVATE "${CMAKE_CURRENT_BINARY_DIR}")
target_compile_definitions(author PRIVATE "GREETING=\"Weft ${Weft_VERSION} says 'hello'\"")
target_compile_options(author PRIVATE -funsigned-char "SHELL:-include cstdio")
set_target_properties(author PROPERTIES CXX_STANDARD 23)
set_source_files_properties(main.cpp PROPERTIES COMPILE_DEFINITIONS ROUNDS=100000)

add_library(third_party INTERFACE IMPORTED)
target_include_directories(third_party INTERFACE "${CMAKE_CURRENT_SOURCE_DIR}/third_party")
target_link_libraries(author PRIVATE third_party Weft::heap)
add_subdirectory(host)

install(TARGETS author)
