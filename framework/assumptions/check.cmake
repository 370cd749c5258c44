# Runs the probes, and writes STAMP if all that Weft assumes of its toolchain holds. The caller sets
# CLANG, FOLDER for scratch files, MACHINE_PROBE, BOOST_INCLUDES, BOOST_CONTEXT and CAN_RUN.
set(here "${CMAKE_CURRENT_LIST_DIR}")
file(MAKE_DIRECTORY "${FOLDER}")
set(broken "")

function(clang)
  execute_process(COMMAND "${CLANG}" -w ${ARGN} WORKING_DIRECTORY "${FOLDER}"
                  OUTPUT_VARIABLE output COMMAND_ERROR_IS_FATAL ANY)
  set(output "${output}" PARENT_SCOPE)
endfunction()

function(require_in text pattern assumption)
  if(NOT text MATCHES "${pattern}")
    set(broken "${broken}  ${assumption}\n" PARENT_SCOPE)
  endif()
endfunction()

# These are the flags of cmake/compile-bitcode.
set(as_bitcode -O2 -Xclang -disable-llvm-passes -S -emit-llvm -o - "${here}/bitcode.c")
clang(-x c ${as_bitcode})
require_in("${output}" "getelementptr [a-z ]*%struct\\.Value, ptr [^,]+, i32 0, i32 1"
           "before any pass, the address of a member is computed from its struct's type")
require_in("${output}" "getelementptr [a-z ]*\\[4 x i64\\], ptr [^,]+, i64 0, i64 %"
           "before any pass, the address of an element is computed from its array's type")
require_in("${output}" "%union\\.Number = type" "the type of a union is named union.TAG")
require_in("${output}" "!{!\"omnipotent char\", .*!{!\"Simple C/C\\+\\+ TBAA\"}"
           "C's tree of aliases has its usual root and character type")
require_in("${output}" "@llvm\\.lifetime\\.start[.a-z0-9]*\\((i64 8, )?ptr %[a-z0-9]+\\)"
           "the last argument of lifetime.start is its local")
clang(-x c++ ${as_bitcode})
require_in("${output}" "!{!\"Simple C\\+\\+ TBAA\"}" "C++'s tree of aliases has its usual root")
require_in("${output}" "@llvm\\.global\\.annotations = " "a function's annotation is in a table")
require_in("${output}" "@_ZTV4Node = " "the name of a vtable begins with _ZTV")

if(CAN_RUN)
  list(TRANSFORM BOOST_INCLUDES PREPEND -idirafter)
  cmake_path(GET BOOST_CONTEXT PARENT_PATH libraries)
  clang(-shared -fPIC -DWEFT_PROBE_LIBRARY "${here}/second_copy.cpp" -o libprobe.so)
  # The functions of Weft's header that the probes do not use call hints, which nothing defines.
  clang(-std=c++20 -O2 -DWEFT_TRANSLATING -ffunction-sections -Wl,--gc-sections
        -I "${here}/.." -I "${here}/../include" ${BOOST_INCLUDES}
        "${here}/probes.cpp" "${MACHINE_PROBE}" "${here}/second_copy.cpp" "${BOOST_CONTEXT}"
        -Xlinker -rpath -Xlinker "${libraries}" -ldl -o probes)
  file(STRINGS "${FOLDER}/probes" kept REGEX "a section that is not loaded")
  require_in("${kept}" "." "the linker keeps a section with the flag R, though it is not loaded")

  execute_process(COMMAND "${FOLDER}/probes" toolchain "${FOLDER}/libprobe.so"
                  RESULT_VARIABLE status OUTPUT_VARIABLE output)
  if(status EQUAL 0)
    require_in("${output}" "^destructor handler . then handler destructor $"
               "exit runs a library's exit handlers before its destructors, and dlclose after them")
  else()
    string(APPEND broken "${output}  (the probes ended with: ${status})\n")
  endif()

  # Programs may run on another machine, and where these fail they only do without the JIT.
  execute_process(COMMAND "${FOLDER}/probes" system RESULT_VARIABLE status OUTPUT_VARIABLE output)
  if(NOT status EQUAL 0)
    message(WARNING "Weft's JIT may not run on this system, on which this is untrue:\n${output}")
  endif()
endif()

if(broken)
  message(FATAL_ERROR "Weft assumes what is untrue of ${CLANG} or its libraries:\n${broken}"
                      " cure: use a toolchain that docs/installing.md lists")
endif()
file(TOUCH "${STAMP}")
