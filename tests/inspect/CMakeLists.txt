find_package(Python3 3.9 REQUIRED COMPONENTS Interpreter)

weft_add_interpreter(planted-faults SOURCES faults.cpp pitfalls.cpp)
target_link_libraries(planted-faults PRIVATE Weft::heap)

foreach(subject findings commands bad_input page profilers)
  add_test(NAME inspect.${subject}
           COMMAND Python3::Interpreter -B "${CMAKE_CURRENT_SOURCE_DIR}/check_${subject}.py")
  set_tests_properties(inspect.${subject} PROPERTIES TIMEOUT 600 ENVIRONMENT
    "INSPECT=$<TARGET_FILE:weft-inspect>;PLANTED=$<TARGET_FILE:planted-faults>;SPRIG=$<TARGET_FILE:weft-sprig>")
endforeach()

# ThreadSanitizer holds a signal back until its next check, so samples land in the wrong places.
set_tests_properties(inspect.findings inspect.commands inspect.page PROPERTIES LABELS signals)

add_executable(json-writer-tests json_writer_test.cpp guest_files_test.cpp)
target_compile_options(json-writer-tests PRIVATE -O0)
target_link_libraries(json-writer-tests PRIVATE weft-catch weft-internal weft-runtime)
add_test(NAME inspect.json_writer COMMAND json-writer-tests)
