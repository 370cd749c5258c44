find_package(fmt REQUIRED)

add_executable(weft-heap-bench compactors.cpp main.cpp replacement.cpp scaling.cpp trees.cpp)
target_link_libraries(weft-heap-bench PRIVATE Weft::heap fmt::fmt)

find_path(BOEHM_INCLUDE_DIR gc/gc.h)
find_library(BOEHM_LIBRARY gc)
if(BOEHM_INCLUDE_DIR AND BOEHM_LIBRARY)
  target_compile_definitions(weft-heap-bench PRIVATE WEFT_HAVE_BOEHM)
  target_include_directories(weft-heap-bench SYSTEM PRIVATE "${BOEHM_INCLUDE_DIR}")
  target_link_libraries(weft-heap-bench PRIVATE "${BOEHM_LIBRARY}")
endif()

add_custom_target(heap-benchmarks COMMAND weft-heap-bench USES_TERMINAL)
