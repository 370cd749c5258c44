// The syntax tree.
#pragma once

#include <algorithm>
#include <array>
#include <memory>
#include <string>
#include <vector>

#include "syntax/source.hpp"

namespace st::ast {

struct Name {
  std::string text;
  Place place;
};

struct Literal {
  enum class Kind { Nil, True, False, Integer, Double, Character, String, Symbol, Array };

  Kind kind = Kind::Nil;
  std::string text = {};
  std::vector<Literal> elements = {};
};

struct Class;

struct Node {
  enum class Kind {
    Literal,
    Variable,    ///< `name`
    Assignment,  ///< `name` := children[0]
    Send,        ///< The selector is `name`; the children are the receiver and the arguments.
    Cascade,  ///< children[0] is the receiver, for which a Cascaded stands in the other children.
    Cascaded,
    Proceed,  ///< A Send to `proceed`. Its last child is the rest of the chain.
    Braces,
    Block,  ///< The children are its statements.
    Return,
    Definition,
    Declaration,  ///< Of a script's `locals`.
  };

  Kind kind = Kind::Literal;
  Place place = {};
  std::string name = {};
  std::vector<Node> children = {};
  Literal literal = {};
  std::vector<Name> parameters = {};
  std::vector<Name> locals = {};
  std::shared_ptr<const Class> definition = {};
  std::size_t height = 0;  ///< The longest way down to a leaf.

  void adopt(Node child) {
    height = std::max(height, child.height + 1);
    children.push_back(std::move(child));
  }
};

enum class Role : std::uint8_t { Base, Before, Around, After };

/// The word that marks a partial method; empty for a base method.
inline std::string_view word_for(Role role) {
  constexpr std::array<std::string_view, 4> words = {"", "before", "around", "after"};
  return words[static_cast<std::size_t>(role)];
}

struct Method {
  Name selector;
  bool is_primitive = false;
  Node body;  ///< A Block. A primitive runs it if it fails.

  Role role = Role::Base;
  Name layer = {};
  std::shared_ptr<const Node> guard = {};  ///< A Block.
  std::string guard_text = {};
};

/// The instance side or the class side.
struct Side {
  std::vector<Name> fields;
  std::vector<Method> methods;
};

struct Class {
  SourcePointer source;
  Name name;
  Name superclass;
  bool is_extension = false;
  Side instance_side;
  Side class_side;
};

}  // namespace st::ast
