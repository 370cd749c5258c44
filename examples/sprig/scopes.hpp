// Lays out frames and resolves names while parsing, so that no name is looked up at run time.
#pragma once

#include <cstddef>
#include <deque>
#include <optional>
#include <string_view>
#include <vector>

#include "activation.hpp"
#include "lexer.hpp"

namespace sprig {

inline constexpr std::size_t max_locals = 32;

/// The names and slots of the function that is being parsed, or of the script.
class Scopes {
 public:
  /// A block, open for as long as this object lives.
  class Scope {
   public:
    explicit Scope(Scopes& scopes);
    Scope(const Scope&) = delete;
    Scope& operator=(const Scope&) = delete;
    ~Scope();

    /// Those of the locals that it has so far.
    [[nodiscard]] SlotRange slots() const { return {first_slot_, scopes_.next_slot_}; }

   private:
    Scopes& scopes_;
    std::size_t first_slot_;
  };

  /// `storage` owns the locals. The script has no `enclosing`.
  Scopes(std::deque<Local>& storage, Scopes* enclosing)
      : storage_(storage), enclosing_(enclosing) {}

  [[nodiscard]] bool at_top_level() const { return block_starts_.empty(); }
  [[nodiscard]] std::size_t frame_size() const { return frame_size_; }
  [[nodiscard]] const std::vector<Capture>& captures() const { return captures_; }

  /// The lowest slot that is not in use.
  [[nodiscard]] std::size_t next_slot() const { return next_slot_; }
  std::size_t reserve_slot();
  void release_slots_from(std::size_t first) { next_slot_ = first; }

  /// Gives `name` a slot until the innermost scope closes. Throws Error.
  const Local* declare(const Token& name);

  /// Null unless `name` is a local of this function.
  [[nodiscard]] Local* find_local(std::string_view name) const;

  /// Captures a local of some enclosing function, and returns the index of its cell. Returns
  /// nothing if there is none of that name.
  std::optional<std::size_t> capture(std::string_view name);

 private:
  struct Binding {
    std::string_view name;
    Local* local;
  };

  std::size_t index_of(Capture wanted);

  std::deque<Local>& storage_;
  Scopes* enclosing_;
  std::vector<Binding> bindings_;          ///< All that are visible, outermost first.
  std::vector<std::size_t> block_starts_;  ///< Indices into `bindings_`.
  std::vector<Capture> captures_;
  std::size_t next_slot_ = closure_slot + 1;
  std::size_t frame_size_ = next_slot_;
};

}  // namespace sprig
