# The examples as whole processes. The plain build must do what each guest program expects, and the
# JIT build must do what the plain build does, in every mode.
find_package(Python3 3.9 REQUIRED COMPONENTS Interpreter)

set(tiny "budget=100,threshold=2,function_threshold=2,bridge_threshold=1,tier2_threshold=5")
set(eager "sync,verify,${tiny}")

function(add_example_test name script)
  add_test(NAME examples.${name}
           COMMAND Python3::Interpreter -B "${CMAKE_CURRENT_SOURCE_DIR}/${script}" ${ARGN})
  set_tests_properties(examples.${name} PROPERTIES TIMEOUT 600
                       ENVIRONMENT_MODIFICATION "${support_environment}")
endfunction()

function(add_language language interpreter)
  set(plain "$<TARGET_FILE:${interpreter}-plain>")
  set(jit "$<TARGET_FILE:${interpreter}>")
  macro(add_mode mode options)
    add_example_test(${language}.${mode} check_programs.py
                     ${language} "${plain}" "--against=${jit}" "--options=${options}")
  endmacro()

  add_example_test(${language}.plain check_programs.py ${language} "${plain}")
  add_mode(off "off")
  add_mode(default "")
  add_mode(sync "sync,verify")
  add_mode(eager "${eager}")
  add_mode(tier1 "${eager},tier=1")
  add_mode(failing_guards "${eager},fail_guards=7")
  add_mode(short_traces "${eager},trace_limit=30")
  add_mode(checked "${eager},check")
  add_mode(forgetful "${eager},${forgetful},tier2_threshold=50")
  add_mode(tracelets "${tracelets}")
  add_mode(failing_tracelets "${tracelets},fail_guards=7")
  add_mode(all_tiers "${all_tiers}")
  add_mode(background "${tiny}")
  foreach(pass fold boxes frames virtuals shares bounds guards reuse memory dead peel widen sink join)
    add_mode(without_${pass} "${eager},disable=${pass}")
  endforeach()
endfunction()

function(add_command_line language interpreter)
  foreach(build plain jit)
    string(REPLACE "-jit" "" program ${interpreter}-${build})
    add_example_test(${language}.command_line.${build} check_command_line.py
                     ${language} ${build} "$<TARGET_FILE:${program}>")
  endforeach()
endfunction()

add_language(brainfuck weft-bf)
add_language(reed weft-reed)
add_language(sprig weft-sprig)
add_command_line(brainfuck weft-bf)
add_command_line(sprig weft-sprig)

# Objects move often in these modes, and under stress each safepoint collects.
function(add_heap_modes language name heap)
  set(common check_programs.py ${language} "$<TARGET_FILE:weft-${language}-plain>" "--heap=${heap}")
  set(against "--against=$<TARGET_FILE:weft-${language}>")
  add_example_test(${language}.${name}.plain ${common})
  add_example_test(${language}.${name}.off ${common} "${against}" "--options=off")
  add_example_test(${language}.${name}.eager ${common} "${against}" "--options=${eager}")
  add_example_test(${language}.${name}.failing_guards ${common} "${against}"
                   "--options=${eager},fail_guards=7")
endfunction()

add_heap_modes(sprig small_nursery "eden=16K,verify")
add_heap_modes(sprig stress "stress")
add_heap_modes(reed stress "stress")
add_example_test(reed.host check_reed.py "$<TARGET_FILE:weft-reed>")
