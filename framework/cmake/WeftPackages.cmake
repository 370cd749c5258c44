# What is installed beside the framework, and the .deb and the tarball that cpack makes of it all.

install(TARGETS weft-st weft-inspect RUNTIME DESTINATION bin)
install(FILES README.md CHANGELOG.md CONTRIBUTING.md LICENSE DESTINATION share/doc/weft)
install(DIRECTORY docs examples DESTINATION share/doc/weft
        REGEX "/examples/CMakeLists\\.txt$" EXCLUDE REGEX "/examples/[^/]+/build$" EXCLUDE)

set(CPACK_GENERATOR DEB TGZ)
set(CPACK_PACKAGE_NAME weft)
set(CPACK_PACKAGE_VENDOR "The Weft authors")
set(CPACK_PACKAGE_CONTACT "The Weft authors")
set(CPACK_PACKAGE_DESCRIPTION "Weft is a meta-tracing JIT framework. This package has its headers, libraries,
translator, CMake files and weft-cc, Weft Smalltalk (weft-st), weft-inspect, weft-bisect and weft-reduce.")
set(CPACK_PACKAGE_FILE_NAME "weft-${PROJECT_VERSION}-linux-${CMAKE_SYSTEM_PROCESSOR}")
set(CPACK_RESOURCE_FILE_LICENSE "${PROJECT_SOURCE_DIR}/LICENSE")
set(CPACK_SOURCE_GENERATOR "")

get_property(llvm_version GLOBAL PROPERTY _WEFT_LLVM_VERSION)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION devel)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_DEPENDS "clang-${llvm_version}, libllvm${llvm_version}, libboost-dev")
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "cmake (>= 3.25), g++, make | ninja-build, python3")

include(CPack)
