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
  enum class Kind {
    Nil,
    True,
    False,
    Integer,
    Double,
    Scaled,  ///< The text is the numerator, the denominator and the scale, with blanks between.
    Character,
    String,
    Symbol,
    Bytes,
    Array,
  };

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
  std::size_t end = 0;     ///< Of a Block: the offset after its bracket.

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
  SourcePointer source;  ///< Not that of its class, if it comes from a trait.
  Excerpt excerpt;
  Name selector;
  bool is_primitive = false;
  Node body;  ///< A Block. A primitive runs it if it fails.

  Role role = Role::Base;
  Name layer = {};
  std::shared_ptr<const Node> guard = {};  ///< A Block.
  std::string guard_text = {};
};

/// One term of a trait composition, such as `TSorting - {#sort} @ {#order->#sort}`.
struct TraitUse {
  Name name;
  std::vector<std::string> excluded = {};
  std::vector<std::pair<std::string, std::string>> aliases = {};  ///< The new selector is first.
};

/// The instance side or the class side.
struct Side {
  std::vector<Name> fields;
  std::vector<Method> methods;
  std::vector<TraitUse> traits;
};

struct Class {
  enum class Kind { Class, Extension, Trait };
  /// What its instances have after their named fields.
  enum class Elements { Inherited, Objects, WeakObjects, Bytes };

  SourcePointer source;
  Kind kind = Kind::Class;
  Name name;
  Name superclass;
  Elements elements = Elements::Inherited;
  Side instance_side;
  Side class_side;
  std::vector<Name> variables;  ///< Shared by the class, its subclasses and all their instances.
  std::vector<Name> pools;      ///< Other classes, whose variables it sees too.
  /// Whether the class is sent `initialize`, if this defines that on its class side.
  bool initializes = false;
  /// Whether a class of this name keeps the methods that it has.
  bool keeps_methods = false;
};

}  // namespace st::ast
