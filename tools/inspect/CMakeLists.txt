find_package(CLI11 2.1 REQUIRED)
find_package(fmt REQUIRED)

# The page becomes one string in the program.
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS page/page.html page/page.css page/page.js)
file(READ page/page.html page)
file(READ page/page.css style)
file(READ page/page.js script)
string(CONFIGURE "${page}" page @ONLY)
file(CONFIGURE OUTPUT page.inc CONTENT "R\"page(@page@)page\"\n" @ONLY)

add_library(weft-inspect-commands STATIC
  diff.cpp files.cpp findings.cpp html.cpp json.cpp log.cpp operation.cpp
  opt.cpp reader.cpp record.cpp run.cpp show.cpp summary.cpp terminal.cpp
  detectors/aborts.cpp detectors/allocations.cpp detectors/calls.cpp detectors/constants.cpp
  detectors/invalidations.cpp detectors/promotes.cpp detectors/slow_modes.cpp)
set_target_properties(weft-inspect-commands PROPERTIES UNITY_BUILD_BATCH_SIZE 0)
target_include_directories(weft-inspect-commands PUBLIC . PRIVATE "${CMAKE_CURRENT_BINARY_DIR}")
target_compile_definitions(weft-inspect-commands PUBLIC WEFT_VERSION="${PROJECT_VERSION}")
# Its time goes into parsing JSON, so optimizing the rest further would only slow the build.
target_compile_options(weft-inspect-commands PUBLIC -O1)
set_source_files_properties(record.cpp PROPERTIES COMPILE_OPTIONS -O2 SKIP_UNITY_BUILD_INCLUSION ON)
target_link_libraries(weft-inspect-commands PUBLIC weft-internal weft-ir PRIVATE weft-optimizer weft-rapidjson)

add_executable(weft-inspect command_line.cpp main.cpp)
target_link_libraries(weft-inspect PRIVATE CLI11::CLI11 weft-inspect-commands)
