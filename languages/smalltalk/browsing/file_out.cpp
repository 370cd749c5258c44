#include "browsing/file_out.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <boost/algorithm/string/replace.hpp>

#include "browsing/file_out_method.hpp"
#include "objects/vm.hpp"
#include "syntax/lexer.hpp"

namespace st {
namespace {

using Methods = std::vector<WrittenMethod>;
using Form = WrittenMethod::Form;

Fields declared_fields(const Class& side) {
  const std::size_t inherited = side.superclass != nullptr ? side.superclass->fields.size() : 0;
  return {side.fields.begin() + inherited, side.fields.end()};
}

Fields declared_variables(const Class& cls) {
  Fields names;
  for (const auto& [name, cell] : cls.variables) {
    names.push_back(name);
  }
  return names;
}

std::string superclass_name(const Class& cls) {
  return cls.superclass != nullptr ? cls.superclass->name : "nil";
}

/// Only SOM lets a field have the name of an inherited one.
bool hides_a_field(const Class& side) {
  return std::set(side.fields.begin(), side.fields.end()).size() != side.fields.size();
}

/// Tonel's word for the elements that `cls` adds to its superclass; empty if it adds none.
std::string_view tonel_type(const Class& cls) {
  if (cls.layout == (cls.superclass != nullptr ? cls.superclass->layout.get() : Layout::Nothing)) {
    return "";
  }
  return cls.layout == Layout::Elements ? "variable"
         : cls.layout == Layout::Bytes  ? "bytes"
                                        : "weak";
}

/// Whether `Name = Superclass ( ... )` can say all about the shape of `cls`. In Pharo's dialect it
/// tells class variables from class-side fields by their capitals, and SOM's has no such variables.
bool fits_class_syntax(const Class& cls, Form form) {
  const bool has_fitting_names =
      form == Form::Som ? cls.variables.empty()
                        : std::ranges::all_of(declared_variables(cls), is_capitalized) &&
                              std::ranges::none_of(declared_fields(*cls.metaclass), is_capitalized);
  return has_fitting_names && is_capitalized(cls.name) && cls.pools.empty() &&
         tonel_type(cls).empty();
}

std::string tonel_heading(const Class& cls) {
  std::string text = fmt::format("Class {{\n  #name : '{}',\n  #superclass : '{}'", cls.name,
                                 superclass_name(cls));
  if (!tonel_type(cls).empty()) {
    text += fmt::format(",\n  #type : '{}'", tonel_type(cls));
  }
  const auto add_list = [&text](std::string_view key, const Fields& names) {
    if (!names.empty()) {
      text += fmt::format(",\n  #{} : [ '{}' ]", key, fmt::join(names, "', '"));
    }
  };
  Fields pools;
  for (const Class* pool : cls.pools) {
    pools.push_back(pool->name);
  }
  add_list("instVars", declared_fields(cls));
  add_list("classInstVars", declared_fields(*cls.metaclass));
  add_list("classVars", declared_variables(cls));
  add_list("pools", pools);
  return text + "\n}";
}

/// Removes the methods of this form from `methods`, and returns them.
Methods take_form(Methods& methods, Form form) {
  Methods taken;
  std::ranges::copy_if(methods, std::back_inserter(taken),
                       [form](const WrittenMethod& method) { return method.form == form; });
  std::erase_if(methods, [form](const WrittenMethod& method) { return method.form == form; });
  return taken;
}

std::string class_body(const Methods& methods, const Fields& fields, const Fields& class_fields) {
  const auto side = [&](bool is_class_side, const Fields& names) {
    std::string text = names.empty() ? "" : fmt::format("  | {} |\n", fmt::join(names, " "));
    for (const WrittenMethod& method : methods) {
      text += method.is_class_side == is_class_side ? "  " + method.text + '\n' : "";
    }
    return text;
  };
  const std::string class_side = side(true, class_fields);
  return "(\n" + side(false, fields) + (class_side.empty() ? "" : "  ----\n" + class_side) + ')';
}

/// The script has four parts, each of which needs only those before it: the extensions of the
/// kernel, whose names a program's classes may take over; those classes; the partial methods, which
/// name layers; and the class-side `initialize` methods, which run as soon as they are defined.
class FileOutWriter {
 public:
  explicit FileOutWriter(Vm& vm) : vm_(vm) {}

