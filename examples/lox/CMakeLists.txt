# Builds as part of Weft, or alone against an installed Weft.
cmake_minimum_required(VERSION 3.25)
project(Lox LANGUAGES CXX)

set(CMAKE_CXX_STANDARD 20)

if(NOT COMMAND weft_add_interpreter)
  find_package(Weft REQUIRED)
endif()

weft_add_interpreter(weft-lox PLAIN SOURCES
  blueprint.cpp calls.cpp classes.cpp error.cpp lexer.cpp main.cpp natives.cpp parse_expressions.cpp
  parse_statements.cpp program.cpp scopes.cpp statements.cpp text.cpp tokens.cpp)
target_link_libraries(weft-lox PRIVATE Weft::heap)
target_compile_definitions(weft-lox PRIVATE VERSION="${Weft_VERSION}")
