find_package(Threads REQUIRED)

add_executable(heap-tests
  become.cpp collection.cpp debugging.cpp limits.cpp model.cpp objects.cpp roots.cpp weakness.cpp)
target_link_libraries(heap-tests PRIVATE weft-catch Weft::heap Threads::Threads)
target_compile_options(heap-tests PRIVATE -O1)  # Assertions are slow to optimize further.

foreach(topic become collection debugging limits model objects roots weakness)
  add_test(NAME heap.${topic} COMMAND heap-tests "[${topic}]")
  set_tests_properties(heap.${topic} PROPERTIES TIMEOUT 300 ENVIRONMENT WEFT_HEAP=)
endforeach()

# The options that print, seen from outside of a process that makes heaps.
function(add_printing_test option expected)
  add_test(NAME heap.${option} COMMAND heap-tests "an object is tenured*")
  set_tests_properties(heap.${option} PROPERTIES
    ENVIRONMENT WEFT_HEAP=${option} PASS_REGULAR_EXPRESSION "${expected}")
endfunction()

add_printing_test(help "max=SIZE +the most that may stay alive \\(1G\\)")
add_printing_test(stats "heap: 3 scavenges in [0-9.]+ s, 0 full collections")
