weft_add_part(weft-heap
  allocation.cpp become.cpp class_table.cpp collector.cpp free_lists.cpp heap.cpp lemming.cpp
  marker.cpp nesting.cpp old_space.cpp options.cpp pig_compactor.cpp roots.cpp scavenger.cpp
  service.cpp sliding_compactor.cpp verifier.cpp young_space.cpp)
target_link_libraries(weft-heap PUBLIC weft-headers)

# The sliding compactor counts bits for every reference.
target_compile_options(weft-heap PRIVATE ${machine_popcount_flags})

add_library(Weft::heap ALIAS weft-heap)
