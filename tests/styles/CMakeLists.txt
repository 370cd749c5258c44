find_package(Python3 3.9 REQUIRED COMPONENTS Interpreter)

weft_add_interpreter(weft-styles PLAIN SOURCES
  computed_goto.cpp handler_table.cpp main.cpp nan_boxing.cpp shared_objects.cpp
  variant_values.cpp vector_stack.cpp)
add_test(NAME styles
         COMMAND Python3::Interpreter -B "${CMAKE_CURRENT_SOURCE_DIR}/check_styles.py"
                 $<TARGET_FILE:weft-styles> $<TARGET_FILE:weft-styles-plain>)
