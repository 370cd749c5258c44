find_package(Threads REQUIRED)

add_executable(heap-tests
  become.cpp collection.cpp cycle.cpp debugging.cpp growth.cpp guest_stacks.cpp limits.cpp
  machine_share.cpp model.cpp objects.cpp roots.cpp weakness.cpp)
target_include_directories(heap-tests PRIVATE "${PROJECT_SOURCE_DIR}/framework")
target_link_libraries(heap-tests PRIVATE weft-catch Weft::heap Threads::Threads)
target_compile_options(heap-tests PRIVATE -O1)  # Assertions are slow to optimize further.

foreach(topic become collection cycle debugging growth guest_stacks limits many_guest_stacks model
              objects restless_model roots seals weakness)
  add_test(NAME heap.${topic} COMMAND heap-tests "[${topic}]")
  set_tests_properties(heap.${topic} PROPERTIES TIMEOUT 300 ENVIRONMENT WEFT_HEAP=)
endforeach()

# A sanitizer maps memory of its own for each stack, and handles faults itself.
set_tests_properties(heap.many_guest_stacks heap.seals PROPERTIES LABELS unsanitized)

# The options that print, seen from outside of a process that makes heaps.
function(add_printing_test option expected)
  add_test(NAME heap.${option} COMMAND heap-tests "an object is tenured*")
  set_tests_properties(heap.${option} PROPERTIES
    ENVIRONMENT WEFT_HEAP=${option} PASS_REGULAR_EXPRESSION "${expected}")
endfunction()

add_printing_test(help "max=SIZE +the most that may stay alive \\([0-9]+[MG]\\)")
add_printing_test(stats "heap: 3 scavenges in [0-9.]+ s, 0 full collections")
