# weft_add_interpreter(NAME [STATIC|SHARED|MODULE] SOURCES file... [PLAIN])
#
# Makes the program or library NAME, with a JIT. With PLAIN, also makes NAME-plain from the same
# sources without the translator. Both are ordinary targets: give them includes, definitions and
# libraries as usual. NAME-plain takes over those of NAME.
#
# CMake writes NAME's compile commands as it would any target's, which is why all its settings hold.
# A launcher, compile-bitcode, hands each command to clang. Just before the link, translate-bitcode
# makes one object file of the results.
function(weft_add_interpreter name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "PLAIN;STATIC;SHARED;MODULE" "" "SOURCES")
  set(kind "")
  foreach(each STATIC SHARED MODULE)
    if(arg_${each})
      list(APPEND kind ${each})
    endif()
  endforeach()
  if(NOT arg_SOURCES OR arg_UNPARSED_ARGUMENTS OR kind MATCHES ";")
    message(FATAL_ERROR
      "usage: weft_add_interpreter(NAME [STATIC|SHARED|MODULE] SOURCES file... [PLAIN])")
  endif()
  _weft_add_target(${name} "${kind}" ${arg_SOURCES})
  if(arg_PLAIN)
    _weft_add_plain_twin(${name} "${kind}" ${arg_SOURCES})
  endif()
  get_property(has_jit GLOBAL PROPERTY _WEFT_HAS_JIT)
  if(NOT has_jit)
    message(STATUS "${name} gets no JIT, since Weft has none for this processor")
    if(CMAKE_CXX_COMPILER_LOADED)
      _weft_link(${name} Weft::plain)
    else()
      _weft_link(${name} Weft::c)
    endif()
    return()
  endif()

  _weft_find_clang()
  if(CMAKE_CXX_COMPILER_LOADED)
    _weft_link(${name} Weft::runtime)
  else()  # The run time's need of C++20 and Boost must not reach a project that has only C.
    _weft_link(${name} Weft::c $<LINK_ONLY:Weft::runtime>)
    set_property(TARGET ${name} PROPERTY LINKER_LANGUAGE C)
  endif()
  _weft_translate(${name} "${kind}")
  _weft_point_to_backend(${name} "${kind}")
endfunction()

# `kind` is that of a library, or empty for a program.
function(_weft_add_target name kind)
  if(kind)
    add_library(${name} ${kind} ${ARGN})
    set_property(TARGET ${name} PROPERTY POSITION_INDEPENDENT_CODE ON)
  else()
    add_executable(${name} ${ARGN})
  endif()
endfunction()

# Unlike target_link_libraries, this leaves the caller free to use either of its signatures.
function(_weft_link target)
  set_property(TARGET ${target} APPEND PROPERTY LINK_LIBRARIES ${ARGN})
  get_property(type TARGET ${target} PROPERTY TYPE)
  if(type STREQUAL STATIC_LIBRARY)  # Its host links them, but compiles without their flags.
    list(TRANSFORM ARGN REPLACE "^(Weft::.*)" "$<LINK_ONLY:\\1>")
    set_property(TARGET ${target} APPEND PROPERTY INTERFACE_LINK_LIBRARIES ${ARGN})
  endif()
endfunction()

