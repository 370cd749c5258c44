add_library(host STATIC host.cpp)
target_include_directories(host PUBLIC .)
target_compile_definitions(host PUBLIC HOST_FACTOR=3)
target_link_libraries(author PRIVATE host)
