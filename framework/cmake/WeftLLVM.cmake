# Finds the one version of LLVM and clang that Weft works with, or says how to get it.

macro(_weft_find_llvm)
  find_package(LLVM 19.1 QUIET CONFIG HINTS /usr/lib/llvm-19)
  if(NOT LLVM_FOUND)
    list(REMOVE_DUPLICATES LLVM_CONSIDERED_VERSIONS)
    list(JOIN LLVM_CONSIDERED_VERSIONS ", " _weft_others)
    if(NOT _weft_others)
      set(_weft_others "none")
    endif()
    message(FATAL_ERROR "Weft needs LLVM 19.1, and found ${_weft_others}.\n"
      " cure: apt-get install llvm-19-dev, or pass -DLLVM_DIR=PREFIX/lib/cmake/llvm")
  endif()
endmacro()

function(_weft_is_right_clang result program)
  execute_process(COMMAND "${program}" --version OUTPUT_VARIABLE answer ERROR_QUIET)
  if(NOT answer MATCHES "clang version 19\\.")
    set(${result} FALSE PARENT_SCOPE)
  endif()
endfunction()

# Sets WEFT_CLANG. The translator reads the bitcode of no other version.
function(_weft_find_clang)
  find_program(WEFT_CLANG NAMES clang++-19 clang++
    HINTS ${LLVM_TOOLS_BINARY_DIR} PATHS /usr/lib/llvm-19/bin VALIDATOR _weft_is_right_clang
    DOC "The clang++ 19 that compiles interpreters for Weft's translator")
  set(cure " cure: apt-get install clang-19, or pass -DWEFT_CLANG=PATH with its clang++")
  set(need "Weft needs clang 19 to compile an interpreter")
  if(NOT WEFT_CLANG)
    message(FATAL_ERROR "${need}, and found none.\n${cure}")
  endif()
  set(is_right TRUE)
  _weft_is_right_clang(is_right "${WEFT_CLANG}")  # A path that was given is not validated above.
  if(NOT is_right)
    set(wrong "${WEFT_CLANG}")
    unset(WEFT_CLANG CACHE)  # The next run searches again.
    message(FATAL_ERROR "${need}, and ${wrong} is not that.\n${cure}")
  endif()
endfunction()
