#include "loading/packages.hpp"

#include <algorithm>
#include <filesystem>
#include <map>

#include "interpreter/interpreter.hpp"
#include "loading/loader.hpp"
#include "syntax/parser.hpp"

namespace st {
namespace {

namespace fs = std::filesystem;

/// Sorted, and without hidden files and folders.
std::vector<std::string> scripts_below(const fs::path& folder) try {
  std::vector<std::string> paths;
  for (auto entry = fs::recursive_directory_iterator(folder); entry != end(entry); ++entry) {
    if (entry->path().filename().native().starts_with('.')) {
      entry.disable_recursion_pending();
    } else if (entry->path().extension() == ".st" && !entry->is_directory()) {
      paths.push_back(entry->path());
    }
  }
  std::ranges::sort(paths);
  return paths;
} catch (const fs::filesystem_error& error) {
  throw ProgramError("cannot read " + error.path1().string() + ": " + error.code().message());
}

/// The definitions of some Tonel files, in an order in which they can be made.
class LoadOrder {
 public:
  explicit LoadOrder(const std::vector<ast::Class>& definitions) {
    for (const ast::Class& definition : definitions) {
      unplaced_.emplace(definition.name.text, &definition);
    }
    for (const ast::Class& definition : definitions) {
      place(definition.name.text);
    }
  }

  [[nodiscard]] const std::vector<const ast::Class*>& all() const { return order_; }

 private:
  /// Places the class or trait of this name after all that it needs, and then its extensions.
  void place(const std::string& name) {
    std::vector<const ast::Class*> parts;
    while (const auto part = unplaced_.extract(name)) {
      const bool is_extension = part.mapped()->kind == ast::Class::Kind::Extension;
      parts.insert(is_extension ? parts.end() : parts.begin(), part.mapped());
    }
    for (const ast::Class* part : parts) {
      place(part->superclass.text);
      for (const ast::Name& pool : part->pools) {
        place(pool.text);
      }
      for (const ast::Side* side : {&part->instance_side, &part->class_side}) {
        for (const ast::TraitUse& use : side->traits) {
          place(use.name.text);
        }
      }
      order_.push_back(part);
    }
  }

  std::multimap<std::string, const ast::Class*> unplaced_;
  std::vector<const ast::Class*> order_;
};

Ref warn(Vm& vm, const char* warning, const ProgramError& error, Depth depth) {
  const std::string_view text = error.what();
  return signal(vm, depth, warning, text.substr(0, text.find('\n')));
}

Ref load_packages(Vm& vm, const std::vector<ast::Class>& definitions, Depth depth) {
  const LoadOrder order(definitions);
  for (const ast::Class* definition : order.all()) {
    try {
      apply_definition(vm, *definition);
    } catch (const ProgramError& error) {
      const bool is_extension = definition->kind == ast::Class::Kind::Extension;
      if (warn(vm, is_extension ? "ExtensionSkipped" : "ClassSkipped", error, depth) ==
          unwinding()) {
        return unwinding();
      }
    }
  }
  for (const Class* cls : std::exchange(vm.classes_to_initialize, {})) {
    const Ref warning = kernel_class(vm, "ClassSkipped").object.get();
    if (send(vm, "unlessInitialized:", depth, warning, cls->object.get()) == unwinding()) {
      return unwinding();
    }
  }
  return nil();
}

void add_to_class_path(Vm& vm, const std::string& folder) {
  if (std::ranges::count(vm.class_path, folder) == 0) {
    vm.class_path.push_back(folder);
  }
}

Ref load_folder(Vm& vm, const std::string& folder, Lifetime lifetime, Depth depth) {
  std::vector<ast::Class> definitions;
  std::vector<SourcePointer> scripts;
  const std::vector<std::string> paths = scripts_below(folder);
  if (paths.empty()) {
    throw ProgramError("there is no .st file in " + folder);
  }
  for (const std::string& path : paths) {
    const SourcePointer source = read_source(path, lifetime);
    vm.codes.prepare_for(*source, vm.symbols().size());
    if (!is_tonel_file(path)) {
      scripts.push_back(source);
      continue;
    }
    try {
      definitions.push_back(parse_class(source));
    } catch (const ProgramError& error) {
      if (std::string_view(error.exception_class()) != absent_feature) {
        throw;
      }
      if (warn(vm, "ClassSkipped", error, depth) == unwinding()) {
        return unwinding();
      }
    }
  }
  add_to_class_path(vm, folder);
  if (load_packages(vm, definitions, depth) == unwinding()) {
    return unwinding();
  }
  for (const SourcePointer& script : scripts) {
    if (Workspace own; run_script(vm, script, own, depth) == unwinding()) {
      return unwinding();
    }
  }
  return nil();
}

}  // namespace

WEFT_DONT_LOOK_INSIDE Ref load_path(Vm& vm, const std::string& path, Lifetime lifetime,
                                    Workspace& workspace, Depth depth) {
  if (std::error_code ignored; fs::is_directory(path, ignored)) {
    return load_folder(vm, path, lifetime, depth);
  }
  const SourcePointer source = read_source(path, lifetime);
  const fs::path folder = fs::path(path).parent_path();
  add_to_class_path(vm, folder.empty() ? "." : folder);
  return run_script(vm, source, workspace, depth);
}

}  // namespace st
