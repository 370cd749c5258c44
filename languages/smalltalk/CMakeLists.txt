find_package(Boost 1.74 REQUIRED CONFIG)
find_package(CLI11 2.1 REQUIRED)
find_package(fmt REQUIRED)
find_package(Threads REQUIRED)
find_library(GMP_LIBRARY gmp REQUIRED)
find_library(EDIT_LIBRARY edit REQUIRED)
find_library(UTF8PROC_LIBRARY utf8proc REQUIRED)

# What touches no hinted type is in ordinary libraries, so the translator need not read it.
add_library(weft-st-compiler STATIC
  numbers/gmp_memory.cpp numbers/ratio.cpp
  syntax/chunks.cpp syntax/code_parser.cpp syntax/lexer.cpp syntax/literal_parser.cpp
  syntax/number_literal.cpp syntax/parser.cpp syntax/partial_method.cpp syntax/source.cpp
  syntax/tonel.cpp syntax/unicode.cpp
  compiler/compiler.cpp compiler/control.cpp compiler/scopes.cpp)
target_include_directories(weft-st-compiler PUBLIC .)
target_link_libraries(weft-st-compiler
  PUBLIC fmt::fmt "${GMP_LIBRARY}"
  PRIVATE Boost::headers "${UTF8PROC_LIBRARY}")
set_target_properties(weft-st-compiler PROPERTIES UNITY_BUILD_BATCH_SIZE 0)

add_executable(weft-st-embed kernel/embed.cpp)
target_link_libraries(weft-st-embed PRIVATE weft-st-compiler)
set_target_properties(weft-st-embed PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}")

set(kernel "${CMAKE_CURRENT_SOURCE_DIR}/kernel")
file(GLOB_RECURSE kernel_files RELATIVE "${kernel}" CONFIGURE_DEPENDS kernel/*.som kernel/*.st)
list(TRANSFORM kernel_files PREPEND "${kernel}/" OUTPUT_VARIABLE kernel_paths)
add_custom_command(
  OUTPUT kernel_files.cpp
  COMMAND weft-st-embed "${CMAKE_CURRENT_BINARY_DIR}/kernel_files.cpp" ${kernel_files}
  WORKING_DIRECTORY "${kernel}"
  DEPENDS weft-st-embed ${kernel_paths}
  COMMENT "Embedding the Smalltalk kernel"
  VERBATIM)

add_library(weft-st-front STATIC
  cli/command_line.cpp cli/commands.cpp cli/completion.cpp cli/debugger.cpp cli/input.cpp
  cli/keyboard.cpp cli/line_editor.cpp cli/main.cpp cli/receivers.cpp cli/repl.cpp cli/saving.cpp
  files/open_files.cpp objects/alarm.cpp
  kernel_files.cpp)
target_compile_definitions(weft-st-front PRIVATE VERSION="${Weft_VERSION}")
target_link_libraries(weft-st-front
  PUBLIC weft-st-compiler
  PRIVATE Boost::headers CLI11::CLI11 Threads::Threads "${EDIT_LIBRARY}")
set_target_properties(weft-st-front PROPERTIES UNITY_BUILD_BATCH_SIZE 0)
# CLI11 is slow to compile, so an edit of another file should not compile it again.
set_source_files_properties(cli/command_line.cpp PROPERTIES
  COMPILE_OPTIONS -O1 SKIP_UNITY_BUILD_INCLUSION ON)
set_source_files_properties(kernel_files.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)

weft_add_interpreter(weft-st PLAIN SOURCES
  objects/class.cpp objects/code.cpp objects/code_space.cpp objects/integers.cpp
  objects/known_classes.cpp objects/method_table.cpp objects/strings.cpp
  objects/vm.cpp
  interpreter/interpreter.cpp interpreter/interrupts.cpp interpreter/lookup.cpp
  interpreter/send.cpp interpreter/session.cpp
  loading/definition.cpp loading/linker.cpp loading/loader.cpp loading/methods.cpp
  loading/migration.cpp loading/packages.cpp loading/traits.cpp
  debugging/context.cpp debugging/stack_view.cpp debugging/suspension.cpp
  browsing/browser.cpp browsing/file_out.cpp browsing/file_out_method.cpp
  layers/composition.cpp layers/dispatch.cpp
  primitives/arithmetic.cpp primitives/arrays.cpp primitives/classes.cpp primitives/clock.cpp
  primitives/control.cpp primitives/debugging.cpp primitives/files.cpp primitives/floats.cpp
  primitives/integers.cpp primitives/layers.cpp primitives/loading.cpp primitives/methods.cpp primitives/objects.cpp
  primitives/primitives.cpp primitives/processes.cpp primitives/strings.cpp primitives/system.cpp)
target_compile_options(weft-st PRIVATE -fno-math-errno)  # Then sqrt is one instruction.
target_link_libraries(weft-st PRIVATE weft-st-front Boost::headers Weft::heap)
set_target_properties(weft-st-plain PROPERTIES UNITY_BUILD_BATCH_SIZE 0)  # All in one.
