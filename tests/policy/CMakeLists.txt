# The policy alone, without a recorder or any machine code.
add_executable(policy-tests
  budget_test.cpp counting_test.cpp forgetting_test.cpp guide_test.cpp regions_test.cpp script.cpp tracelets_test.cpp)
target_compile_options(policy-tests PRIVATE -O1)
target_link_libraries(policy-tests PRIVATE weft-catch weft-internal weft-policy)
add_test(NAME policy COMMAND policy-tests)
