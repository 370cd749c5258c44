#include "translator/source.hpp"

#include <fmt/format.h>
#include <llvm/ADT/SetVector.h>
#include <llvm/ADT/SmallString.h>
#include <llvm/Demangle/Demangle.h>
#include <llvm/IR/DebugInfoMetadata.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/Support/Path.h>

namespace weft::translator {
namespace {

std::string path_of(const llvm::DIScope& scope) {
  llvm::SmallString<128> path = scope.getFilename();
  if (llvm::sys::path::is_relative(path)) {
    path = scope.getDirectory();
    llvm::sys::path::append(path, scope.getFilename());
  }
  llvm::sys::path::remove_dots(path, true);
  return path.str().str();
}

std::string lines_for(const std::set<Problem>& problems) {
  std::string lines;
  std::set<std::string> written;  // Two columns of one line may have the same problem.
  for (const auto& [source_line, problem] : problems) {
    const std::string where = source_line.line != 0
                                  ? fmt::format("{}:{}", source_line.file, source_line.line)
                                  : source_line.function;
    const auto [line, is_new] = written.insert(fmt::format("{}: error: {}\n", where, problem));
    lines += is_new ? *line : "";
  }
  return lines;
}

/// A loop that has been made a function has no line of its own.
unsigned first_line_of(const llvm::Function& function) {
  unsigned line = function.getSubprogram()->getLine();
  for (auto next = inst_begin(function); line == 0 && next != inst_end(function); ++next) {
    const llvm::DILocation* location = next->getDebugLoc();
    line = location != nullptr && location->getInlinedAt() == nullptr ? location->getLine() : 0;
  }
  return line;
}

/// Goes out through the inlined calls of a library.
const llvm::DILocation* authors_location(const llvm::DILocation* location) {
  while (location != nullptr && location->getInlinedAt() != nullptr &&
         (location->getLine() == 0 || is_library(path_of(*location->getScope())))) {
    location = location->getInlinedAt();
  }
  return location;
}

const llvm::DILocation* location_beside(const llvm::Instruction& instruction,
                                        const llvm::Instruction& other) {
  const auto encloses_other = [&](const llvm::DILocation* call_site) {
    const llvm::DILocation* each = other.getDebugLoc();
    while (each != nullptr && each != call_site) {
      each = each->getInlinedAt();
    }
    return each == call_site;
  };
  const llvm::DILocation* location = instruction.getDebugLoc();
  while (location != nullptr && !encloses_other(location->getInlinedAt())) {
    location = location->getInlinedAt();
  }
  return location;
}

}  // namespace

SourceLine source_line_of(const llvm::DILocation* location, const llvm::Function& function) {
  location = authors_location(location);
  if (location == nullptr || location->getLine() == 0) {
    return source_line_of(function);
  }
  const llvm::DILocalScope& scope = *location->getScope();
  return {path_of(scope), scope.getSubprogram()->getName().str(), location->getLine(),
          location->getColumn()};
}

bool is_library(llvm::StringRef path) {
  return path.contains("/usr/include/") || path.contains("/include/c++/") ||
         path.contains("/include/weft/");
}

SourceLine source_line_of(const llvm::Instruction& instruction) {
  return source_line_of(instruction.getDebugLoc(), *instruction.getFunction());
}

SourceLine source_line_beside(const llvm::Instruction& instruction,
                              const llvm::Instruction& other) {
  return source_line_of(location_beside(instruction, other), *instruction.getFunction());
}

std::string callee_beside(const llvm::CallBase& call, const llvm::Instruction& other) {
  const llvm::DILocation* written = authors_location(location_beside(call, other));
  const llvm::DILocation* inner = call.getDebugLoc();
  if (inner == written) {
    const llvm::Function* callee = call.getCalledFunction();
    return callee != nullptr ? source_line_of(*callee).function : "";
  }
  while (inner->getInlinedAt() != written) {
    inner = inner->getInlinedAt();
  }
  return inner->getScope()->getSubprogram()->getName().str();
}

std::set<SourceLine> authors_calls_of(const llvm::Function& function) {
  std::set<SourceLine> lines;
  llvm::SmallSetVector<const llvm::Function*, 8> callees;
  callees.insert(&function);
  for (std::size_t next = 0; next < callees.size(); ++next) {
    for (const llvm::User* user : callees[next]->users()) {
      const auto* call = llvm::dyn_cast<llvm::Instruction>(user);
      if (call != nullptr && is_library(source_line_of(*call).file)) {
        callees.insert(call->getFunction());
      } else if (call != nullptr) {
        lines.insert(source_line_of(*call));
      }
    }
  }
  return lines;
}

SourceLine source_line_of(const llvm::Function& function) {
  if (const llvm::DISubprogram* subprogram = function.getSubprogram()) {
    return {path_of(*subprogram), subprogram->getName().str(), first_line_of(function)};
  }
  return {"", name_of(function), 0};
}

std::string name_of(const llvm::Function& function) { return llvm::demangle(function.getName()); }

SourceError::SourceError(const SourceLine& source_line, const std::string& problem,
                         const std::string& cure)
    : SourceError({{source_line, problem}}, cure) {}

SourceError::SourceError(const std::set<Problem>& problems, const std::string& cure)
    : runtime_error(lines_for(problems) + "  cure: " + cure) {}

}  // namespace weft::translator
