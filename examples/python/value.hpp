// A value is a weft::Ref. None, Booleans, numbers, strings, lists and dictionaries are Weft's, and
// this file adds the other kinds. Null is no value: it marks a variable that is not bound.
#pragma once

#include <cstddef>
#include <string>
#include <utility>
#include <vector>
#include <weft/instance.hpp>
#include <weft/list.hpp>
#include <weft/native.hpp>
#include <weft/singletons.hpp>

namespace python {

using weft::Name;
using weft::Ref;

enum Kind : weft::ClassIndex {
  FunctionKind = weft::first_language_class,  ///< [Code]
  BuiltinKind,                                ///< [Builtin]
  BoundMethodKind,                            ///< [receiver, function or builtin]
  ClassKind,                                  ///< Owns a Class, and keeps its base in slot 1.
  InstanceKind,                               ///< See <weft/instance.hpp>.
  RangeKind,                                  ///< [start, stop, step]
  GeneratorKind,                              ///< [Code, pc, the slots of its frame...]
  TracebackKind,                              ///< [Code, line, the callee's entry or null]
};

inline bool is_a(Kind kind, Ref value) { return weft::class_index(value) == kind; }

/// What the first slot of a function, a builtin, a generator or a traceback points to.
template <class T>
const T* target_of(Ref object) {
  return weft::unbox_address<const T>(weft::immutable_slot(object, 0));
}

/// The attributes of a class are the methods of its tree.
class Class : public weft::ShapeTree {
 public:
  Class(std::string name, Class* base) : ShapeTree(0, base), name_(std::move(name)) {
    std::vector<const Class*> lineage;
    if (base != nullptr) {
      lineage.assign(base->lineage_.begin(), base->lineage_.end());
    }
    lineage.push_back(this);
    lineage_ = std::move(lineage);
  }

  [[nodiscard]] const std::string& name() const { return name_; }
  [[nodiscard]] std::size_t depth() const { return lineage_.size(); }
  [[nodiscard]] bool extends(const Class& other) const {
    return other.depth() <= depth() && lineage_[other.depth() - 1] == &other;
  }

 private:
  std::string name_;
  weft::ImmutableArray<const Class*> lineage_;  // From the root down to this class.
};

// In a trace, both of these return a constant.
inline Class& class_in(Ref cls) { return *weft::promote(&weft::native_data<Class>(cls)); }
inline Class& class_of(Ref instance) { return static_cast<Class&>(weft::shape_tree(instance)); }

inline bool is_instance(Ref value, const Class& cls) {
  return is_a(InstanceKind, value) && class_of(value).extends(cls);
}

// ---- Errors ------------------------------------------------------------------------------------

/// A guest exception in flight. Nothing collects until it is caught.
struct Raised {
  Ref exception;
  Ref traceback;
};

/// An error that the VM has found. The interpreter makes it an instance of the built-in class.
struct Fault {
  const char* class_name;
  std::string message;
};

[[noreturn]] inline void fail(const char* class_name, const char* message) {
  throw Fault{class_name, message};
}

/// Puts the name of the value's type, or else its repr(), in place of the % in `message`.
[[noreturn]] void fail_on_type(const char* class_name, const char* message, Ref value);
[[noreturn]] void fail_on_value(const char* class_name, const char* message, Ref value);
[[noreturn]] void fail_on_name(const char* class_name, const char* message, Name name);

}  // namespace python
