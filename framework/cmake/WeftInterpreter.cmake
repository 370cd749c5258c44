# weft_add_interpreter(NAME SOURCES file... [PLAIN])
#
# Makes the program NAME, with a JIT. With PLAIN, also makes NAME-plain from the same sources
# without the translator. Both are ordinary targets: give them includes, definitions and libraries
# as usual. NAME-plain takes over those of NAME.
#
# CMake writes NAME's compile commands as it would any target's, which is why all its settings hold.
# A launcher, compile-bitcode, hands each command to clang. Just before the link, translate-bitcode
# makes one object file of the results.
function(weft_add_interpreter name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "PLAIN" "" "SOURCES")
  if(NOT arg_SOURCES OR arg_UNPARSED_ARGUMENTS)
    message(FATAL_ERROR "usage: weft_add_interpreter(NAME SOURCES file... [PLAIN])")
  endif()
  _weft_find_clang()

  add_executable(${name} ${arg_SOURCES})
  # Unlike target_link_libraries, this leaves the caller free to use either of its signatures.
  set_property(TARGET ${name} APPEND PROPERTY LINK_LIBRARIES Weft::runtime)
  # For a library that is opened at run time, and changes an Immutable.
  set_property(TARGET ${name} APPEND PROPERTY LINK_OPTIONS
    LINKER:--export-dynamic-symbol=weft_thaw_untranslated,--export-dynamic-symbol=weft_forget_code)
  _weft_translate(${name})
  _weft_point_to_backend(${name})
  if(arg_PLAIN)
    _weft_add_plain_twin(${name} ${arg_SOURCES})
  endif()
endfunction()

function(_weft_translate target)
  set(scripts "${CMAKE_CURRENT_FUNCTION_LIST_DIR}")
  set(translator "$<TARGET_FILE:Weft::translate>")
  set(object "${CMAKE_CURRENT_BINARY_DIR}/CMakeFiles/${target}.dir/translated$<CONFIG>.o")
  set_property(TARGET ${target} PROPERTY CXX_COMPILER_LAUNCHER
    "${scripts}/compile-bitcode" "${WEFT_CLANG}" ${CMAKE_CXX_COMPILER_LAUNCHER} --)
  # Precompiled headers and modules would be in the format of the project's own compiler.
  set_target_properties(${target} PROPERTIES
    DISABLE_PRECOMPILE_HEADERS ON CXX_SCAN_FOR_MODULES OFF UNITY_BUILD_BATCH_SIZE 0
    LINK_DEPENDS "${translator}" ADDITIONAL_CLEAN_FILES "${object}" _WEFT_OBJECT "${object}")
  add_dependencies(${target} Weft::translate)
  add_custom_command(TARGET ${target} PRE_LINK
    COMMAND "${scripts}/translate-bitcode" "${translator}" "${object}" "$<TARGET_OBJECTS:${target}>"
    COMMAND_EXPAND_LISTS VERBATIM)
  target_link_options(${target} PRIVATE "${object}")
endfunction()

# The back end is opened by name when tier 2 first needs it, so the run path must lead there.
function(_weft_point_to_backend target)
  set(folder "$<TARGET_FILE_DIR:Weft::backend>")
  add_dependencies(${target} Weft::backend)
  set_property(TARGET ${target} APPEND PROPERTY BUILD_RPATH "${folder}")
  set_property(TARGET ${target} APPEND PROPERTY INSTALL_RPATH "$ORIGIN/../lib/weft")
  get_target_property(is_installed Weft::backend IMPORTED)
  if(is_installed)
    set_property(TARGET ${target} APPEND PROPERTY INSTALL_RPATH "${folder}")
  endif()
endfunction()

function(_weft_add_plain_twin name)
  add_executable(${name}-plain ${ARGN})
  # As the translator does, or the two would differ by where their jumps happen to lie.
  target_compile_options(${name}-plain PRIVATE
    $<$<COMPILE_LANG_AND_ID:CXX,GNU>:-Wa,-mbranches-within-32B-boundaries>
    $<$<COMPILE_LANG_AND_ID:CXX,Clang>:-mbranches-within-32B-boundaries>)
  # The caller describes NAME after this call, perhaps from another folder.
  cmake_language(EVAL CODE
    "cmake_language(DEFER DIRECTORY [[${CMAKE_SOURCE_DIR}]] CALL _weft_finish_plain_twin ${name})")
endfunction()

function(_weft_finish_plain_twin name)
  foreach(property INCLUDE_DIRECTORIES COMPILE_DEFINITIONS COMPILE_OPTIONS COMPILE_FEATURES)
    get_property(shared TARGET ${name} PROPERTY ${property})
    get_property(own TARGET ${name}-plain PROPERTY ${property})
    set_property(TARGET ${name}-plain PROPERTY ${property} "${shared};${own}")
  endforeach()
  get_property(object TARGET ${name} PROPERTY _WEFT_OBJECT)
  foreach(property SOURCES LINK_LIBRARIES LINK_OPTIONS LINK_DIRECTORIES)
    get_property(values TARGET ${name} PROPERTY ${property})
    list(REMOVE_ITEM values "${object}")
    list(TRANSFORM values REPLACE "^Weft::runtime$" Weft::plain)
    set_property(TARGET ${name}-plain APPEND PROPERTY ${property} "${values}")
  endforeach()
  foreach(property CXX_STANDARD CXX_EXTENSIONS COMPILE_FLAGS LINK_FLAGS)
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