function(_weft_translate target kind)
  set(scripts "${CMAKE_CURRENT_FUNCTION_LIST_DIR}")
  set(translator "$<TARGET_FILE:Weft::translate>")
  set(object "${CMAKE_CURRENT_BINARY_DIR}/CMakeFiles/${target}.dir/translated$<CONFIG>.o")
  set(library "")
  if(kind)
    set(library --library)
  endif()
  set_property(TARGET ${target} PROPERTY C_COMPILER_LAUNCHER
    "${scripts}/compile-bitcode" --c ${library} "${WEFT_CLANG}" ${CMAKE_C_COMPILER_LAUNCHER} --)
  set_property(TARGET ${target} PROPERTY CXX_COMPILER_LAUNCHER
    "${scripts}/compile-bitcode" ${library} "${WEFT_CLANG}" ${CMAKE_CXX_COMPILER_LAUNCHER} --)
  # Precompiled headers and modules would be in the format of the project's own compiler.
  set_target_properties(${target} PROPERTIES
    DISABLE_PRECOMPILE_HEADERS ON CXX_SCAN_FOR_MODULES OFF UNITY_BUILD_BATCH_SIZE 0
    LINK_DEPENDS "${translator}" ADDITIONAL_CLEAN_FILES "${object};${object}.pieces"
    _WEFT_OBJECT "${object}")
  add_dependencies(${target} Weft::translate)
  add_custom_command(TARGET ${target} PRE_LINK
    COMMAND "${scripts}/translate-bitcode" ${library} "${translator}" "${object}"
            "$<TARGET_OBJECTS:${target}>"
    COMMAND_EXPAND_LISTS VERBATIM)
  if(kind STREQUAL STATIC)
    set_property(TARGET ${target} APPEND PROPERTY STATIC_LIBRARY_OPTIONS "${object}")
    _weft_archive_anew_after(${target} "${translator}")
  else()
    target_link_options(${target} PRIVATE "${object}")
  endif()
endfunction()

# CMake ignores LINK_DEPENDS for a static library, so this gives it a source that depends on `file`.
function(_weft_archive_anew_after target file)
  set(stamp "${CMAKE_CURRENT_BINARY_DIR}/CMakeFiles/${target}.dir/weft-stamp.c")
  get_property(sources TARGET ${target} PROPERTY SOURCES)
  if(CMAKE_CXX_COMPILER_LOADED AND NOT sources MATCHES "\\.c(;|$)")  # The target's flags must suit it.
    string(APPEND stamp pp)
  endif()
  add_custom_command(OUTPUT "${stamp}" DEPENDS "${file}"
    COMMAND "${CMAKE_COMMAND}" -E echo "extern int weft_stamp$<SEMICOLON>" > "${stamp}" VERBATIM)
  target_sources(${target} PRIVATE "${stamp}")
endfunction()

# The back end is opened by name when tier 2 first needs it, so the run path must lead there.
function(_weft_point_to_backend target kind)
  set(folder "$<TARGET_FILE_DIR:Weft::backend>")
  add_dependencies(${target} Weft::backend)
  if(kind STREQUAL STATIC)  # It has no run path of its own, so its host gets one.
    set_property(TARGET ${target} APPEND PROPERTY INTERFACE_LINK_OPTIONS "LINKER:-rpath,${folder}")
    return()
  endif()
  set_property(TARGET ${target} APPEND PROPERTY BUILD_RPATH "${folder}")
  set_property(TARGET ${target} APPEND PROPERTY INSTALL_RPATH "$ORIGIN/../lib/weft")
  get_target_property(is_installed Weft::backend IMPORTED)
  if(is_installed)
    set_property(TARGET ${target} APPEND PROPERTY INSTALL_RPATH "${folder}")
  endif()
endfunction()

function(_weft_add_plain_twin name kind)
  _weft_add_target(${name}-plain "${kind}" ${ARGN})
  # As the translator does, or the two would differ by where their jumps happen to lie.
  if(CMAKE_SYSTEM_PROCESSOR STREQUAL x86_64)
    foreach(language C CXX)
      target_compile_options(${name}-plain PRIVATE
        $<$<COMPILE_LANG_AND_ID:${language},GNU>:-Wa,-mbranches-within-32B-boundaries>
        $<$<COMPILE_LANG_AND_ID:${language},Clang>:-mbranches-within-32B-boundaries>)
    endforeach()
  endif()
  # The time to align the jumps of a section grows with the square of its size.
  target_compile_options(${name}-plain PRIVATE $<$<COMPILE_LANGUAGE:C,CXX>:-ffunction-sections>)
  # The caller describes NAME after this call, perhaps from another folder.
  cmake_language(EVAL CODE
    "cmake_language(DEFER DIRECTORY [[${CMAKE_SOURCE_DIR}]] CALL _weft_finish_plain_twin ${name})")
