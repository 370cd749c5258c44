// Smalltalk's parser and its bytecode compiler, with the input as a class or Tonel file, a method
// and a script or file-out, in each dialect. Only kept/smalltalk has seeds in Pharo's two formats.
#include "compiler/compiler.hpp"
#include "syntax/chunks.hpp"
#include "syntax/parser.hpp"
#include "target.hpp"

namespace {

using weft::testing::require;

/// A refusal of one part must not keep the others from being tried.
template <class Work>
void attempt(const Work& work) {
  try {
    work();
  } catch (const st::ProgramError& error) {
    require(std::string_view(error.what()).starts_with("input:"), "an error names its place");
  }
}

void compile_as_script(const st::Source& source, const st::ast::Node& script) {
  st::ScriptVariables variables{{}, source.text().size() % 2 == 0};
  attempt([&] { st::compile_script(source, script, variables); });
}

void compile_class(const st::ast::Class& definition) {
  st::ScriptVariables class_variables;
  for (const st::ast::Name& variable : definition.variables) {
    class_variables.names.insert(variable.text);
  }
  for (const st::ast::Side* side : {&definition.instance_side, &definition.class_side}) {
    std::vector<std::string> fields;
    fields.reserve(side->fields.size());
    for (const st::ast::Name& field : side->fields) {
      fields.push_back(field.text);
    }
    for (const st::ast::Method& method : side->methods) {
      attempt([&] { st::compile_method(method, fields, class_variables); });
      // The loader parses a method again when the fields of its class change. That must not fail.
      require(st::parse_method(method.source, method.excerpt).selector.text == method.selector.text,
              "a method's excerpt is that method");
      require(!method.source->text_of(method.excerpt).empty(), "a method has its source");
      if (method.guard) {
        compile_as_script(*method.source, *method.guard);
      }
    }
  }
}

void compile_in(st::Dialect dialect, std::string_view text) {
  const auto source = std::make_shared<st::Source>("input", text, st::SourceForm{dialect});
  attempt([&] { compile_class(st::parse_class(source)); });
  attempt([&] { st::compile_method(st::parse_method(source, source->whole()), {}, {}); });
  for (const st::Script& script : st::parse_program(source)) {
    compile_as_script(*script.source, script.block);
    for (const st::ast::Node& statement : script.block.children) {
      if (statement.definition) {
        compile_class(*statement.definition);
      }
    }
  }
}

}  // namespace

int LLVMFuzzerTestOneInput(const std::uint8_t* bytes, std::size_t size) {
  for (const st::Dialect dialect : {st::Dialect::Pharo, st::Dialect::Som}) {
    attempt([&] { compile_in(dialect, weft::testing::text_of(bytes, size)); });
  }
  return 0;
}
