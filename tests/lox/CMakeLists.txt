# weft-lox as a whole process. With -DWEFT_LOX_BOOK=path/to/craftinginterpreters, the tests of that
# book run too.
find_package(Python3 3.9 REQUIRED COMPONENTS Interpreter)
set(WEFT_LOX_BOOK "" CACHE PATH "A checkout of github.com/munificent/craftinginterpreters")

function(add_lox_test name script)
  add_test(NAME lox.${name}
           COMMAND Python3::Interpreter -B "${CMAKE_CURRENT_SOURCE_DIR}/${script}"
                   "$<TARGET_FILE:weft-lox>" ${ARGN})
  set_tests_properties(lox.${name} PROPERTIES TIMEOUT 600
                       ENVIRONMENT_MODIFICATION "${support_environment}")
endfunction()

add_lox_test(programs check_programs.py)
add_lox_test(command_line check_command_line.py)
add_lox_test(traces check_traces.py)
if(WEFT_LOX_BOOK)
  add_lox_test(book check_programs.py --book "${WEFT_LOX_BOOK}")
endif()
