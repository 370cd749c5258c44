# weft-python as a whole process. The Python that runs the tests is their oracle.
find_package(Python3 3.9 REQUIRED COMPONENTS Interpreter)

foreach(name programs errors)
  add_test(NAME python.${name}
           COMMAND Python3::Interpreter -B "${CMAKE_CURRENT_SOURCE_DIR}/check_${name}.py"
                   "$<TARGET_FILE:weft-python>")
  set_tests_properties(python.${name} PROPERTIES TIMEOUT 600
    ENVIRONMENT "PYTHONPATH=${CMAKE_CURRENT_SOURCE_DIR}/../lox:${CMAKE_CURRENT_SOURCE_DIR}/../examples")
endforeach()
