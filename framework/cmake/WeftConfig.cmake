# What find_package(Weft) reads.
if(CMAKE_VERSION VERSION_LESS 3.25)
  set(Weft_NOT_FOUND_MESSAGE "Weft needs CMake 3.25 or later, and this is ${CMAKE_VERSION}.")
  set(Weft_FOUND FALSE)
  return()
endif()

cmake_policy(PUSH)
cmake_policy(VERSION 3.25)  # For the functions below, whatever the project asks for.
include("${CMAKE_CURRENT_LIST_DIR}/WeftLLVM.cmake" NO_POLICY_SCOPE)
include("${CMAKE_CURRENT_LIST_DIR}/WeftInterpreter.cmake" NO_POLICY_SCOPE)
cmake_policy(POP)

include(CMakeFindDependencyMacro)
get_property(_weft_languages GLOBAL PROPERTY ENABLED_LANGUAGES)
if(_weft_languages MATCHES "CXX")
  find_dependency(Boost 1.74)
else()
  find_package(Boost 1.74 QUIET)  # Only the headers for C++ need it.
endif()
find_dependency(fmt)
find_dependency(Threads)
include("${CMAKE_CURRENT_LIST_DIR}/WeftTargets.cmake")
