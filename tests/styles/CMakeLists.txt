find_package(Python3 3.9 REQUIRED COMPONENTS Interpreter)

weft_add_interpreter(weft-styles PLAIN SOURCES
  computed_goto.cpp handler_table.cpp main.cpp nan_boxing.cpp shared_objects.cpp tail_calls.cpp
  variant_values.cpp vector_stack.cpp)
set(check Python3::Interpreter -B "${CMAKE_CURRENT_SOURCE_DIR}/check_styles.py"
          $<TARGET_FILE:weft-styles> $<TARGET_FILE:weft-styles-plain>)
add_test(NAME styles.results COMMAND ${check} Results)
add_test(NAME styles.traces COMMAND ${check} Traces)
set_tests_properties(styles.results styles.traces PROPERTIES
                     ENVIRONMENT_MODIFICATION "${support_environment}")

# For ThreadSanitizer libstdc++ has another shared_ptr, whose counts stay in a trace.
set_tests_properties(styles.traces PROPERTIES LABELS unsanitized)
