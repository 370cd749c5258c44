# Builds as part of Weft, or alone against an installed Weft: copy this folder to start a language.
cmake_minimum_required(VERSION 3.25)
project(Brainfuck LANGUAGES CXX)

set(CMAKE_CXX_STANDARD 20)

if(NOT COMMAND weft_add_interpreter)
  find_package(Weft REQUIRED)
endif()

# No trace runs this code, so it is an ordinary library, and the translator need not read CLI11.
find_package(CLI11 2.1 REQUIRED)
add_library(weft-bf-command-line STATIC command_line.cpp)
target_link_libraries(weft-bf-command-line PRIVATE CLI11::CLI11)
target_compile_options(weft-bf-command-line PRIVATE -O1)  # More would only slow the build.

weft_add_interpreter(weft-bf SOURCES main.cpp program.cpp interpreter.cpp io.cpp PLAIN)
target_link_libraries(weft-bf PRIVATE weft-bf-command-line)
target_compile_definitions(weft-bf PRIVATE VERSION="${Weft_VERSION}")
