// The Smalltalk files under this folder, which the build embeds in the program with an index. So
// start-up parses nothing, and a method is compiled when a lookup first asks for it.
#pragma once

#include <algorithm>
#include <span>
#include <string_view>

#include "syntax/source.hpp"

namespace st {

struct KernelFile {
  std::string_view name;
  std::string_view text;
};

struct KernelMethod {
  std::string_view selector;
  bool is_clash;  ///< It comes from the table of clashes, so only SOM's sends find it.
  std::size_t file;
  Excerpt excerpt;
};

/// One side of a class, with what any file's extension adds to it.
struct KernelSide {
  std::span<const std::string_view> fields;
  std::span<const KernelMethod> methods;
};

struct KernelClass {
  std::string_view name;
  std::string_view superclass;
  KernelSide instance_side;
  KernelSide class_side;
};

std::span<const KernelFile> kernel_files();
/// These two are sorted by name.
std::span<const KernelClass> kernel_classes();
std::span<const std::string_view> clashing_selectors();

/// Null if the kernel has no such class.
inline const KernelClass* kernel_class_named(std::string_view name) {
  const auto found = std::ranges::lower_bound(kernel_classes(), name, {}, &KernelClass::name);
  return found != kernel_classes().end() && found->name == name ? &*found : nullptr;
}

}  // namespace st
