weft_add_part(weft-heap
  allocation.cpp become.cpp class_table.cpp collector.cpp free_lists.cpp heap.cpp lemming.cpp
  marker.cpp old_space.cpp options.cpp pig_compactor.cpp roots.cpp scavenger.cpp
  sliding_compactor.cpp verifier.cpp)
target_link_libraries(weft-heap PUBLIC weft-headers)

add_library(Weft::heap ALIAS weft-heap)
