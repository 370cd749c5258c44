# Builds as part of Weft, or alone against an installed Weft: copy this folder to start a language.
cmake_minimum_required(VERSION 3.25)
project(Brainfuck LANGUAGES CXX)

set(CMAKE_CXX_STANDARD 20)

if(NOT COMMAND weft_add_interpreter)
  find_package(Weft REQUIRED)
endif()

weft_add_interpreter(weft-bf SOURCES main.cpp program.cpp interpreter.cpp io.cpp PLAIN)
target_compile_definitions(weft-bf PRIVATE VERSION="${Weft_VERSION}")
