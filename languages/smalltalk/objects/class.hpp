// Classes, selectors and globals. The guest's object for a class holds just its class-side fields.
#pragma once

#include <map>
#include <span>
#include <string>
#include <unordered_map>
#include <unordered_set>
#include <vector>

#include "kernel/kernel.hpp"
#include "objects/code.hpp"
#include "objects/method_table.hpp"
#include "objects/recent.hpp"

namespace st {

struct LayerScope;

/// A selector whose meanings clash has two of these, of one name and with one object. A send in
/// SOM's dialect is linked to the second, so the dialects cost nothing at run time.
struct Symbol {
  std::string name;
  weft::Immutable<std::size_t> arity;
  weft::QuasiImmutableRoot object;
  weft::Immutable<Symbol*> in_pharo = this;  ///< The one by which programs define methods.
  weft::Immutable<Symbol*> in_som = this;

  /// Changes whenever a lookup of this selector might. It is kept by selector, so that a new method
  /// costs only the compiled code that sends it.
  weft::QuasiImmutable<std::uint64_t> version;
  std::unordered_map<ClassIndex, const Code*> lookups;
  Recent<Code> recent_lookups = {};  ///< For the sends that meet many classes.

  /// Stands for every field of this name, since a value keeps its name when its class is redefined.
  weft::Field field = {};

  [[nodiscard]] Symbol& as_sent_in(Dialect dialect) const {
    return dialect == Dialect::Som ? *in_som : *in_pharo;
  }
  /// Whether this is the second of two.
  [[nodiscard]] bool is_clash() const { return in_pharo.get() != this; }

  void forget_lookups();
};

struct Global {
  Symbol* name = nullptr;
  Space space = Space::User;
  weft::QuasiImmutableRoot value;  ///< Null while unbound.
};

/// What an instance has after its named fields.
enum class Layout {
  Nothing,
  Elements,
  WeakElements,
  Bytes,      ///< It has no named fields then.
  Ephemeron,  ///< The slot in which the heap records the firing.
  Opaque,     ///< Only the VM makes instances.
};

using Fields = std::vector<std::string>;

/// For each new field, the index of the old one whose value it takes.
using FieldSources = std::vector<std::optional<std::size_t>>;

/// Stays with a field through redefinitions. One that is removed and added again gets a new one.
using FieldIdentity = std::uint64_t;

/// What the instances of an earlier index of a class hold; see loading/migration.hpp.
struct RetiredIndex {
  std::vector<FieldIdentity> fields;
  FieldSources sources = {};  ///< For the class's fields as they were at this Vm::shape_version:
  std::optional<std::uint64_t> sources_version = {};
};

/// The variables of a class or a script, by name. Each is an object with one slot.
using Cells = std::map<std::string, weft::Root>;

struct Class {
  std::string name;
  weft::Immutable<ClassIndex> index;  ///< That of new instances. It changes with the fields.
  weft::Immutable<Layout> layout;
  weft::Immutable<Class*> sole_instance;  ///< Of a metaclass.
  Class* metaclass = nullptr;             ///< Of any other class.
  Class* superclass = nullptr;
  std::vector<Class*> subclasses;
  Space space = Space::User;
  bool is_in_use = false;  ///< Whether a lookup has passed through it.
  /// Counts up over all that a program defines, or defines again. Zero in the kernel.
  std::size_t definition_number = 0;

  Fields fields;  ///< Inherited ones first.
  weft::QuasiImmutable<std::size_t> field_count;
  std::vector<FieldIdentity> field_identities;  ///< Empty until the fields first change.
  std::vector<ClassIndex> spare_indices;
  std::vector<weft::Root> index_holders;  ///< They keep the indices after the first registered.
  bool has_been_pinned = false;           ///< Some instance has, and so may be unable to migrate.

  std::unordered_set<Symbol*> looked_up;  ///< The selectors that may have cached a lookup here.
  MethodTable methods;
  std::span<const KernelMethod> kernel_methods;  ///< Each enters `methods` when it is looked for.
  Cells variables;                               ///< Its own class variables.
  std::vector<const Class*> pools;
  /// This class or its nearest ancestor with variables or pools, or null. It is kept so that the
  /// cost of a definition does not grow with the depth of the hierarchy.
  const Class* nearest_with_variables = nullptr;

  weft::QuasiImmutableRoot object;
  weft::Root method_array;  ///< The answer to `methods`; null until it is asked for.

  // Of a layer: the scope that each scope leads to, when it is switched on or off.
  mutable Recent<LayerScope> after_activating;
  mutable Recent<LayerScope> after_deactivating;

  /// The class itself, or the one that a metaclass describes.
  [[nodiscard]] const Class& instance_side() const {
    return sole_instance.get() != nullptr ? *sole_instance : *this;
  }
  [[nodiscard]] bool has_elements() const {
    return layout == Layout::Elements || layout == Layout::WeakElements || layout == Layout::Bytes;
  }
  [[nodiscard]] bool inherits_from(const Class& ancestor) const;  ///< Or is it.

  /// Replaces any method of the same selector.
  void add_method(const Code& method);
  void add_partial(Partial& partial);
  /// Its partial methods and SOM's meaning of it go too.
  void remove_method(Symbol& selector);
  void set_superclass(Class* parent);
  void set_variables(Cells own, std::vector<const Class*> shared);
  /// Those that have started at this class.
  void forget_lookups();
  void forget_lookups_with_heirs();
  void set_fields(Fields names);

  /// An instance with this many fields and elements, all nil.
  [[nodiscard]] Ref instantiate(std::size_t named, std::size_t indexed) const;
};

/// `cls` may be null, as the superclass of a root is.
inline const Class* nearest_with_variables(const Class* cls) {
  return cls != nullptr ? cls->nearest_with_variables : nullptr;
}

}  // namespace st
