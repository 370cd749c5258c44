add_executable(optimizer-tests heap_test.cpp passes_test.cpp stack_test.cpp)
target_compile_options(optimizer-tests PRIVATE -O0)
target_link_libraries(optimizer-tests PRIVATE weft-catch weft-internal weft-optimizer)
add_test(NAME optimizer COMMAND optimizer-tests)
