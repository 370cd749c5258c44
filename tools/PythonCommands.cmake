# The commands that are written in Python. The build tree has them in the same places as an
# installed Weft does.

# weft_add_python_modules(FOLDER file...): puts the files into share/weft/FOLDER/.
function(weft_add_python_modules folder)
  foreach(module IN LISTS ARGN)
    configure_file(${module} "${PROJECT_BINARY_DIR}/share/weft/${folder}/${module}" COPYONLY)
  endforeach()
  install(FILES ${ARGN} DESTINATION share/weft/${folder})
endfunction()

# Makes bin/NAME from the folder's launcher.in, which names `argument` as @argument@.
function(weft_add_python_command name argument)
  configure_file(launcher.in "${PROJECT_BINARY_DIR}/bin/${name}" @ONLY FILE_PERMISSIONS
                 OWNER_READ OWNER_WRITE OWNER_EXECUTE GROUP_READ GROUP_EXECUTE WORLD_READ WORLD_EXECUTE)
  install(PROGRAMS "${PROJECT_BINARY_DIR}/bin/${name}" DESTINATION bin)
endfunction()
