# What the system may refuse, the JIT's own limits, and the compiler's thread against the guest's.
find_package(Python3 3.9 REQUIRED COMPONENTS Interpreter)

weft_add_interpreter(faults-tests SOURCES limits_test.cpp threads_test.cpp)
target_link_libraries(faults-tests PRIVATE weft-catch Weft::heap)
foreach(topic limits threads)
  add_test(NAME faults.${topic} COMMAND faults-tests "[${topic}]")
  set_tests_properties(faults.${topic} PROPERTIES TIMEOUT 600 ENVIRONMENT "WEFT_JIT=;WEFT_HEAP=")
endforeach()

weft_add_interpreter(faults-host SOURCES host.cpp)
weft_add_interpreter(faults-heap-host SOURCES heap_host.cpp)
target_link_libraries(faults-heap-host PRIVATE Weft::heap)

add_library(unwilling-system MODULE unwilling_system.cpp)
set_target_properties(unwilling-system PROPERTIES LIBRARY_OUTPUT_DIRECTORY .)

foreach(subject memory refusals output exits mistakes)
  add_test(NAME faults.${subject}
           COMMAND Python3::Interpreter -B "${CMAKE_CURRENT_SOURCE_DIR}/check_${subject}.py")
  set_tests_properties(faults.${subject} PROPERTIES TIMEOUT 600
    ENVIRONMENT_MODIFICATION "${support_environment}" ENVIRONMENT
    "BIN=$<TARGET_FILE_DIR:weft-st>;HOST=$<TARGET_FILE:faults-host>;HEAP_HOST=$<TARGET_FILE:faults-heap-host>;MOCK=$<TARGET_FILE:unwilling-system>")
endforeach()

# A sanitizer reserves terabytes of addresses, and must itself be the one to replace malloc and mmap.
set_tests_properties(faults.memory faults.refusals PROPERTIES LABELS unsanitized)
