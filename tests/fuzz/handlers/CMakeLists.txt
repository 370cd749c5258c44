find_package(Python3 3.9 REQUIRED COMPONENTS Interpreter)

add_library(weft-fuzz-handlers-main STATIC library.cpp main.cpp)
# Optimized, the library inlines what its header defines, and does not call the translated copies.
target_compile_options(weft-fuzz-handlers-main PRIVATE -O2)
target_link_libraries(weft-fuzz-handlers-main PRIVATE weft-headers)
add_dependencies(weft-fuzz-handlers-main weft-translate weft-backend weft-runtime weft-plain
                 weft-heap)

# `run` builds its interpreters in a temporary folder, with these.
set(main "$<TARGET_FILE:weft-fuzz-handlers-main>;$<TARGET_FILE:weft-heap>;${BOOST_CONTEXT_LIBRARY}")
set(common "$<TARGET_FILE:weft-support>")
# The first two need each other.
set(jit weft-runtime weft-exports weft-runtime weft-compilers weft-optimizer weft-policy weft-ir
        weft-target)
list(TRANSFORM jit REPLACE ".+" "$<TARGET_FILE:\\0>")
file(GENERATE OUTPUT toolchain.txt CONTENT "\
clang=${WEFT_CLANG}
translator=$<TARGET_FILE:weft-translate>
linker=${CMAKE_CXX_COMPILER}
link_flags=${CMAKE_CXX_FLAGS} ${CMAKE_EXE_LINKER_FLAGS}
jit=${main};${jit};${common};-ldl;-pthread;-Wl,-rpath,$<TARGET_FILE_DIR:weft-backend>
plain=${main};$<TARGET_FILE:weft-plain>;${common};-pthread
")

add_test(NAME fuzz.handlers
         COMMAND Python3::Interpreter "${CMAKE_CURRENT_SOURCE_DIR}/run" --build "${PROJECT_BINARY_DIR}" --count 16)
