# Builds as part of Weft, or alone against an installed Weft: copy this folder to start a language.
cmake_minimum_required(VERSION 3.25)
project(Sprig LANGUAGES CXX)

set(CMAKE_CXX_STANDARD 20)

if(NOT COMMAND weft_add_interpreter)
  find_package(Weft REQUIRED)
endif()

weft_add_interpreter(weft-sprig PLAIN SOURCES
  error.cpp io.cpp lexer.cpp main.cpp nodes.cpp parser.cpp program.cpp scopes.cpp text.cpp
  value.cpp)
target_link_libraries(weft-sprig PRIVATE Weft::heap)
target_compile_definitions(weft-sprig PRIVATE VERSION="${Weft_VERSION}")
