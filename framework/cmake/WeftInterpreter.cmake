# weft_add_interpreter(NAME SOURCES file... [PLAIN])
#
# Makes the program NAME, with a JIT. With PLAIN, also makes NAME-plain from the same sources
# without the translator. Both are ordinary targets: give them includes, definitions and libraries
# as usual. NAME-plain takes over those of NAME. With CMAKE_UNITY_BUILD, all sources compile as one.
function(weft_add_interpreter name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "PLAIN" "" "SOURCES")
  if(NOT arg_SOURCES OR arg_UNPARSED_ARGUMENTS)
    message(FATAL_ERROR "usage: weft_add_interpreter(NAME SOURCES file... [PLAIN])")
  endif()

  add_executable(${name})
  _weft_translate(${name} ${arg_SOURCES})
  # The back end is opened by name, when the first trace is compiled.
  set_target_properties(${name} PROPERTIES
    LINKER_LANGUAGE CXX
    BUILD_RPATH "$<TARGET_FILE_DIR:Weft::backend>")
  add_dependencies(${name} Weft::backend)
  target_link_libraries(${name} PRIVATE Weft::runtime)

  if(arg_PLAIN)
    add_executable(${name}-plain ${arg_SOURCES})
    foreach(property INCLUDE_DIRECTORIES COMPILE_DEFINITIONS COMPILE_OPTIONS)
      set_property(TARGET ${name}-plain PROPERTY ${property} "$<TARGET_PROPERTY:${name},${property}>")
    endforeach()
    target_link_libraries(${name}-plain PRIVATE Weft::plain)
    # As the translator does, or the two would differ by where their jumps happen to lie.
    target_compile_options(${name}-plain PRIVATE
      $<$<CXX_COMPILER_ID:GNU>:-Wa,-mbranches-within-32B-boundaries>
      $<$<CXX_COMPILER_ID:Clang>:-mbranches-within-32B-boundaries>)
    # The caller names NAME's libraries after this call, so copy them when its folder is done.
    cmake_language(EVAL CODE "cmake_language(DEFER CALL _weft_share_libraries ${name})")
  endif()
endfunction()

function(_weft_share_libraries name)
  get_target_property(libraries ${name} LINK_LIBRARIES)
  list(REMOVE_ITEM libraries Weft::runtime)
  target_link_libraries(${name}-plain PRIVATE ${libraries})
endfunction()

# Writes a file that includes those in the list, and puts it in their place.
function(_weft_unite list_name united)
  set(lines "")
  set(apart)
  foreach(source IN LISTS ${list_name})
    cmake_path(ABSOLUTE_PATH source NORMALIZE)
    get_source_file_property(is_apart "${source}" SKIP_UNITY_BUILD_INCLUSION)
    if(is_apart)
      list(APPEND apart "${source}")
    else()
      string(APPEND lines "#include \"${source}\"\n")
    endif()
  endforeach()
  file(CONFIGURE OUTPUT "${united}" CONTENT "@lines@" @ONLY)
  set(${list_name} "${united}" ${apart} PARENT_SCOPE)
endfunction()

# Compiles the sources to bitcode, and adds the translator's object file to the target.
function(_weft_translate target)
  set(folder "${CMAKE_CURRENT_BINARY_DIR}/${target}.weft")
  file(MAKE_DIRECTORY "${folder}")
  set(includes "$<TARGET_PROPERTY:${target},INCLUDE_DIRECTORIES>")
  set(definitions "$<TARGET_PROPERTY:${target},COMPILE_DEFINITIONS>")
  string(TOUPPER "${CMAKE_BUILD_TYPE}" build_type)
  separate_arguments(flags NATIVE_COMMAND "${CMAKE_CXX_FLAGS} ${CMAKE_CXX_FLAGS_${build_type}}")
  if(CMAKE_CXX_STANDARD GREATER 20 AND NOT CMAKE_CXX_STANDARD EQUAL 98)
    set(standard ${CMAKE_CXX_STANDARD})
  else()
    set(standard 20)
  endif()

  set(sources ${ARGN})
  list(FILTER sources EXCLUDE REGEX "\\.(h|hh|hpp|hxx)$")
  if(CMAKE_UNITY_BUILD)
    _weft_unite(sources "${folder}/sources.cxx")
  endif()

  set(modules)
  foreach(source IN LISTS sources)
    cmake_path(ABSOLUTE_PATH source NORMALIZE)
    cmake_path(GET source STEM stem)
    list(LENGTH modules index)
    set(module "${folder}/${index}-${stem}.bc")
    # -O2 without LLVM's passes gives unoptimized bitcode that carries type-based alias facts.
    add_custom_command(
      OUTPUT "${module}"
      COMMAND ${CMAKE_CXX_COMPILER_LAUNCHER} "${WEFT_CLANG}" -std=c++${standard} -gline-tables-only ${flags}
              "$<FILTER:-I$<JOIN:${includes},;-I>,EXCLUDE,^-I/usr/include$>"
              "$<$<BOOL:${definitions}>:-D$<JOIN:${definitions},;-D>>"
              "$<TARGET_PROPERTY:${target},COMPILE_OPTIONS>"
              -DWEFT_TRANSLATING -fPIE -O2 -Xclang -disable-llvm-passes -emit-llvm
              -MD -MF "${module}.d" -c "${source}" -o "${module}"
      DEPENDS "${source}"
      DEPFILE "${module}.d"
      COMMENT "Compiling ${stem} of ${target} to bitcode"
      COMMAND_EXPAND_LISTS VERBATIM)
    list(APPEND modules "${module}")
  endforeach()

  set(object "${folder}/${target}.o")
  add_custom_command(
    OUTPUT "${object}"
    COMMAND Weft::translate -o "${object}" ${modules}
    DEPENDS Weft::translate ${modules}
    COMMENT "Translating ${target}"
    VERBATIM)
  target_sources(${target} PRIVATE "${object}")
endfunction()
