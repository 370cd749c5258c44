// The native functions of the process, so that a sample can say which of them were running.
//
// Names come from the symbol tables of the program and its libraries, which are read when the log
// begins. So a log needs no other file, and still makes sense when the program has been rebuilt.
#pragma once

#include <boost/container/static_vector.hpp>
#include <map>
#include <set>
#include <vector>

#include "events/unwind_table.hpp"
#include "jitcode/format.hpp"

namespace weft::events {

struct NativeFunction {
  std::uintptr_t address = 0;
  std::uint64_t size = 0;
  std::string_view name = {};  ///< Mangled. It is empty for all of a file's code without a symbol.
  std::string_view module = {};
  // Only a function that a portal can reach has these three:
  std::string_view file = {};
  std::uint32_t line = 0;
  bool is_portal = false;
  bool collects = false;
  std::uint32_t number = 0;  ///< Its number in the log, once a sample has named it.
};

class NativeCode {
 public:
  static constexpr std::size_t deepest_stack = 32;

  struct Stack {
    boost::container::static_vector<NativeFunction*, deepest_stack>
        functions;  ///< Innermost first.
    /// The call that led to the outermost of those, if it lies in no file, as compiled code does.
    std::uintptr_t called_from = 0;
  };

  /// Reads the files that have been loaded since the last time.
  void read_modules();
  /// Adds what the translator knows of an interpreter's functions.
  void annotate(const jitcode::Image& image);

  /// A signal handler may call this.
  Stack stack_of(target::NativeFrame frame);

 private:
  struct Module {
    std::uintptr_t end = 0;
    std::string name;
    std::string symbol_names;
    std::vector<NativeFunction> functions;  ///< By address.
    NativeFunction unnamed;
    UnwindTable unwind_table;

    void read(const std::string& path, std::uintptr_t bias);
    NativeFunction& function_at(std::uintptr_t address);
  };

  Module* module_at(std::uintptr_t address);

  std::map<std::uintptr_t, Module> modules_;  // By their first addresses.
  std::set<std::string> files_;
};

}  // namespace weft::events
