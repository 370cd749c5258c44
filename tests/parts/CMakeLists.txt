# The parts that languages share: alone and against models, and then in compiled loops.
add_executable(parts-tests
  backtraces.cpp dictionaries.cpp instances.cpp lists.cpp natives.cpp stacks.cpp strings.cpp)
target_link_libraries(parts-tests PRIVATE weft-catch Weft::heap Weft::plain)
target_compile_options(parts-tests PRIVATE -O1)  # Assertions are slow to optimize further.

foreach(topic backtraces dictionaries instances lists natives stacks strings)
  add_test(NAME parts.${topic} COMMAND parts-tests "[${topic}]")
  set_tests_properties(parts.${topic} PROPERTIES TIMEOUT 300 ENVIRONMENT WEFT_HEAP=)
endforeach()

weft_add_interpreter(parts-trace-tests SOURCES traces.cpp)
target_link_libraries(parts-trace-tests PRIVATE weft-observer Weft::heap)
add_test(NAME parts.traces COMMAND parts-trace-tests)