endfunction()

# Sets `result` to what stands in for the JIT. For sources that are all C, the headers are enough.
function(_weft_choose_plain_library result name)
  get_property(others TARGET ${name} PROPERTY SOURCES)
  list(FILTER others EXCLUDE REGEX "\\.[ch]$")
  get_property(libraries TARGET ${name} PROPERTY LINK_LIBRARIES)
  if(others AND "Weft::runtime" IN_LIST libraries)
    set(${result} Weft::plain PARENT_SCOPE)
  else()
    set(${result} Weft::c PARENT_SCOPE)
  endif()
endfunction()

function(_weft_finish_plain_twin name)
  foreach(property INCLUDE_DIRECTORIES COMPILE_DEFINITIONS COMPILE_OPTIONS COMPILE_FEATURES)
    foreach(each ${property} INTERFACE_${property})
      get_property(shared TARGET ${name} PROPERTY ${each})
      get_property(own TARGET ${name}-plain PROPERTY ${each})
      set_property(TARGET ${name}-plain PROPERTY ${each} "${shared};${own}")
    endforeach()
  endforeach()
  get_property(object TARGET ${name} PROPERTY _WEFT_OBJECT)
  _weft_choose_plain_library(plain ${name})
  foreach(property SOURCES LINK_LIBRARIES LINK_OPTIONS LINK_DIRECTORIES
                   INTERFACE_LINK_LIBRARIES INTERFACE_LINK_OPTIONS INTERFACE_LINK_DIRECTORIES)
    get_property(values TARGET ${name} PROPERTY ${property})
    list(REMOVE_ITEM values "${object}" "LINKER:-rpath,$<TARGET_FILE_DIR:Weft::backend>")
    list(FILTER values EXCLUDE REGEX "/weft-stamp\\.c(pp)?$")
    list(TRANSFORM values REPLACE "^Weft::runtime$" ${plain})
    list(TRANSFORM values REPLACE ":Weft::runtime>$" ":${plain}>")
    set_property(TARGET ${name}-plain APPEND PROPERTY ${property} "${values}")
  endforeach()
  foreach(property C_STANDARD C_EXTENSIONS C_VISIBILITY_PRESET CXX_STANDARD CXX_EXTENSIONS
                   CXX_VISIBILITY_PRESET DEFINE_SYMBOL COMPILE_FLAGS LINK_FLAGS)
    get_property(is_set TARGET ${name} PROPERTY ${property} SET)
    if(is_set)
      get_property(value TARGET ${name} PROPERTY ${property})
      set_property(TARGET ${name}-plain PROPERTY ${property} "${value}")
    endif()
  endforeach()

  get_property(dependencies TARGET ${name} PROPERTY MANUALLY_ADDED_DEPENDENCIES)
  list(FILTER dependencies EXCLUDE REGEX "^Weft::|^${name}-plain$")
  if(dependencies)
    add_dependencies(${name}-plain ${dependencies})
  endif()
  _weft_order_twins(${name})
endfunction()

# Make gives each twin its own rule for a generated source, so the two must not be built at once.
function(_weft_order_twins name)
  if(NOT CMAKE_GENERATOR MATCHES "Makefiles")
    return()
  endif()
  get_property(sources TARGET ${name} PROPERTY SOURCES)
  get_property(folder TARGET ${name} PROPERTY SOURCE_DIR)
  foreach(source IN LISTS sources)
    # Asking for its GENERATED property would fix where CMake looks for a relative path.
    cmake_path(ABSOLUTE_PATH source BASE_DIRECTORY "${folder}")
    cmake_path(IS_PREFIX CMAKE_BINARY_DIR "${source}" is_in_build)
    if(is_in_build OR NOT EXISTS "${source}")
      add_dependencies(${name} ${name}-plain)
    endif()
  endforeach()
endfunction()
