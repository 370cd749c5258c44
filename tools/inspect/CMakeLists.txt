find_package(CLI11 2.1 REQUIRED)
find_package(fmt REQUIRED)

# The page becomes one string in the program. Its scripts share one scope, in this order.
set(page_scripts
  elements.js model.js profile.js router.js keyboard.js tooltip.js stretch.js timeline.js
  sources.js listing.js tree.js trace_view.js flame_view.js findings_view.js setbacks_view.js
  search_view.js main.js)
set(page_styles theme.css layout.css charts.css code.css)

function(read_page_files result)
  set(joined "")
  foreach(name IN LISTS ARGN)
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS "page/${name}")
    file(READ "page/${name}" text)
    string(APPEND joined "${text}\n")
  endforeach()
  set(${result} "${joined}" PARENT_SCOPE)
endfunction()

read_page_files(page page.html)
read_page_files(style ${page_styles})
read_page_files(script ${page_scripts})
string(CONFIGURE "${page}" page @ONLY)
file(CONFIGURE OUTPUT page.inc CONTENT "R\"page(@page@)page\"\n" @ONLY)

add_library(weft-inspect-commands STATIC
  diff.cpp evidence_reader.cpp expression.cpp files.cpp findings.cpp html.cpp interpreted.cpp
  json.cpp log.cpp natives.cpp operation.cpp opt.cpp page_data.cpp reader.cpp record.cpp run.cpp
  show.cpp summary.cpp terminal.cpp
  detectors/aborts.cpp detectors/allocations.cpp detectors/calls.cpp detectors/constants.cpp
  detectors/diagnosis.cpp detectors/ending.cpp detectors/forgetting.cpp detectors/guest_frames.cpp
  detectors/interpreter.cpp detectors/invalidations.cpp detectors/loops.cpp
  detectors/native_code.cpp detectors/promotes.cpp detectors/residual_calls.cpp
  detectors/slow_modes.cpp detectors/watched.cpp detectors/writers.cpp)
set_target_properties(weft-inspect-commands PROPERTIES UNITY_BUILD_BATCH_SIZE 0)
target_include_directories(weft-inspect-commands PUBLIC . PRIVATE "${CMAKE_CURRENT_BINARY_DIR}")
target_compile_definitions(weft-inspect-commands PUBLIC WEFT_VERSION="${PROJECT_VERSION}")
# Its time goes into parsing JSON, so optimizing the rest further would only slow the build.
target_compile_options(weft-inspect-commands PUBLIC -O1)
set_source_files_properties(record.cpp PROPERTIES COMPILE_OPTIONS -O2 SKIP_UNITY_BUILD_INCLUSION ON)
# So that a change to the page compiles nothing else.
set_source_files_properties(html.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
target_link_libraries(weft-inspect-commands PUBLIC weft-internal weft-ir PRIVATE weft-optimizer weft-rapidjson)

add_executable(weft-inspect command_line.cpp main.cpp)
target_link_libraries(weft-inspect PRIVATE CLI11::CLI11 weft-inspect-commands)
