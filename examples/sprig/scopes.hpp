// Resolves names to slots while parsing, so that no name is looked up at run time.
#pragma once

#include <cstddef>
#include <optional>
#include <string_view>
#include <vector>

#include "lexer.hpp"

namespace sprig {

class Scopes {
 public:
  /// A block or a function's body, open for as long as this object lives.
  class Scope {
   public:
    enum class Kind : bool { Block, Function };

    Scope(Scopes& scopes, Kind kind);
    Scope(const Scope&) = delete;
    Scope& operator=(const Scope&) = delete;
    ~Scope();

   private:
    Scopes& scopes_;
  };

  [[nodiscard]] bool at_top_level() const { return open_.empty(); }

  /// Gives `name` a slot until the innermost scope closes. Throws Error.
  std::size_t declare(const Token& name);

  /// The slot of a local, or nothing for a global. Throws Error.
  [[nodiscard]] std::optional<std::size_t> find(const Token& name) const;

 private:
  /// Indices into `locals_`.
  struct Starts {
    std::size_t block = 0;
    std::size_t function = 0;
  };

  std::vector<std::string_view> locals_;  ///< All that are visible, outermost first.
  std::vector<Starts> open_;
};

}  // namespace sprig
