# Builds as part of Weft, or alone against an installed Weft: copy this folder to start a language.
cmake_minimum_required(VERSION 3.25)
project(Sprig LANGUAGES CXX)

set(CMAKE_CXX_STANDARD 20)

if(NOT COMMAND weft_add_interpreter)
  find_package(Weft REQUIRED)
endif()

# No trace runs this code, so it is an ordinary library, and the translator need not read CLI11.
find_package(CLI11 2.1 REQUIRED)
add_library(weft-sprig-command-line STATIC command_line.cpp)
target_link_libraries(weft-sprig-command-line PRIVATE CLI11::CLI11)
target_compile_options(weft-sprig-command-line PRIVATE -O1)  # More would only slow the build.

weft_add_interpreter(weft-sprig PLAIN SOURCES
  error.cpp io.cpp lexer.cpp main.cpp nodes.cpp parser.cpp program.cpp scopes.cpp text.cpp
  value.cpp)
target_link_libraries(weft-sprig PRIVATE weft-sprig-command-line Weft::heap)
target_compile_definitions(weft-sprig PRIVATE VERSION="${Weft_VERSION}")
