// The .som files of this folder, which the build embeds in the program.
#pragma once

#include <span>
#include <string_view>

namespace st {

struct KernelFile {
  std::string_view name;  ///< Of its class.
  std::string_view text;
};

std::span<const KernelFile> kernel_files();

/// Empty if the kernel has no such class.
inline std::string_view kernel_source(std::string_view name) {
  for (const KernelFile& file : kernel_files()) {
    if (file.name == name) {
      return file.text;
    }
  }
  return {};
}

}  // namespace st
