// Compiling the methods of a class. What throws ProgramError here has changed nothing.
#pragma once

#include <string>
#include <vector>

#include "loading/linker.hpp"

namespace st {

/// The methods of one side of a class, compiled but not yet installed.
class CompiledSide {
 public:
  /// `fields` and `variables` are those that `holder` will have by then.
  CompiledSide(Vm& vm, const std::vector<ast::Method>& methods, Class& holder, const Fields& fields,
               Workspace& variables);

  void install() const;

 private:
  Class& holder_;
  std::vector<const Code*> bases_;
  std::vector<Partial*> partials_;
};

/// The class variables that methods see: `own`, then those of the pools and of the superclass.
Workspace visible_variables(const Cells& own, const std::vector<const Class*>& pools,
                            const Class* superclass);
Workspace visible_variables(const Class& cls);

/// The base method of just this selector, or null. One of the kernel's is compiled on first use.
const Code* read_method(Vm& vm, Class& side, const Symbol& selector);
/// Compiles all that `side` has in the kernel, for reflection.
void read_methods(Vm& vm, Class& side);

/// Compiles the methods of `cls` and its subclasses again, since a name that they took for a global
/// may now be a field or a class variable. One that no longer compiles stays as it was.
void recompile(Vm& vm, Class& cls);

/// Call before a program adds or removes this method, which the interpreter may have been running
/// without a send. Throws ProgramError if it cannot be changed.
void prepare_change(Vm& vm, const Class& holder, const std::string& selector);

}  // namespace st
