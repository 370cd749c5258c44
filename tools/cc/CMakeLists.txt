# What a project without CMake uses: weft-cc and weft-c++, the linker script libweft.a, and weft.pc.
weft_add_python_modules(cc
  command_line.py compiling.py driver.py embedded.py installation.py linking.py weft-unoptimized.h)
weft_add_python_command(weft-cc c)
weft_add_python_command(weft-c++ c++)

get_property(parts GLOBAL PROPERTY WEFT_PARTS)
list(REMOVE_ITEM parts weft-plain)
get_property(linker_flags TARGET weft-runtime PROPERTY _WEFT_LINKER_FLAGS)
get_property(llvm_version GLOBAL PROPERTY _WEFT_LLVM_VERSION)
add_custom_target(weft-cc ALL)
add_dependencies(weft-cc ${parts} weft-backend weft-translate)

# Writes the three files that say where Weft's parts are, for the tree at `root`. A relative path
# starts there. `archive_name` is the generator expression by which the linker finds an archive,
# and `context` is how it finds Boost.Context.
function(describe_tree root archive_name context include scripts translator backend)
  list(TRANSFORM parts REPLACE "(.+)" "\"$<${archive_name}:\\1>\"" OUTPUT_VARIABLE archives)
  list(JOIN archives " " archives)
  file(GENERATE OUTPUT "${root}/lib/weft/libweft.a" CONTENT
    "/* Weft's run time and heap, with all that they need. */
GROUP(${archives} \"${context}\" AS_NEEDED(-lstdc++ -lm))\n")

  file(READ installation.json.in text)
  string(CONFIGURE "${text}" text @ONLY)
  file(GENERATE OUTPUT "${root}/share/weft/cc/installation.json" CONTENT "${text}")

  foreach(path include backend)
    cmake_path(IS_RELATIVE ${path} is_relative)
    if(is_relative)
      string(PREPEND ${path} "\${prefix}/")
    endif()
  endforeach()
  configure_file(weft.pc.in "${root}/lib/pkgconfig/weft.pc" @ONLY)
endfunction()
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS installation.json.in)

describe_tree("${PROJECT_BINARY_DIR}" TARGET_FILE "${BOOST_CONTEXT_LIBRARY}"
              "${PROJECT_SOURCE_DIR}/framework/include" "${PROJECT_SOURCE_DIR}/framework/cmake"
              $<TARGET_FILE:weft-translate> lib)
set(installed "${CMAKE_CURRENT_BINARY_DIR}/installed")
string(REGEX REPLACE ".*\\.a$" libweft-boost-context.a context "${BOOST_CONTEXT_LIBRARY}")
describe_tree("${installed}" TARGET_FILE_NAME "${context}"
              include lib/cmake/Weft lib/weft/weft-translate lib/weft)
install(DIRECTORY "${installed}/" DESTINATION .)
