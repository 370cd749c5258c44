# Installs the framework. The layout is fixed, since programs find the back end by a relative path.

# A project that fetches Weft installs only what its own programs need at run time.
if(NOT PROJECT_IS_TOP_LEVEL)
  set_target_properties(weft-c PROPERTIES SYSTEM ON)  # As an installed Weft's are.
  if(has_jit)
    install(TARGETS weft-backend LIBRARY DESTINATION lib/weft)
  endif()
  return()
endif()

# The targets that have an alias are public. Static linking needs the others to be exported too.
get_property(parts GLOBAL PROPERTY WEFT_PARTS)
set(exported ${parts} weft-c weft-headers weft-internal)
if(has_jit)
  list(APPEND exported weft-backend weft-translate)
  set_target_properties(weft-translate PROPERTIES INSTALL_RPATH_USE_LINK_PATH ON)  # For libLLVM.
endif()
foreach(target IN LISTS exported)
  string(REPLACE "weft-" "" name ${target})
  if(NOT TARGET Weft::${name})
    set(name detail_${name})
  endif()
  set_target_properties(${target} PROPERTIES EXPORT_NAME ${name})
endforeach()

install(TARGETS ${exported} EXPORT WeftTargets
  ARCHIVE DESTINATION lib/weft LIBRARY DESTINATION lib/weft RUNTIME DESTINATION lib/weft
  INCLUDES DESTINATION include)
if(BOOST_CONTEXT_LIBRARY MATCHES "\\.a$")
  install(FILES "${BOOST_CONTEXT_LIBRARY}" DESTINATION lib/weft RENAME libweft-boost-context.a)
endif()
install(DIRECTORY include/weft DESTINATION include)

include(CMakePackageConfigHelpers)
write_basic_package_version_file(WeftConfigVersion.cmake COMPATIBILITY SameMajorVersion)
install(EXPORT WeftTargets NAMESPACE Weft:: DESTINATION lib/cmake/Weft)
configure_file(cmake/WeftConfig.cmake.in WeftConfig.cmake @ONLY)
install(FILES cmake/WeftInterpreter.cmake cmake/WeftLLVM.cmake
              "${CMAKE_CURRENT_BINARY_DIR}/WeftConfig.cmake"
              "${CMAKE_CURRENT_BINARY_DIR}/WeftConfigVersion.cmake"
        DESTINATION lib/cmake/Weft)
install(PROGRAMS cmake/compile-bitcode cmake/translate-bitcode cmake/unknown-flags
        DESTINATION lib/cmake/Weft)
