find_package(Python3 3.9 REQUIRED COMPONENTS Interpreter)

add_test(NAME translator.errors
         COMMAND Python3::Interpreter -B "${CMAKE_CURRENT_SOURCE_DIR}/check_errors.py" "${WEFT_CLANG}"
                 "$<TARGET_FILE:weft-translate>" "${PROJECT_SOURCE_DIR}/framework/include")

weft_add_interpreter(unusual-cpp SOURCES unusual.cpp)
add_test(NAME translator.unusual COMMAND unusual-cpp)

add_test(NAME translator.pieces
         COMMAND Python3::Interpreter -B "${CMAKE_CURRENT_SOURCE_DIR}/check_pieces.py")
# weft-cc links without a preset's flags, so it lacks its sanitizers.
set_tests_properties(translator.pieces PROPERTIES LABELS unsanitized ENVIRONMENT
  "WEFT_BUILD=${PROJECT_BINARY_DIR};WEFT_CLANG=${WEFT_CLANG}")
