weft_add_part(weft-heap
  allocation.cpp become.cpp class_table.cpp collector.cpp free_lists.cpp heap.cpp lemming.cpp
  marker.cpp nesting.cpp old_space.cpp options.cpp pig_compactor.cpp roots.cpp scavenger.cpp
  sliding_compactor.cpp verifier.cpp young_space.cpp)
target_link_libraries(weft-heap PUBLIC weft-headers)

# Sliding counts bits for every reference, and the x86-64 baseline has no instruction for that.
if(CMAKE_SYSTEM_PROCESSOR STREQUAL "x86_64")
  target_compile_options(weft-heap PRIVATE -mpopcnt)
endif()

add_library(Weft::heap ALIAS weft-heap)
