# Interpreters as libraries, and VMs as objects that a host enters, leaves and moves between threads.
find_package(Threads REQUIRED)
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}")
set(CMAKE_UNITY_BUILD OFF)

foreach(name first second)
  foreach(kind STATIC SHARED MODULE)
    string(TOLOWER embedding-${name}-${kind} target)
    weft_add_interpreter(${target} ${kind} SOURCES vm.c)
    target_compile_definitions(${target} PRIVATE VM_NAME=${name}_vm)
    target_link_libraries(${target} INTERFACE Weft::c)
  endforeach()
endforeach()

# Any warning, such as for a back end that is not found, fails these tests.
function(add_host_test name)
  add_test(NAME embedding.${name} COMMAND embedding-${name} ${ARGN})
  set_tests_properties(embedding.${name} PROPERTIES
    TIMEOUT 120 ENVIRONMENT "WEFT_JIT=;WEFT_HEAP=" FAIL_REGULAR_EXPRESSION "weft: ")
endfunction()

foreach(kinds "static;static" "shared;shared" "static;shared")
  list(GET kinds 0 first)
  list(GET kinds 1 second)
  add_executable(embedding-${first}-${second} linked_host.c)
  target_link_libraries(embedding-${first}-${second}
    PRIVATE embedding-first-${first} embedding-second-${second})
  add_host_test(${first}-${second})
endforeach()

weft_add_interpreter(embedding-translated-host SOURCES linked_host.c vm.c)
target_compile_definitions(embedding-translated-host PRIVATE HAS_OWN_VM VM_NAME=own_vm)
target_link_libraries(embedding-translated-host PRIVATE embedding-first-shared embedding-second-static)
add_host_test(translated-host)

add_executable(embedding-opening-host opening_host.c)
target_link_libraries(embedding-opening-host PRIVATE Weft::c Threads::Threads ${CMAKE_DL_LIBS})
add_dependencies(embedding-opening-host embedding-first-module embedding-second-module)
add_host_test(opening-host $<TARGET_FILE:embedding-first-module> $<TARGET_FILE:embedding-second-module>)

# These hosts are C, which the presets do not sanitize.
set_tests_properties(embedding.shared-shared embedding.opening-host PROPERTIES LABELS unsanitized)

weft_add_interpreter(embedding-heap-guest STATIC SOURCES heap_guest.cpp)
target_link_libraries(embedding-heap-guest PUBLIC Weft::heap)

add_executable(embedding-objects heaps_test.cpp runtimes_test.cpp)
set_target_properties(embedding-objects PROPERTIES UNITY_BUILD ON)
target_compile_options(embedding-objects PRIVATE -O0)
target_link_libraries(embedding-objects PRIVATE weft-catch embedding-first-static embedding-heap-guest)
add_host_test(objects)
