// The state of one Smalltalk: its tables, and the facts that compiled code relies on.
#pragma once

#include <chrono>
#include <deque>
#include <functional>
#include <map>
#include <memory_resource>
#include <optional>
#include <random>
#include <set>
#include <string>
#include <string_view>
#include <unordered_map>
#include <unordered_set>
#include <vector>
#include <weft/backtrace.hpp>

#include "files/open_files.hpp"
#include "layers/partial.hpp"
#include "objects/class.hpp"
#include "objects/code_space.hpp"
#include "objects/processes.hpp"
#include "objects/stop.hpp"

namespace st {

class Suspension;

struct LiveContext {
  weft::Root object;
  weft::Caller caller;
};

/// Needs a weft::Heap that outlives it.
class Vm {
 public:
  Vm(const weft::Runtime& jit_runtime, const weft::Heap& heap)
      : processes(heap), jit(jit_runtime) {}

  Symbol& intern(std::string name);
  /// Folds in a trace, by the address of the text.
  Symbol& selector_named(const char* literal);
  Global& global(Symbol& name, Space space);
  Global& global(const std::string& name, Space space) { return global(intern(name), space); }
  [[nodiscard]] std::set<std::string> bound_globals(Space space) const;
  [[nodiscard]] const std::deque<Symbol>& symbols() const { return symbols_; }
  /// With the metaclasses, oldest first. One whose definition has failed has no object.
  [[nodiscard]] const std::deque<Class>& classes() const { return classes_; }
  /// Null if there is none.
  [[nodiscard]] Symbol* find_symbol(std::string_view name) const;
  /// What all symbols take outside of the heap.
  [[nodiscard]] std::size_t symbol_bytes() const { return symbol_bytes_; }

  /// It lives as long as the Vm.
  Class& new_class() { return classes_.emplace_back(); }
  void set_class(ClassIndex index, Class& cls) { class_table_[index] = &cls; }

  /// Null for a forwarder.
  [[nodiscard]] Class* class_at(ClassIndex index) const;
  [[nodiscard]] Class& class_of(Ref value) const {
    return *class_at(weft::promote(class_index_of(value)));
  }

  /// The class that a guest's class or metaclass object stands for; null for any other value.
  [[nodiscard]] Class* as_class(Ref value) const;
  /// Likewise of a global, which may be unbound.
  [[nodiscard]] Class* class_in(const Global& global) const {
    return global.value.get().is_null() ? nullptr : as_class(global.value.get());
  }

  /// The one place where a class and a selector turn into a method; null if there is none.
  [[nodiscard]] const Code* lookup(ClassIndex index, Symbol& selector) {
    return lookup_at(index, selector, weft::promote(selector.version.get()));
  }

  /// One step of a lookup, which knows nothing of layers.
  const Code* own_method(Class& cls, const Symbol& selector);

  /// Whether the class of this index is `ancestor`, or inherits from it.
  [[nodiscard]] bool inherits(ClassIndex index, const Class& ancestor) const {
    return inherits_at(index, ancestor, weft::promote(shape_version.get()));
  }

  /// Whether the instances of this index are yet to get their class's fields. It is no forwarder's.
  [[nodiscard]] bool is_retired(ClassIndex index) const {
    return is_retired_at(index, weft::promote(shape_version.get()));
  }

  /// Call before any become, and before fields or superclasses change.
  void note_reshaping();

  /// Until then there is no forwarder, and each method's self has the fields that it expects.
  weft::QuasiImmutable<bool> has_reshaped;
  weft::QuasiImmutable<std::uint64_t> shape_version;
  std::unordered_map<ClassIndex, RetiredIndex> retired_indices;
  FieldIdentity last_field_identity = 0;

  /// Whether a program has redefined what the interpreter does without a send.
  weft::QuasiImmutable<bool> has_custom_arithmetic;
  weft::QuasiImmutable<bool> has_custom_nil_tests;

  CodeSpace codes;
  Layers layers;
  OpenFiles files;
  Processes processes;

  bool has_ephemerons = false;
  bool is_mourning = false;
  /// Lets one activation start in an exhausted heap, so that the REPL can run `data := nil`.
  bool excuses_exhaustion = false;

  /// The Contexts of activations that have not ended, by the identities of their frames.
  std::unordered_map<const void*, LiveContext> live_contexts;
  /// If any, it is given the guest instead of a stop, and returns whether that is to go on.
  std::function<bool(Suspension&)> debugger;

  std::optional<Stop> stop;
  /// Tells the `^` that is unwinding now from one that an ensure: block has abandoned.
  std::int64_t unwind_epoch = 0;
  std::int64_t last_unwind_epoch = 0;

  const weft::Runtime& jit;
  std::vector<std::string> class_path;
  std::vector<std::string> arguments;
  std::vector<std::string> classes_being_loaded;
  std::vector<Class*> classes_to_initialize;
  /// If any, it is told of each class that a program defines, or defines again.
  std::function<void(const Class&)> on_definition;
  std::map<std::string, ast::Class> traits;
  std::vector<SourcePointer> kernel_sources{kernel_files().size()};  ///< Null until one is needed.
  std::size_t user_classes = 0;
  std::size_t definitions = 0;                            ///< See Class::definition_number.
  std::unordered_map<std::string, Primitive> primitives;  ///< By names such as "Array class>>new:".
  std::unordered_set<Primitive> repeatable_primitives;    ///< See Code::is_repeatable.
  std::vector<const Code*> inlined_block_codes;           ///< By arity.
  std::chrono::steady_clock::time_point start_time = std::chrono::steady_clock::now();
  std::uintptr_t native_stack_start = 0;
  std::minstd_rand random;

 private:
  const Code* lookup_at(ClassIndex index, Symbol& selector, std::uint64_t version);
  [[nodiscard]] bool inherits_at(ClassIndex index, const Class& ancestor,
                                 std::uint64_t version) const;

  [[nodiscard]] bool is_retired_at(ClassIndex index, std::uint64_t version) const;

  std::deque<Symbol> symbols_;
  std::deque<Symbol> clashes_;  ///< SOM's meanings of some of those.
  std::size_t symbol_bytes_ = 0;
  /// The index is packed apart from the symbols, so that a search of many stays in the cache.
  std::pmr::monotonic_buffer_resource index_memory_;
  std::pmr::unordered_map<std::string_view, Symbol*> by_name_{&index_memory_};
  std::map<std::pair<const Symbol*, Space>, Global> globals_;
  std::deque<Class> classes_;
  std::unordered_map<ClassIndex, Class*> class_table_;
};

}  // namespace st
