// What each name means at the parser's position, and which slots of the frame are in use there.
#pragma once

#include <cstddef>
#include <unordered_map>
#include <variant>
#include <vector>

#include "function.hpp"
#include "program.hpp"
#include "statements.hpp"

namespace lox {

using Access = std::variant<LocalAccess, CapturedAccess, GlobalAccess>;

class Scopes {
 public:
  /// A local, while it is in scope.
  struct Binding {
    Local* local;
    std::size_t function;  ///< How many functions are around it.
    std::size_t block;     ///< How many blocks.
    bool is_ready = true;  ///< False within its own initializer.
    bool is_captured = false;
    bool is_assigned = false;
  };

  explicit Scopes(Program& program) : program_(program), functions_(1) {}

  void begin_block();
  /// Returns the slots of its locals.
  SlotRange end_block();
  /// A function is a block too.
  void begin_function();
  /// Gives `function` its captures and its frame's size.
  void end_function(Function& function);

  [[nodiscard]] bool is_top_level() const { return blocks_.empty(); }
  [[nodiscard]] std::size_t frame_size() const { return functions_.back().frame_size; }

  /// Takes the next slot, until it is released. Slots are used as a stack.
  std::size_t reserve_slot();
  void release_slots_from(std::size_t slot) { functions_.back().next_slot = slot; }

  [[nodiscard]] bool is_in_this_block(Name name);
  Local* declare(Name name);
  /// Null if the name is a global's. Good until the next declaration.
  Binding* find(Name name);

  /// Captures the variable, if it belongs to an outer function.
  Access resolve(Name name, Place place);
  void note_assignment(Name name);

 private:
  struct BlockScope {
    std::size_t first_slot;
    std::vector<Name> names;
  };

  struct FunctionScope {
    std::size_t next_slot = 0;
    std::size_t frame_size = 0;
    std::vector<Capture> captures;
    std::unordered_map<const Local*, std::size_t> capture_indices;
  };

  /// Returns its index in the closures of `function`. The functions in between capture it too.
  std::size_t capture(const Binding& binding, std::size_t function);

  Program& program_;
  std::vector<FunctionScope> functions_;
  std::vector<BlockScope> blocks_;
  std::unordered_map<Name, std::vector<Binding>> bindings_;  ///< The innermost is last.
};

}  // namespace lox
