weft_add_part(weft-heap
  allocation.cpp backtrace.cpp become.cpp class_table.cpp collector.cpp cycle.cpp evacuator.cpp
  frame_seals.cpp free_lists.cpp guard_faults.cpp heap.cpp lemming.cpp marker.cpp natives.cpp nesting.cpp
  old_space.cpp options.cpp pig_compactor.cpp pretenuring.cpp remembered_set.cpp roots.cpp
  scavenger.cpp service.cpp sliding_compactor.cpp stack_pool.cpp stack_table.cpp sweeper.cpp
  switching.cpp verifier.cpp young_space.cpp)
target_link_libraries(weft-heap PUBLIC weft-headers)

# An archive, so that a program has no further library to load when it starts. An installed Weft has
# its own copy, so that a project in C needs no Boost, and the copy always matches the heap.
# conda-forge has only the shared library, which then stays where it is.
find_library(BOOST_CONTEXT_LIBRARY NAMES libboost_context.a boost_context NAMES_PER_DIR REQUIRED
             HINTS "${Boost_DIR}/../..")
set(installed_context "${BOOST_CONTEXT_LIBRARY}")
if(BOOST_CONTEXT_LIBRARY MATCHES "\\.a$")
  set(installed_context "$<INSTALL_PREFIX>/lib/weft/libweft-boost-context.a")
endif()
target_link_libraries(weft-heap PRIVATE "$<BUILD_INTERFACE:${BOOST_CONTEXT_LIBRARY}>"
                      "$<INSTALL_INTERFACE:${installed_context}>")

# The sliding compactor counts bits for every reference.
target_compile_options(weft-heap PRIVATE ${machine_popcount_flags})

add_library(Weft::heap ALIAS weft-heap)
