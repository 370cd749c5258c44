// What a tool may ask about the names, classes and methods of a running Smalltalk. No question runs
// guest code, and this header has no hinted type, so the command line can include it.
#pragma once

#include <set>
#include <string>
#include <vector>

namespace st {

class Vm;
struct Class;
struct Workspace;

/// A script that defines again all that a program has defined.
struct FileOut {
  std::string text;
  std::size_t classes = 0;
  std::size_t methods = 0;
  /// The methods that no longer compile, and so stand in the text only as comments.
  std::vector<std::string> broken_methods;
};

class Browser {
 public:
  Browser(Vm& vm, const Workspace& workspace) : vm_(vm), workspace_(workspace) {}

  [[nodiscard]] std::set<std::string> variables() const;
  /// With the kernel's classes, whether or not they have been loaded.
  [[nodiscard]] std::set<std::string> globals() const;

  /// The class of what a variable or a global holds. Null if there is none of this name.
  [[nodiscard]] const Class* class_of_name(const std::string& name) const;
  /// The kernel must have a class of this name.
  [[nodiscard]] const Class* kernel_class(const std::string& name) const;
  /// The class of `x class`, where x is an instance of `cls`.
  [[nodiscard]] const Class* class_of_class(const Class& cls) const;
  /// The class that a metaclass describes; null for any other class.
  [[nodiscard]] static const Class* described_by(const Class& metaclass);

  /// What instances of `cls` understand in Pharo's dialect; if it is null, what any object does.
  [[nodiscard]] std::set<std::string> selectors(const Class* cls) const;

  /// The text of the method that a class has or inherits, after that of the partial methods which
  /// refine it. Each has a heading that says where it is from. Throws ProgramError.
  [[nodiscard]] std::string source(const std::string& class_name, bool is_class_side,
                                   const std::string& selector) const;

  [[nodiscard]] FileOut file_out() const;

 private:
  Vm& vm_;
  const Workspace& workspace_;
};

}  // namespace st
