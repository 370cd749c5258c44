// Makes the one object file of the native interpreter. A large one is compiled in pieces, in
// parallel, and only those that the cache lacks. The result depends on neither the cache nor the
// number of threads.
#pragma once

#include <llvm/IR/Module.h>

#include <functional>
#include <string>

#include "translator/toolchain.hpp"

namespace weft::translator {

struct ObjectOptions {
  std::string path;
  std::string cache;     ///< A folder, or empty.
  unsigned threads = 0;  ///< 0 stands for as many as there are idle processors.
  bool reports = false;  ///< Whether to print how many pieces were compiled.
};

/// Runs the passes that come before code generation, on the whole module or on a piece. It may be
/// called on several threads at once.
using Optimizer = std::function<void(llvm::Module&, Toolchain&)>;

/// Weft compiles with line tables for its own messages. They stay in the program only if the
/// project has asked for debug information: they are large, and an edit moves all the lines below.
void drop_unwanted_debug_info(llvm::Module& module);

void make_object(llvm::Module& module, const Optimizer& optimize, const ObjectOptions& options);

}  // namespace weft::translator
