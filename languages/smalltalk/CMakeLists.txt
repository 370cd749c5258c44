find_package(CLI11 2.1 REQUIRED)
find_package(fmt REQUIRED)
find_library(GMP_LIBRARY gmp REQUIRED)
find_library(EDIT_LIBRARY edit REQUIRED)
find_library(UTF8PROC_LIBRARY utf8proc REQUIRED)

file(GLOB kernel_sources CONFIGURE_DEPENDS kernel/*.som)
add_custom_command(
  OUTPUT kernel_files.cpp
  COMMAND "${CMAKE_COMMAND}" -DOUTPUT=kernel_files.cpp -P "${CMAKE_CURRENT_SOURCE_DIR}/kernel/embed.cmake"
  DEPENDS kernel/embed.cmake ${kernel_sources}
  COMMENT "Embedding the Smalltalk kernel"
  VERBATIM)

# What touches no hinted type is an ordinary library, so the translator need not read it.
add_library(weft-st-front STATIC
  numbers/gmp_memory.cpp numbers/ratio.cpp
  syntax/lexer.cpp syntax/number_literal.cpp syntax/parser.cpp syntax/partial_method.cpp
  syntax/source.cpp syntax/unicode.cpp
  compiler/compiler.cpp compiler/control.cpp compiler/scopes.cpp
  cli/command_line.cpp cli/line_editor.cpp cli/main.cpp cli/repl.cpp
  kernel_files.cpp)
target_include_directories(weft-st-front PUBLIC .)
target_compile_definitions(weft-st-front PRIVATE VERSION="${Weft_VERSION}")
target_link_libraries(weft-st-front
  PUBLIC fmt::fmt "${GMP_LIBRARY}"
  PRIVATE CLI11::CLI11 "${EDIT_LIBRARY}" "${UTF8PROC_LIBRARY}")
set_target_properties(weft-st-front PROPERTIES UNITY_BUILD_BATCH_SIZE 0)
# CLI11 is slow to compile, so an edit of another file should not compile it again.
set_source_files_properties(cli/command_line.cpp PROPERTIES
  COMPILE_OPTIONS -O1 SKIP_UNITY_BUILD_INCLUSION ON)

weft_add_interpreter(weft-st PLAIN SOURCES
  objects/class.cpp objects/code.cpp objects/code_space.cpp objects/integers.cpp
  objects/known_classes.cpp objects/method_table.cpp objects/stop.cpp
  objects/strings.cpp objects/vm.cpp
  interpreter/definition.cpp interpreter/interpreter.cpp interpreter/interrupts.cpp
  interpreter/linker.cpp interpreter/loader.cpp interpreter/lookup.cpp interpreter/migration.cpp
  interpreter/send.cpp interpreter/session.cpp
  layers/composition.cpp layers/dispatch.cpp
  primitives/classes.cpp primitives/collections.cpp primitives/control.cpp primitives/layers.cpp
  primitives/numbers.cpp primitives/objects.cpp primitives/primitives.cpp primitives/system.cpp)
target_compile_options(weft-st PRIVATE -fno-math-errno)  # Then sqrt is one instruction.
target_link_libraries(weft-st PRIVATE weft-st-front Weft::heap)
set_target_properties(weft-st-plain PROPERTIES UNITY_BUILD_BATCH_SIZE 0)  # All in one.
