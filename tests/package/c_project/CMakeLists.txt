# An author's project that has no C++. Its own compiler is gcc.
cmake_minimum_required(VERSION 3.25)
project(Counter LANGUAGES C)

add_compile_options(-Wall -Wextra -Wlogical-op -Werror -fipa-pta)

if(WEFT_URL)
  include(FetchContent)
  FetchContent_Declare(Weft GIT_REPOSITORY "${WEFT_URL}" GIT_TAG main)
  FetchContent_MakeAvailable(Weft)
else()
  find_package(Weft 0.1 REQUIRED)
endif()

weft_add_interpreter(counter SOURCES main.c vm.c step.c PLAIN)
set_target_properties(counter PROPERTIES C_STANDARD 99)

foreach(kind STATIC SHARED)
  weft_add_interpreter(${kind}-vm ${kind} SOURCES vm.c step.c PLAIN)
  target_link_libraries(${kind}-vm INTERFACE Weft::c)
  foreach(twin "" -plain)
    add_executable(${kind}-host${twin} main.c)
    target_link_libraries(${kind}-host${twin} PRIVATE ${kind}-vm${twin})
  endforeach()
  install(TARGETS ${kind}-vm ${kind}-host)
endforeach()
set_target_properties(SHARED-host PROPERTIES INSTALL_RPATH "$ORIGIN/../lib")
