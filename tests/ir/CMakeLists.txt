add_library(weft-random-traces STATIC
  generator.cpp needs.cpp sandbox.cpp toy_heap.cpp ${CMAKE_SYSTEM_PROCESSOR}/portal_code.cpp)
target_include_directories(weft-random-traces PUBLIC ..)
target_compile_options(weft-random-traces PRIVATE -O1)
target_link_libraries(weft-random-traces PUBLIC weft-ir weft-internal)

add_executable(ir-tests evaluator_test.cpp generator_test.cpp text_test.cpp verifier_test.cpp)
target_compile_options(ir-tests PRIVATE -O0)
target_link_libraries(ir-tests PRIVATE weft-catch weft-random-traces)
add_test(NAME ir COMMAND ir-tests)
