# Each public function of the heap in a compiled loop, against the plain build.
find_package(Python3 3.9 REQUIRED COMPONENTS Interpreter)

weft_add_interpreter(weft-heap-api PLAIN SOURCES cases.cpp main.cpp probe.cpp)
target_link_libraries(weft-heap-api PRIVATE Weft::heap)

set(python Python3::Interpreter -B)
add_test(NAME heap_api.results COMMAND ${python} "${CMAKE_CURRENT_SOURCE_DIR}/check_results.py"
         $<TARGET_FILE:weft-heap-api-plain> $<TARGET_FILE:weft-heap-api>)
set_tests_properties(heap_api.results PROPERTIES
  TIMEOUT 600 ENVIRONMENT "PYTHONPATH=${CMAKE_CURRENT_SOURCE_DIR}/../examples")
add_test(NAME heap_api.coverage
         COMMAND ${python} "${CMAKE_CURRENT_SOURCE_DIR}/check_coverage.py" "${WEFT_CLANG}")
