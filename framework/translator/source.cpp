#include "translator/source.hpp"

#include <fmt/format.h>
#include <llvm/ADT/SmallString.h>
#include <llvm/Demangle/Demangle.h>
#include <llvm/IR/DebugInfoMetadata.h>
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
  for (const auto& [source_line, problem] : problems) {
    const std::string where = source_line.line != 0
                                  ? fmt::format("{}:{}", source_line.file, source_line.line)
                                  : source_line.function;
    lines += fmt::format("{}: error: {}\n", where, problem);
  }
  return lines;
}

SourceLine source_line_of(const llvm::DILocation* location, const llvm::Function& function) {
  while (location != nullptr && location->getInlinedAt() != nullptr &&
         (location->getLine() == 0 || is_library(path_of(*location->getScope())))) {
    location = location->getInlinedAt();
  }
  if (location == nullptr || location->getLine() == 0) {
    return translator::source_line_of(function);
  }
  const llvm::DILocalScope& scope = *location->getScope();
  return {path_of(scope), scope.getSubprogram()->getName().str(), location->getLine()};
}

}  // namespace

bool is_library(llvm::StringRef path) {
  return path.contains("/usr/include/") || path.contains("/include/c++/") ||
         path.contains("/include/weft/");
}

SourceLine source_line_of(const llvm::Instruction& instruction) {
  return source_line_of(instruction.getDebugLoc(), *instruction.getFunction());
}

SourceLine source_line_beside(const llvm::Instruction& instruction,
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
  return source_line_of(location, *instruction.getFunction());
}

SourceLine source_line_of(const llvm::Function& function) {
  if (const llvm::DISubprogram* subprogram = function.getSubprogram()) {
    return {path_of(*subprogram), subprogram->getName().str(), subprogram->getLine()};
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
