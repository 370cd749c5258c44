# Copy this folder to start a language. README.md says how to build it.
cmake_minimum_required(VERSION 3.25)
project(Starter LANGUAGES CXX)

if(NOT COMMAND weft_add_interpreter)
  find_package(Weft REQUIRED)
endif()

# Makes weft-starter, with a JIT, and weft-starter-plain, without.
weft_add_interpreter(weft-starter SOURCES main.cpp PLAIN)
