# Weft Smalltalk as a whole process. The plain build must do what each guest program expects, and
# the JIT build must do what the plain build does.
find_package(Python3 3.9 REQUIRED COMPONENTS Interpreter)

set(examples "${CMAKE_CURRENT_SOURCE_DIR}/../examples")
set(plain "$<TARGET_FILE:weft-st-plain>")
set(jit "$<TARGET_FILE:weft-st>")
set(eager "sync,verify,budget=100,threshold=2,function_threshold=2,bridge_threshold=1,tier2_threshold=5")

set(time_limit 600)
if(CMAKE_CXX_FLAGS MATCHES "-fsanitize=")
  set(time_limit 3600)
endif()

function(add_smalltalk_test name script)
  add_test(NAME smalltalk.${name} COMMAND Python3::Interpreter -B "${script}" ${ARGN}
           WORKING_DIRECTORY "${CMAKE_CURRENT_SOURCE_DIR}")
  set_tests_properties(smalltalk.${name} PROPERTIES TIMEOUT ${time_limit} ENVIRONMENT "PYTHONPATH=${examples}"
                       ENVIRONMENT_MODIFICATION "${support_environment}")
endfunction()

function(add_smalltalk_mode name)
  add_smalltalk_test(${name} "${examples}/check_programs.py" smalltalk "${plain}" ${ARGN})
endfunction()

add_smalltalk_mode(plain)
add_smalltalk_mode(off "--against=${jit}" --options=off)
add_smalltalk_mode(default "--against=${jit}")
add_smalltalk_mode(eager "--against=${jit}" "--options=${eager}")
add_smalltalk_mode(all_tiers "--against=${jit}" "--options=${all_tiers}")
add_smalltalk_mode(forgetful "--against=${jit}"
                   "--options=${eager},${forgetful},function_threshold=20,threshold=20,tier2_threshold=500")
add_smalltalk_mode(checked "--against=${jit}" --options=check,tier=1,threshold=2,function_threshold=2)
add_smalltalk_mode(small_nursery "--against=${jit}" --options=sync,budget=100,threshold=50,function_threshold=50
                   --heap=eden=16K,verify,restless)

add_smalltalk_test(command_line check_command_line.py "${jit}")
add_smalltalk_test(dialects check_dialects.py "${jit}")
add_smalltalk_test(loading check_loading.py "${jit}")
add_smalltalk_test(everyday check_everyday_programs.py "${jit}")
add_smalltalk_test(limits check_limits.py "${jit}")
add_smalltalk_test(redefinitions check_growth.py "${jit}" redefinitions --count=4000)
add_smalltalk_test(primitives check_primitives.py "${jit}")
add_smalltalk_test(kernel check_kernel.py "${plain}" "${jit}")
add_smalltalk_test(repl check_repl.py "${jit}")
add_smalltalk_test(repl_commands check_repl_commands.py "${jit}")
add_smalltalk_test(debugger check_debugger.py "${jit}")
add_smalltalk_test(traces check_traces.py "${jit}")
add_smalltalk_test(layers check_layers.py "${jit}")
add_smalltalk_test(policy check_policy.py "${jit}")

# ThreadSanitizer holds Ctrl-C back until its next check, and a compiled loop has none.
set_tests_properties(smalltalk.repl PROPERTIES LABELS signals)

set(WEFT_SOM_CHECKOUT "" CACHE PATH "A checkout of SOM-st/SOM, to run its TestSuite too")
if(WEFT_SOM_CHECKOUT)
  add_smalltalk_test(som_test_suite check_som_test_suite.py "${jit}" "${WEFT_SOM_CHECKOUT}")
endif()
