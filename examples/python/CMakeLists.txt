# Builds as part of Weft, or alone against an installed Weft.
cmake_minimum_required(VERSION 3.25)
project(Python LANGUAGES CXX)

set(CMAKE_CXX_STANDARD 20)

if(NOT COMMAND weft_add_interpreter)
  find_package(Weft REQUIRED)
endif()

weft_add_interpreter(weft-python PLAIN SOURCES
  builtins.cpp compiler.cpp interpreter.cpp lexer.cpp main.cpp operators.cpp text.cpp)
target_link_libraries(weft-python PRIVATE Weft::heap)
target_compile_definitions(weft-python PRIVATE VERSION="${Weft_VERSION}")
