# Nothing is translated until the probes of the toolchain have passed.
file(GLOB probe_files CONFIGURE_DEPENDS *)
set(stamp "${CMAKE_CURRENT_BINARY_DIR}/they_hold")
set(machine_probe "${CMAKE_CURRENT_SOURCE_DIR}/../${machine_probe_source}")
add_custom_command(OUTPUT "${stamp}" DEPENDS ${probe_files} "${machine_probe}" "${WEFT_CLANG}"
  COMMAND "${CMAKE_COMMAND}" "-DCLANG=${WEFT_CLANG}" "-DFOLDER=${CMAKE_CURRENT_BINARY_DIR}"
          "-DSTAMP=${stamp}" "-DMACHINE_PROBE=${machine_probe}"
          "-DBOOST_INCLUDES=$<TARGET_PROPERTY:Boost::headers,INTERFACE_INCLUDE_DIRECTORIES>"
          "-DBOOST_CONTEXT=${BOOST_CONTEXT_LIBRARY}" "-DCAN_RUN=$<NOT:$<BOOL:${CMAKE_CROSSCOMPILING}>>"
          -P "${CMAKE_CURRENT_SOURCE_DIR}/check.cmake"
  COMMENT "Probing what Weft assumes of its toolchain" VERBATIM)
add_custom_target(weft-assumptions DEPENDS "${stamp}")
add_dependencies(weft-translate weft-assumptions)
