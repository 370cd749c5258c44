# cmake -DOUTPUT=FILE -P embed.cmake writes the definition of kernel_files().
file(GLOB sources "${CMAKE_CURRENT_LIST_DIR}/*.som")
set(entries "")
foreach(source IN LISTS sources)
  cmake_path(GET source STEM name)
  file(READ "${source}" text)
  string(REGEX MATCH "(^|\n)${name} = ([A-Za-z]*)" header "${text}")
  string(APPEND entries "    {\"${name}\", \"${CMAKE_MATCH_2}\", R\"smalltalk(${text})smalltalk\"},\n")
endforeach()
file(WRITE "${OUTPUT}" "#include \"kernel/kernel.hpp\"

std::span<const st::KernelFile> st::kernel_files() {
  static constexpr KernelFile files[] = {
${entries}  };
  return files;
}
")
