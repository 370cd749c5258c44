// Lines of the author's source, for errors and for the origins of operations.
#pragma once

#include <llvm/IR/DebugLoc.h>
#include <llvm/IR/Function.h>
#include <llvm/IR/InstrTypes.h>

#include <set>
#include <stdexcept>
#include <string>

namespace weft::translator {

struct SourceLine {
  std::string file;
  std::string function;
  unsigned line = 0;
  unsigned column = 0;

  friend auto operator<=>(const SourceLine&, const SourceLine&) = default;
};

bool is_library(llvm::StringRef path);

/// The instruction's line. Code inlined from a library, or from Weft's own headers, counts as the
/// line that called it.
SourceLine source_line_of(const llvm::Instruction& instruction);
/// The instruction's line in the innermost function of the source that holds `other` too.
SourceLine source_line_beside(const llvm::Instruction& instruction, const llvm::Instruction& other);
SourceLine source_line_of(const llvm::Function& function);
/// Without a location, this is the function's own line.
SourceLine source_line_of(const llvm::DILocation* location, const llvm::Function& function);

/// The function that the author calls at `source_line_beside(call, other)`. It may have been
/// inlined, and then `call` is one of its own calls. An indirect call gives "".
std::string callee_beside(const llvm::CallBase& call, const llvm::Instruction& other);
/// The author's lines from which a library's function is called, however indirectly.
std::set<SourceLine> authors_calls_of(const llvm::Function& function);

/// The name as the author wrote it.
std::string name_of(const llvm::Function& function);

/// What is wrong, and the source line to report it at.
using Problem = std::pair<SourceLine, std::string>;

/// A fault in the author's source. It reads as a compiler's error does.
class SourceError : public std::runtime_error {
 public:
  SourceError(const SourceLine& source_line, const std::string& problem, const std::string& cure);
  /// Several problems with one cure.
  SourceError(const std::set<Problem>& problems, const std::string& cure);
};

/// C++ that jitcodes cannot express. Its function stays a call; in a portal it is a SourceError.
struct Unsupported {
  SourceLine source_line;
  std::string what;
};

}  // namespace weft::translator
