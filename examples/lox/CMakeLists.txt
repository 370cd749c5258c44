# Builds as part of Weft, or alone against an installed Weft.
cmake_minimum_required(VERSION 3.25)
project(Lox LANGUAGES CXX)

set(CMAKE_CXX_STANDARD 20)

if(NOT COMMAND weft_add_interpreter)
  find_package(Weft REQUIRED)
endif()

# No trace runs this code, so it is an ordinary library, and the translator need not read CLI11.
find_package(CLI11 2.1 REQUIRED)
add_library(weft-lox-command-line STATIC command_line.cpp)
target_link_libraries(weft-lox-command-line PRIVATE CLI11::CLI11)
target_compile_options(weft-lox-command-line PRIVATE -O1)  # More would only slow the build.

weft_add_interpreter(weft-lox PLAIN SOURCES
  calls.cpp classes.cpp error.cpp instance.cpp io.cpp lexer.cpp main.cpp natives.cpp
  parse_expressions.cpp parse_statements.cpp program.cpp scopes.cpp shapes.cpp statements.cpp
  text.cpp tokens.cpp)
target_link_libraries(weft-lox PRIVATE weft-lox-command-line Weft::heap)
target_compile_definitions(weft-lox PRIVATE VERSION="${Weft_VERSION}")
