find_package(Threads REQUIRED)

add_executable(heap-tests
  become.cpp collection.cpp debugging.cpp limits.cpp model.cpp objects.cpp roots.cpp weakness.cpp)
target_link_libraries(heap-tests PRIVATE weft-catch Weft::heap Threads::Threads)
target_compile_options(heap-tests PRIVATE -O1)  # Assertions are slow to optimize further.

foreach(topic become collection debugging limits model objects roots weakness)
  add_test(NAME heap.${topic} COMMAND heap-tests "[${topic}]")
  set_tests_properties(heap.${topic} PROPERTIES TIMEOUT 300 ENVIRONMENT WEFT_HEAP=)
endforeach()
