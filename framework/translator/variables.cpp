#include "translator/variables.hpp"

#include <llvm/ADT/StringExtras.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/Support/LineIterator.h>
#include <llvm/Support/MemoryBuffer.h>
#include <llvm/Support/Regex.h>

#include "translator/local_accesses.hpp"

namespace weft::translator {
namespace {

using namespace llvm;

std::string text_of(const SourceLine& line) {
  if (const auto file = MemoryBuffer::getFile(line.file)) {
    for (line_iterator each(**file, false); !each.is_at_end(); ++each) {
      if (each.line_number() == line.line) {
        return each->str();
      }
    }
  }
  return "";
}

/// LLVM adds parts after dots, and a number if the function has two variables of one name. The
/// source tells that number from the author's own digits, and a variable from clang's temporaries.
std::string as_written(StringRef name, const SourceLine& mention) {
  const std::string text = text_of(mention);
  if (SmallVector<StringRef, 2> returned; name.starts_with("retval")) {
    // A variable that the function returns is made in the place of the result.
    return Regex("return +([[:alnum:]_]+);").match(text, &returned) ? returned[1].str() : "";
  }
  for (name = name.split('.').first; !name.empty(); name = name.drop_back()) {
    if (Regex("(^|[^[:alnum:]_])" + Regex::escape(name) + "($|[^[:alnum:]_])").match(text)) {
      return name.str();
    }
    if (!isDigit(name.back())) {
      break;
    }
  }
  return "";
}

bool is_temporary(StringRef name) { return name.empty() || name.contains(".tmp"); }

}  // namespace

std::string variable_name(const Value& local_or_parameter, const SourceLine& mention) {
  const StringRef name = local_or_parameter.getName();
  return is_temporary(name) ? "" : as_written(name, mention);
}

ReferenceVariables::ReferenceVariables(const Module& module) {
  for (const Function& function : module) {
    if (function.isDeclaration() || is_library(source_line_of(function).file)) {
      continue;
    }
    for (const Instruction& each : function.getEntryBlock()) {
      const auto* local = dyn_cast<AllocaInst>(&each);
      if (local == nullptr || is_temporary(local->getName()) ||
          !points_into_heap(local->getAllocatedType())) {
        continue;
      }
      std::set<std::pair<std::string, unsigned>> lines;
      unsigned first_line = UINT_MAX;
      for (const User* user : local->users()) {
        const auto& mention = cast<Instruction>(*user);
        const unsigned line = mention.getDebugLoc() ? mention.getDebugLoc().getLine() : 0;
        first_line = std::min(first_line, line);
        if (line != 0 && !mention.isLifetimeStartOrEnd()) {
          lines.emplace(source_line_of(mention).file, line);
        }
      }
      for (const auto& line : lines) {
        by_line_[line].push_back({local->getName().str(), first_line});
      }
    }
  }
}

std::vector<ReferenceVariables::Variable> ReferenceVariables::mentioned_at(
    const SourceLine& line) const {
  const auto found = by_line_.find({line.file, line.line});
  std::vector<Variable> written;
  for (Variable each : found != by_line_.end() ? found->second : std::vector<Variable>()) {
    each.name = as_written(each.name, line);
    if (!each.name.empty()) {
      written.push_back(each);
    }
  }
  return written;
}

std::string ReferenceVariables::name_of(const Value& value, const Instruction& call,
                                        const Instruction& user) const {
  const SourceLine use = source_line_beside(user, call);
  if (isa<Argument, AllocaInst>(value)) {
    if (std::string name = variable_name(value, use); !name.empty()) {
      return name;
    }
  }
  const unsigned line_of_call = source_line_beside(call, user).line;
  std::vector<Variable> candidates = mentioned_at(use);
  std::erase_if(candidates, [&](const Variable& each) { return each.first_line >= line_of_call; });
  if (const auto* maker = dyn_cast<Instruction>(&value);
      maker != nullptr && candidates.size() > 1) {
    const std::vector<Variable> made = mentioned_at(source_line_beside(*maker, call));
    std::erase_if(candidates, [&](const Variable& each) {
      return std::ranges::count(made, each.name, &Variable::name) == 0;
    });
  }
  return candidates.size() == 1 ? candidates.front().name : "";
}

}  // namespace weft::translator
