# Chooses the version of LLVM and clang, or says how to get one. The two must be of one version, since
# the translator reads only the bitcode of its own clang.

# Newest first. support/llvm_versions.hpp has what differs between them.
set_property(GLOBAL PROPERTY _WEFT_KNOWN_LLVM_VERSIONS 22 21 20 19)

function(_weft_version_of_clang result program)
  execute_process(COMMAND "${program}" --version OUTPUT_VARIABLE answer ERROR_QUIET)
  string(REGEX MATCH "clang version ([0-9]+)\\." answer "${answer}")
  set(${result} "${CMAKE_MATCH_1}" PARENT_SCOPE)
endfunction()

function(_weft_is_right_clang result program)
  _weft_version_of_clang(its_version "${program}")
  if(NOT its_version STREQUAL version)  # That of the function which searches.
    set(${result} FALSE PARENT_SCOPE)
  endif()
endfunction()

# `result` is false if there is none. Further arguments are folders to try first.
function(_weft_search_clang result version)
  find_program(_weft_found NAMES clang++-${version} clang++ NAMES_PER_DIR HINTS ${ARGN}
    PATHS /usr/lib/llvm-${version}/bin VALIDATOR _weft_is_right_clang NO_CACHE)
  set(${result} "${_weft_found}" PARENT_SCOPE)
endfunction()

# Sets `result` to the folder of the LLVMConfig.cmake that was installed with this clang, if any.
function(_weft_llvm_beside result clang)
  file(REAL_PATH "${clang}" clang)
  cmake_path(GET clang PARENT_PATH folder)
  cmake_path(GET folder PARENT_PATH prefix)
  file(GLOB packages "${prefix}/lib*/cmake/llvm/LLVMConfig.cmake")
  list(POP_FRONT packages package)
  get_filename_component(package "${package}" DIRECTORY)
  set(${result} "${package}" PARENT_SCOPE)
endfunction()

function(_weft_refuse_unknown_version what version)
  get_property(known GLOBAL PROPERTY _WEFT_KNOWN_LLVM_VERSIONS)
  string(REGEX MATCH "^[0-9]+" major "${version}")
  if(NOT major IN_LIST known)
    list(GET known 0 newest)
    list(GET known -1 oldest)
    message(FATAL_ERROR "Weft needs LLVM and clang ${oldest} to ${newest}, and ${what} ${version}.\n"
      " cure: apt-get install clang-${newest} llvm-${newest}-dev, use Weft's environment.yml, or pass"
      " -DLLVM_DIR=PREFIX/lib/cmake/llvm")
  endif()
endfunction()

# Sets LLVM_DIR, unless that is given: to the LLVM of WEFT_CLANG or of an active conda environment, or
# else to the newest that has its clang. This works before project().
function(_weft_choose_llvm)
  if(LLVM_DIR)
    return()
  endif()
  set(clang "${WEFT_CLANG}")
  if(NOT clang AND IS_DIRECTORY "$ENV{CONDA_PREFIX}" AND EXISTS "$ENV{CONDA_PREFIX}/bin/clang++")
    set(clang "$ENV{CONDA_PREFIX}/bin/clang++")
  endif()
  set(package "")
  if(clang)
    find_program(_weft_given NAMES "${clang}" NO_CACHE)
    _weft_llvm_beside(package "${_weft_given}")
  endif()
  get_property(known GLOBAL PROPERTY _WEFT_KNOWN_LLVM_VERSIONS)
  foreach(version IN LISTS known)
    if(NOT package)
      _weft_search_clang(clang ${version})
      if(clang)
        _weft_llvm_beside(package "${clang}")
      endif()
    endif()
  endforeach()
  if(package)
    set(LLVM_DIR "${package}" CACHE PATH "The folder of LLVMConfig.cmake" FORCE)
  endif()
endfunction()

# Reads the version of LLVM_DIR without loading the package, which would probe with the compiler.
function(_weft_fix_llvm_version)
  _weft_choose_llvm()
  if(NOT LLVM_DIR)
    _weft_refuse_unknown_version("found" "none")
  elseif(NOT EXISTS "${LLVM_DIR}/LLVMConfigVersion.cmake")
    _weft_refuse_unknown_version("LLVM_DIR, ${LLVM_DIR}, has" "none")
  endif()
  include("${LLVM_DIR}/LLVMConfigVersion.cmake")
  _weft_refuse_unknown_version("${LLVM_DIR} has" "${PACKAGE_VERSION}")
  string(REGEX MATCH "^[0-9]+" major "${PACKAGE_VERSION}")
  cmake_path(SET tools NORMALIZE "${LLVM_DIR}/../../../bin")
  set_property(GLOBAL PROPERTY _WEFT_LLVM_VERSION ${major})
  set_property(GLOBAL PROPERTY _WEFT_LLVM_TOOLS "${tools}")
endfunction()

# Sets WEFT_CLANG, to one of the version that Weft is built with.
function(_weft_find_clang)
  get_property(version GLOBAL PROPERTY _WEFT_LLVM_VERSION)
  get_property(tools GLOBAL PROPERTY _WEFT_LLVM_TOOLS)
  set(clang "${WEFT_CLANG}")
  if(NOT clang)
    _weft_search_clang(clang ${version} "${tools}")
  endif()
  set(cure " cure: apt-get install clang-${version}, or pass -DWEFT_CLANG=PATH with its clang++")
  set(need "Weft needs clang ${version} to compile an interpreter")
  if(NOT clang)
    message(FATAL_ERROR "${need}, and found none.\n${cure}")
  endif()
  _weft_version_of_clang(its_version "${clang}")
  if(NOT its_version STREQUAL version)
    unset(WEFT_CLANG CACHE)  # The next run searches again.
    message(FATAL_ERROR "${need}, and ${clang} is not that.\n${cure}")
  endif()
  set(WEFT_CLANG "${clang}" CACHE FILEPATH "The clang++ that compiles interpreters for Weft's translator" FORCE)
endfunction()

# Before project(): has that same clang compile everything, as the sanitizers need.
macro(_weft_compile_with_clang)
  _weft_fix_llvm_version()
  _weft_find_clang()
  string(REGEX REPLACE "clang\\+\\+([^/]*)$" "clang\\1" CMAKE_C_COMPILER "${WEFT_CLANG}")
  set(CMAKE_CXX_COMPILER "${WEFT_CLANG}")
endmacro()
