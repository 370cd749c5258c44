# Weft as its users get it: installed, packaged or fetched, and used from outside of the checkout.
find_package(Python3 3.9 REQUIRED COMPONENTS Interpreter)

get_property(llvm_version GLOBAL PROPERTY _WEFT_LLVM_VERSION)
foreach(subject c driver installed fetched toolchain tutorial)
  add_test(NAME package.${subject}
           COMMAND Python3::Interpreter -B "${CMAKE_CURRENT_SOURCE_DIR}/check_${subject}.py")
  # Their projects are built with g++ and without a preset's flags, so they lack its sanitizers.
  set_tests_properties(package.${subject} PROPERTIES TIMEOUT 1200 LABELS unsanitized ENVIRONMENT
    "WEFT_BUILD=${PROJECT_BINARY_DIR};WEFT_VERSION=${PROJECT_VERSION};WEFT_CLANG=${WEFT_CLANG};WEFT_LLVM=${llvm_version}")
endforeach()

# The longest starts first. It builds a Weft of its own.
set_tests_properties(package.fetched PROPERTIES PROCESSORS 2 COST 1000)

add_test(NAME package.reference
         COMMAND Python3::Interpreter -B "${CMAKE_CURRENT_SOURCE_DIR}/check_reference.py" "${WEFT_CLANG}")
