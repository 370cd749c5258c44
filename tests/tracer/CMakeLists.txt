find_package(Python3 3.9 REQUIRED COMPONENTS Interpreter)

add_library(weft-observer STATIC observer.cpp)
target_include_directories(weft-observer PUBLIC .)
target_compile_options(weft-observer PRIVATE -O0)
target_compile_definitions(weft-observer PRIVATE "WEFT_FORGETFUL_OPTIONS=\"${forgetful}\"")
target_link_libraries(weft-observer PUBLIC weft-catch weft-headers PRIVATE weft-inspect-commands)

set_source_files_properties(elsewhere.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
if(CMAKE_CXX_FLAGS MATCHES "-fsanitize=thread")
  set(not_under_tsan "~[no_tsan]")
endif()

weft_add_interpreter(tracer-tests
  SOURCES calls_test.cpp elsewhere.cpp forgetting_test.cpp hints_test.cpp owners_test.cpp
          callees_test.cpp exceptions_test.cpp portals_test.cpp values_test.cpp)
target_link_libraries(tracer-tests PRIVATE weft-observer)
add_test(NAME tracer COMMAND tracer-tests "~[unsanitized]")

# A sanitizer's `new` never throws, and for ThreadSanitizer libstdc++ has another shared_ptr.
add_test(NAME tracer.unsanitized COMMAND tracer-tests "[unsanitized]")
set_tests_properties(tracer.unsanitized PROPERTIES LABELS unsanitized)

# What an interpreter may do besides interpreting. One library stays out of the translator's sight.
add_library(tracer-unseen STATIC unseen.cpp)
target_link_libraries(tracer-unseen PUBLIC weft-headers)
weft_add_interpreter(tracer-host-tests SOURCES stacks_test.cpp tail_calls_test.cpp unseen_test.cpp)
target_link_libraries(tracer-host-tests PRIVATE weft-observer tracer-unseen)
add_test(NAME tracer.host COMMAND tracer-host-tests "~[unsanitized]${not_under_tsan}")

# A sanitizer must be told of each fiber, and moves locals off the stack.
add_test(NAME tracer.host.unsanitized COMMAND tracer-host-tests "[unsanitized]")
set_tests_properties(tracer.host.unsanitized PROPERTIES LABELS unsanitized)

set_source_files_properties(c_lax.c PROPERTIES COMPILE_OPTIONS -fno-strict-aliasing)
weft_add_interpreter(tracer-c-tests
  SOURCES c_calls.c c_extern.c c_hints.c c_lax.c c_members.c c_test.cpp)
set_target_properties(tracer-c-tests PROPERTIES UNITY_BUILD OFF)  # Each unit has its own types.
target_link_libraries(tracer-c-tests PRIVATE weft-observer)
add_test(NAME tracer.c COMMAND tracer-c-tests ${not_under_tsan})

if(NOT CMAKE_CXX_FLAGS MATCHES "-fsanitize=thread")  # Its `new` cannot be replaced.
  add_library(tracer-counting-new OBJECT counting_new.cpp)
  weft_add_interpreter(tracer-replaced-new-tests SOURCES replaced_new_test.cpp)
  target_link_libraries(tracer-replaced-new-tests PRIVATE weft-observer tracer-counting-new)
  add_test(NAME tracer.replaced_new COMMAND tracer-replaced-new-tests)
  set_tests_properties(tracer.replaced_new PROPERTIES LABELS unsanitized)
endif()

weft_add_interpreter(tracer-lies SOURCES lies.cpp)
add_test(NAME tracer.lies COMMAND Python3::Interpreter -B
         "${CMAKE_CURRENT_SOURCE_DIR}/check_lies.py" $<TARGET_FILE:tracer-lies>)

weft_add_interpreter(tracer-heap-tests SOURCES guest_stacks_test.cpp heap_test.cpp random_heap_test.cpp)
target_link_libraries(tracer-heap-tests PRIVATE weft-observer Weft::heap)
add_test(NAME tracer.heap COMMAND tracer-heap-tests)
