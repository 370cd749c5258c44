# Each parser has one target. `run` builds them for libFuzzer, in a build folder of their own. The
# default build gives them a `main` that replays files.
find_package(Python3 3.9 REQUIRED COMPONENTS Interpreter)
find_library(GMP_LIBRARY gmp REQUIRED)
find_library(UTF8PROC_LIBRARY utf8proc REQUIRED)
option(WEFT_LIBFUZZER "Link the parsers' fuzz targets with libFuzzer" OFF)

add_library(weft-fuzz-mutator OBJECT mutator.cpp)
add_library(weft-fuzz-replay OBJECT replay.cpp)

# add_parser_target(NAME library...)
function(add_parser_target name)
  add_executable(fuzz-${name} ${name}.cpp)
  set_source_files_properties(${name}.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
  set_target_properties(fuzz-${name} PROPERTIES UNITY_BUILD_BATCH_SIZE 0)
  target_link_libraries(fuzz-${name} PRIVATE ${ARGN})
  if(WEFT_LIBFUZZER)
    target_link_libraries(fuzz-${name} PRIVATE weft-fuzz-mutator -fsanitize=fuzzer)
  else()
    target_compile_options(fuzz-${name} PRIVATE -O0)
    target_link_libraries(fuzz-${name} PRIVATE weft-fuzz-replay)
  endif()
endfunction()

# borrow_sources(NAME PROGRAM REGEX): the sources of a program, but for those that match.
function(borrow_sources name program unwanted)
  get_target_property(folder ${program} SOURCE_DIR)
  get_target_property(sources ${program} SOURCES)
  list(FILTER sources EXCLUDE REGEX "${unwanted}")
  list(TRANSFORM sources PREPEND "${folder}/")
  target_sources(fuzz-${name} PRIVATE ${sources})
  target_include_directories(fuzz-${name} PRIVATE "${folder}")
endfunction()

add_parser_target(smalltalk fmt::fmt "${GMP_LIBRARY}" "${UTF8PROC_LIBRARY}")
borrow_sources(smalltalk weft-st-compiler "^$")
add_parser_target(lox Weft::heap Weft::plain)
borrow_sources(lox weft-lox "^main")
add_parser_target(python Weft::heap Weft::plain)
borrow_sources(python weft-python "^main")
add_parser_target(sprig Weft::heap Weft::plain)
borrow_sources(sprig weft-sprig "^main")
add_parser_target(trace weft-inspect-commands weft-ir)
add_parser_target(options weft-internal weft-support Weft::heap)
add_parser_target(log weft-inspect-commands)

add_test(NAME fuzz.parsers
         COMMAND Python3::Interpreter -B "${CMAKE_CURRENT_SOURCE_DIR}/run" --build "${PROJECT_BINARY_DIR}" --replay)
