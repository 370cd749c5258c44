add_executable(runtime-tests budget_test.cpp)
target_compile_options(runtime-tests PRIVATE -O0)
target_link_libraries(runtime-tests PRIVATE weft-catch weft-internal weft-runtime weft-support)
add_test(NAME runtime COMMAND runtime-tests)
