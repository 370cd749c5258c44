find_package(fmt REQUIRED)

weft_add_interpreter(weft-stacks-bench SOURCES switch.cpp)
target_link_libraries(weft-stacks-bench PRIVATE Weft::heap fmt::fmt)
