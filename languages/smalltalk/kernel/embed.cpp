// weft-st-embed OUTPUT FILE... writes the tables that kernel.hpp declares. It also compiles each
// method, since a running Smalltalk would meet a fault in one only when it is first sent.
#include <fmt/format.h>
#include <fmt/os.h>

#include <cstdio>
#include <cstdlib>
#include <map>
#include <set>

#include "compiler/compiler.hpp"
#include "syntax/parser.hpp"

namespace {

using st::ast::Class;
using Side = st::ast::Side Class::*;

bool is_clash(const st::ast::Method& method) {
  return method.source->name() == "kernel/clashes.som";
}

class Kernel {
 public:
  void read(const std::string& path) {
    const auto source = std::make_shared<const st::Source>(
        "kernel/" + path, st::read_source(path)->text(), st::SourceForm{st::dialect_of_file(path)});
    files_.push_back(source);
    for (const st::ast::Node& node : st::parse_script(source).children) {
      if (!node.definition) {
        source->fail(node.place, "the kernel holds only definitions");
      }
      const Class& definition = *node.definition;
      if (!definition.variables.empty()) {
        source->fail(definition.variables[0].place, "the kernel has no class variables");
      }
      if (definition.kind == Class::Kind::Extension) {
        extensions_.push_back(definition);
      } else if (!classes_.emplace(definition.name.text, definition).second) {
        source->fail(definition.name.place, "this class is defined twice");
      }
    }
  }

  void merge_extensions() {
    for (const Class& extension : extensions_) {
      Class& cls = named(*extension.source, extension.name);
      for (const Side side : {&Class::instance_side, &Class::class_side}) {
        std::ranges::copy((extension.*side).methods, std::back_inserter((cls.*side).methods));
      }
    }
  }

  void write(fmt::ostream& out) {
    out.print("#include \"kernel/kernel.hpp\"\n\nnamespace {{\nusing std::operator\"\"sv;\n");
    std::string rows;
    for (const auto& [name, cls] : classes_) {
      const std::string instance_side = write_side(out, cls, &Class::instance_side);
      rows += fmt::format("  {{\"{}\", \"{}\", {}, {}}},\n", name, cls.superclass.text,
                          instance_side, write_side(out, cls, &Class::class_side));
    }
    out.print("constexpr st::KernelClass classes[] = {{\n{}}};\n", rows);
    out.print("constexpr std::string_view clashes[] = {{\n");
    for (const std::string& selector : clashes_) {
      out.print("  R\"({})\",\n", selector);
    }
    out.print("}};\nconstexpr st::KernelFile files[] = {{\n");
    for (const st::SourcePointer& file : files_) {
      out.print("  {{\"{}\", R\"smalltalk({})smalltalk\"sv}},\n", file->name(), file->text());
    }
    out.print(R"(}};
}}  // namespace

std::span<const st::KernelFile> st::kernel_files() {{ return files; }}
std::span<const st::KernelClass> st::kernel_classes() {{ return classes; }}
std::span<const std::string_view> st::clashing_selectors() {{ return clashes; }}
)");
  }

 private:
  Class& named(const st::Source& source, const st::ast::Name& name) {
    const auto found = classes_.find(name.text);
    if (found == classes_.end()) {
      source.fail(name.place, "the kernel has no class named " + name.text);
    }
    return found->second;
  }

  /// Inherited ones first.
  std::vector<std::string> fields_of(const Class& cls, Side side) {
    std::vector<std::string> fields;
    if (cls.superclass.text != "nil") {
      fields = fields_of(named(*cls.source, cls.superclass), side);
    }
    for (const st::ast::Name& field : (cls.*side).fields) {
      if (std::ranges::count(fields, field.text) != 0) {
        cls.source->fail(field.place, "this class has that field already");
      }
      fields.push_back(field.text);
    }
    return fields;
  }

  /// Returns the initializer of its KernelSide.
  std::string write_side(fmt::ostream& out, const Class& cls, Side side) {
    const std::vector<std::string> fields = fields_of(cls, side);
    std::string field_rows;
    for (const st::ast::Name& field : (cls.*side).fields) {
      field_rows += fmt::format("  \"{}\",\n", field.text);
    }
    std::string method_rows;
    std::set<std::pair<std::string, bool>> seen;
    for (const st::ast::Method& method : (cls.*side).methods) {
      st::compile_method(method, fields, {});
      if (!seen.emplace(method.selector.text, is_clash(method)).second) {
        method.source->fail(method.selector.place, cls.name.text + " has this method already");
      }
      if (is_clash(method)) {
        clashes_.insert(method.selector.text);
      }
      const st::Excerpt& excerpt = method.excerpt;
      method_rows +=
          fmt::format("  {{R\"({})\", {}, {}, {{{{{}, {}}}, {}}}}},\n", method.selector.text,
                      is_clash(method), std::ranges::find(files_, method.source) - files_.begin(),
                      excerpt.start.offset, excerpt.start.line, excerpt.end);
    }
    const std::string field_table = write_table(out, "std::string_view", field_rows);
    return fmt::format("{{{}, {}}}", field_table,
                       write_table(out, "st::KernelMethod", method_rows));
  }

  /// Returns the initializer of a span of it. C++ has no empty arrays.
  std::string write_table(fmt::ostream& out, std::string_view type, const std::string& rows) {
    if (rows.empty()) {
      return "{}";
    }
    out.print("constexpr {} table{}[] = {{\n{}}};\n", type, ++tables_, rows);
    return fmt::format("table{}", tables_);
  }

  std::vector<st::SourcePointer> files_;
  std::map<std::string, Class> classes_;
  std::vector<Class> extensions_;
  std::set<std::string> clashes_;
  int tables_ = 0;
};

}  // namespace

int main(int argc, char** argv) try {
  Kernel kernel;
  for (int i = 2; i < argc; ++i) {
    kernel.read(argv[i]);
  }
  kernel.merge_extensions();
  fmt::ostream out = fmt::output_file(argv[1]);
  kernel.write(out);
  out.close();
  return EXIT_SUCCESS;
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return EXIT_FAILURE;
}