  FileOut write() && {
    for (const Class& cls : vm_.classes()) {
      if (cls.space == Space::Kernel && cls.metaclass != nullptr) {
        write_removals(cls);
        write_methods(cls, sort_methods(cls));
      }
    }
    for (const std::string& name : vm_.bound_globals(Space::User)) {
      if (const Class* cls = vm_.class_in(vm_.global(name, Space::User))) {
        named_.insert(cls);
      }
    }
    for (const Class& cls : vm_.classes()) {
      if (named_.contains(&cls)) {
        write_class(cls);
      }
    }
    while (!layers_.empty()) {  // One that has lost its name is still needed.
      const Class* layer = layers_.back();
      layers_.pop_back();
      write_class(*layer);
    }
    for (const Postponed* part : {&partials_, &initializers_}) {
      for (const auto& [cls, methods] : *part) {
        write_methods(*cls, methods);
      }
    }
    return std::move(result_);
  }

 private:
  using Postponed = std::vector<std::pair<const Class*, Methods>>;

  void write_paragraph(const std::string& text, Form form = Form::Statement) {
    result_.text += result_.text.empty() ? "" : "\n";
    result_.text += form == Form::Som
                        ? "system evaluateSom: '" + boost::replace_all_copy(text, "'", "''") + "'."
                        : text;
    result_.text += '\n';
  }

  /// Returns the methods that go with the class, and keeps the others for later parts.
  Methods sort_methods(const Class& cls) {
    Methods ordinary;
    Methods partials;
    Methods initializers;
    for (const Class* side : {&cls, static_cast<const Class*>(cls.metaclass)}) {
      for (const Code* method : side->methods.bases()) {
        if (method->space == Space::User) {
          (is_class_initializer(*method) ? initializers : ordinary).push_back(written(*method));
        }
      }
      for (const Partial* partial : side->methods.partials()) {
        partials.push_back(written(*partial->code));
        layers_.push_back(partial->code->layer);
      }
    }
    partials_.emplace_back(&cls, std::move(partials));
    initializers_.emplace_back(&cls, std::move(initializers));
    return ordinary;
  }

  WrittenMethod written(const Code& method) {
    WrittenMethod result = write_method(method);
    if (result.form == Form::Comment) {
      result_.broken_methods.push_back(method.name());
    } else {
      ++result_.methods;
    }
    return result;
  }

  /// Writes the classes that it needs first.
  void write_class(const Class& cls) {
    if (cls.space == Space::Kernel || cls.metaclass == nullptr || !done_.insert(&cls).second) {
      return;
    }
    if (cls.superclass != nullptr) {
      write_class(*cls.superclass);
    }
    for (const Class* pool : cls.pools) {
      write_class(*pool);
    }
    ++result_.classes;
    Methods methods = sort_methods(cls);
    const bool is_som = hides_a_field(cls) || hides_a_field(*cls.metaclass) ||
                        std::ranges::count(methods, Form::Som, &WrittenMethod::form) != 0;
    const Form form = is_som && fits_class_syntax(cls, Form::Som) ? Form::Som : Form::Body;
    if (fits_class_syntax(cls, form)) {
      Fields class_names = declared_fields(*cls.metaclass);
      std::ranges::copy(declared_variables(cls), std::back_inserter(class_names));
      write_paragraph(
          fmt::format("{} = {} {}", cls.name, superclass_name(cls),
                      class_body(take_form(methods, form), declared_fields(cls), class_names)),
          form);
    } else {
      write_paragraph(tonel_heading(cls));
    }
    write_methods(cls, methods);
  }

  /// Keeps their order, which decides that of the partial methods of one layer.
  void write_methods(const Class& cls, const Methods& methods) {
    for (auto first = methods.begin(); first != methods.end();) {
      const Form form = first->form;
      if (form != Form::Body && form != Form::Som) {
        write_paragraph((first++)->text);
        continue;
      }
      const auto last = std::find_if(
          first, methods.end(), [form](const WrittenMethod& each) { return each.form != form; });
      write_paragraph(cls.name + " extend " + class_body({first, last}, {}, {}), form);
      first = last;
    }
  }

  void write_removals(const Class& cls) {
    const KernelClass& entry = *kernel_class_named(cls.name);
    write_removals(cls, entry.instance_side);
    write_removals(*cls.metaclass, entry.class_side);
  }

  void write_removals(const Class& side, const KernelSide& entry) {
    if (!side.kernel_methods.empty()) {
      return;  // A removal compiles all the others first.
    }
    for (const KernelMethod& method : entry.methods) {
      const Symbol& selector = vm_.intern(std::string(method.selector));
      if (!method.is_clash && side.methods.base_for(selector) == nullptr) {
        write_paragraph(fmt::format("{} removeSelector: #{}.", side.name, selector.name));
      }
    }
  }

  Vm& vm_;
  FileOut result_;
  std::set<const Class*> named_;  ///< The classes that some global holds.
  std::set<const Class*> done_;
  std::vector<const Class*> layers_;  ///< Those that the partial methods name.
  Postponed partials_;
  Postponed initializers_;
};

}  // namespace

FileOut write_file_out(Vm& vm) { return FileOutWriter(vm).write(); }

}  // namespace st
