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

std::string lines_for(const std::set<std::pair<Place, std::string>>& problems) {
  std::string lines;
  for (const auto& [place, problem] : problems) {
    const std::string where =
        place.line != 0 ? fmt::format("{}:{}", place.file, place.line) : place.function;
    lines += fmt::format("{}: error: {}\n", where, problem);
  }
  return lines;
}

Place place_of(const llvm::DILocation* location, const llvm::Function& function) {
  while (location != nullptr && location->getInlinedAt() != nullptr &&
         (location->getLine() == 0 || is_library(path_of(*location->getScope())))) {
    location = location->getInlinedAt();
  }
  if (location == nullptr || location->getLine() == 0) {
    return translator::place_of(function);
  }
  const llvm::DILocalScope& scope = *location->getScope();
  return {path_of(scope), scope.getSubprogram()->getName().str(), location->getLine()};
}

}  // namespace

bool is_library(llvm::StringRef path) {
  return path.contains("/usr/include/") || path.contains("/include/c++/") ||
         path.contains("/include/weft/");
}

Place place_of(const llvm::Instruction& instruction) {
  return place_of(instruction.getDebugLoc(), *instruction.getFunction());
}

Place place_beside(const llvm::Instruction& instruction, const llvm::Instruction& other) {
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
  return place_of(location, *instruction.getFunction());
}

Place place_of(const llvm::Function& function) {
  if (const llvm::DISubprogram* subprogram = function.getSubprogram()) {
    return {path_of(*subprogram), subprogram->getName().str(), subprogram->getLine()};
  }
  return {"", name_of(function), 0};
}

std::string name_of(const llvm::Function& function) { return llvm::demangle(function.getName()); }

SourceError::SourceError(const Place& place, const std::string& problem, const std::string& cure)
    : SourceError({{place, problem}}, cure) {}

SourceError::SourceError(const std::set<std::pair<Place, std::string>>& problems,
                         const std::string& cure)
    : runtime_error(lines_for(problems) + "  cure: " + cure) {}

}  // namespace weft::translator
