// The primitives by which a running program loads, compiles and defines code.
#include "interpreter/interpreter.hpp"
#include "loading/definition.hpp"
#include "loading/loader.hpp"
#include "loading/packages.hpp"
#include "primitives/primitives.hpp"
#include "syntax/lexer.hpp"
#include "syntax/parser.hpp"

namespace st {
namespace {

Ref load_class(Vm& vm, Arguments arguments) {
  const Symbol* name = as_symbol(arguments[1]);
  if (name == nullptr) {
    return failed();
  }
  const Class* cls = find_class(vm, name->name);
  return cls != nullptr ? initialize_classes(vm, cls->object.get(), arguments.depth) : nil();
}

template <Dialect In>
Ref evaluate(Vm& vm, Arguments arguments, const std::string& text) {
  const SourcePointer source = admit_source(vm, "evaluated text", text, In);
  Workspace workspace;
  return run_script(vm, source, workspace, arguments.depth);
}

Ref file_in(Vm& vm, Arguments arguments, const std::string& path) {
  Workspace workspace;
  return load_path(vm, path, Lifetime::Transient, workspace, arguments.depth);
}

Ref compile_into(Vm& vm, Arguments arguments, const std::string& text) {
  Class& side = *vm.as_class(arguments[0]);
  ast::Class extension;
  extension.source = admit_source(vm, "compiled text", text);
  vm.codes.prepare_for(*extension.source, vm.symbols().size());
  const bool is_class_side = side.metaclass == nullptr;
  const ast::Method& method =
      (is_class_side ? extension.class_side : extension.instance_side)
          .methods.emplace_back(parse_method(extension.source, extension.source->whole()));
  extend_class(vm, is_class_side ? *side.sole_instance : side, extension);
  return vm.intern(method.selector.text).object.get();
}

ast::Name checked_name(Ref text) {
  std::string name = is_string(weft::follow(text)) ? to_utf8(weft::follow(text)) : "";
  if (!is_identifier(name)) {
    throw ProgramError("'" + name + "' cannot be the name of a class or a variable");
  }
  return {std::move(name), {}};
}

std::vector<ast::Name> checked_names(Ref array) {
  std::vector<ast::Name> names;
  names.reserve(weft::slot_count(array));
  for (std::size_t i = 0; i < weft::slot_count(array); ++i) {
    names.push_back(checked_name(weft::element(array, i)));
  }
  return names;
}

/// See ClassBuilder.
WEFT_DONT_LOOK_INSIDE Ref define_by_message(Vm& vm, Arguments arguments) {
  enum : std::size_t { name = 1, superclass, elements, fields, class_fields, variables, pools };
  constexpr std::size_t kinds_of_elements = 4;
  Class* parent = vm.as_class(arguments[superclass]);
  if ((parent == nullptr && arguments[superclass] != nil()) ||
      !is_index(arguments[elements], kinds_of_elements) || !is_array(arguments[fields]) ||
      !is_array(arguments[class_fields]) || !is_array(arguments[variables]) ||
      !is_array(arguments[pools])) {
    return failed();
  }
  ast::Class definition;
  definition.source = std::make_shared<const Source>("", "");
  definition.name = checked_name(arguments[name]);
  definition.elements = static_cast<ast::Class::Elements>(to_offset(arguments[elements]));
  definition.instance_side.fields = checked_names(arguments[fields]);
  definition.class_side.fields = checked_names(arguments[class_fields]);
  definition.variables = checked_names(arguments[variables]);
  definition.pools = checked_names(arguments[pools]);
  definition.keeps_methods = true;
  return initialize_classes(vm, define_under(vm, definition, parent).object.get(), arguments.depth);
}

}  // namespace

SourcePointer admit_source(const Vm& vm, const char* name, const std::string& text,
                           Dialect dialect) {
  constexpr std::size_t copies_of_text = 4;
  constexpr std::size_t bytes_per_token = 256;
  constexpr std::size_t longest_unmeasured = 1024;
  require_room_outside(vm.symbol_bytes() + (text.size() * copies_of_text));
  auto source = std::make_shared<Source>(name, text, SourceForm{dialect, Lifetime::Transient});
  if (text.size() > longest_unmeasured) {
    std::size_t bytes = 0;
    for_each_token(*source, [&bytes](const Token& token) {
      bytes += bytes_per_token + (token.text.size() * copies_of_text);  // 1e9999 has a long value.
      require_room_outside(bytes);
    });
  }
  return source;
}

void install_loading_primitives(Vm& vm) {
  install(vm, "System",
          {
              {"load:", load_class},
              {"evaluate:", with_text<evaluate<Dialect::Pharo>>},
              {"evaluateSom:", with_text<evaluate<Dialect::Som>>},
              {"fileIn:", with_text<file_in>},
          });
  install(vm, "Class", {{"compile:", with_text<compile_into>}});
  install(vm, "ClassBuilder",
          {{"define:under:elements:fields:classFields:variables:pools:", define_by_message}});
}

}  // namespace st
