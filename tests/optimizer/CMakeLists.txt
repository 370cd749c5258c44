add_executable(optimizer-tests detours_test.cpp heap_test.cpp joins_test.cpp passes_test.cpp stack_test.cpp)
target_compile_options(optimizer-tests PRIVATE -O0)
target_link_libraries(optimizer-tests PRIVATE weft-catch weft-internal weft-optimizer weft-runtime)
add_test(NAME optimizer COMMAND optimizer-tests)
