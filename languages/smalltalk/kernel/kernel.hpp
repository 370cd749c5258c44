// The .som files of this folder, which the build embeds in the program.
#pragma once

#include <span>
#include <string>
#include <string_view>

#include "syntax/parser.hpp"

namespace st {

struct KernelFile {
  std::string_view name;        ///< Of its class.
  std::string_view superclass;  ///< Empty for Object.
  std::string_view text;

  [[nodiscard]] ast::Class parse() const {
    return parse_class(std::make_shared<Source>("kernel/" + std::string(name) + ".som", text));
  }

  /// The class with no fields and no methods, which takes no parsing.
  [[nodiscard]] ast::Class outline() const {
    ast::Class result;
    result.source = std::make_shared<Source>("kernel", "");
    result.name.text = name;
    result.superclass.text = superclass.empty() ? "Object" : superclass;
    return result;
  }
};

std::span<const KernelFile> kernel_files();

/// Null if the kernel has no such class.
inline const KernelFile* kernel_file(std::string_view name) {
  for (const KernelFile& file : kernel_files()) {
    if (file.name == name) {
      return &file;
    }
  }
  return nullptr;
}

}  // namespace st
