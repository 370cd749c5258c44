find_package(Python3 3.9 REQUIRED COMPONENTS Interpreter)

add_executable(fuzz-traces main.cpp stages.cpp)
target_compile_options(fuzz-traces PRIVATE -O1)
target_link_libraries(fuzz-traces PRIVATE weft-compiled-traces weft-runtime weft-optimizer)

add_test(NAME fuzz.traces
         COMMAND Python3::Interpreter "${CMAKE_CURRENT_SOURCE_DIR}/run" --build "${PROJECT_BINARY_DIR}" --count 300)
