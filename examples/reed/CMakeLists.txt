# Builds as part of Weft, or alone against an installed Weft.
cmake_minimum_required(VERSION 3.25)
project(Reed LANGUAGES C)

set(CMAKE_C_STANDARD 99)

if(NOT COMMAND weft_add_interpreter)
  find_package(Weft REQUIRED)
endif()

weft_add_interpreter(reed STATIC PLAIN SOURCES
  emitter.c errors.c heap.c interpreter.c lexer.c natives.c objects.c parser.c reed.c stack.c text.c)
target_link_libraries(reed PRIVATE m)

# The host is an ordinary program, which gets its JIT with the library.
foreach(library reed reed-plain)
  add_executable(weft-${library} main.c)
  target_link_libraries(weft-${library} PRIVATE ${library} Weft::c)
  target_compile_definitions(weft-${library} PRIVATE VERSION="${Weft_VERSION}")
endforeach()
