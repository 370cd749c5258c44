# The loader is all that is needed of the run time.
add_executable(backend-tests
  lowering_test.cpp random_test.cpp "${PROJECT_SOURCE_DIR}/framework/backend/load.cpp")
target_compile_definitions(backend-tests PRIVATE WEFT_BACKEND_LIBRARY="$<TARGET_FILE_NAME:weft-backend>")
target_compile_options(backend-tests PRIVATE -O0)
target_link_libraries(backend-tests PRIVATE weft-catch weft-optimizer weft-random-traces ${CMAKE_DL_LIBS})
set_target_properties(backend-tests PROPERTIES BUILD_RPATH "$<TARGET_FILE_DIR:weft-backend>")
add_dependencies(backend-tests weft-backend)
add_test(NAME backend COMMAND backend-tests)
