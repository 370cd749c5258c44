#include "loading/linker.hpp"

#include <algorithm>
#include <cstdlib>
#include <sstream>

#include "loading/loader.hpp"
#include "objects/integers.hpp"
#include "objects/strings.hpp"
#include "syntax/unicode.hpp"

namespace st {
namespace {

Ref make_scaled_decimal(Vm& vm, const std::string& text) {
  std::string numerator;
  std::string denominator;
  std::string scale;
  std::istringstream(text) >> numerator >> denominator >> scale;
  const ClassIndex index = kernel_class(vm, "ScaledDecimal").index;
  return weft::allocate_with(index, big::parse(numerator), big::parse(denominator),
                             big::parse(scale));
}

Ref make_byte_array(std::string_view bytes) {
  const Ref array = weft::allocate_bytes(byte_array_class, bytes.size());
  for (std::size_t i = 0; i < bytes.size(); ++i) {
    weft::set_byte(array, i, bytes[i]);
  }
  return array;
}

Ref make_literal(Vm& vm, const ast::Literal& literal) {
  using enum ast::Literal::Kind;
  switch (literal.kind) {
    case Nil: return nil();
    case True: return boolean(true);
    case False: return boolean(false);
    case Integer: return big::parse(literal.text);
    case Double: return weft::box_float(std::strtod(literal.text.c_str(), nullptr));
    case Scaled: return make_scaled_decimal(vm, literal.text);
    case Bytes: return make_byte_array(literal.text);
    case Character: return weft::box_character(unicode::decode_first(literal.text).code);
    case String: return set_read_only(make_string(literal.text));
    case Symbol: return vm.intern(literal.text).object.get();
    case Array: break;
  }
  const Ref array = make_array(literal.elements.size());
  for (std::size_t i = 0; i < literal.elements.size(); ++i) {
    weft::set_element(array, i, make_literal(vm, literal.elements[i]));
  }
  return array;
}

Accessor as_accessor(Vm& vm, const Bytecode& bytecode) {
  const std::vector<Instruction>& all = bytecode.instructions;
  if (all.size() < 2 || all[1].op != Op::Return) {
    return {};
  }
  const auto of_kind = [&](Accessor::Kind kind) {
    const auto& field = bytecode.fields[all[0].n];
    return Accessor{kind, static_cast<std::uint32_t>(field.index), &vm.intern(field.name).field};
  };
  if (all[0].op == Op::LoadField && all[0].a == all[1].b) {
    return of_kind(Accessor::Kind::Getter);
  }
  if (all[0].op == Op::StoreField && bytecode.arity == 1 && all[0].b == Register::variable(1) &&
      all[1].b == Register::variable(0)) {
    return of_kind(Accessor::Kind::Setter);
  }
  return {};
}

/// Null if the operand is a plain number.
const void* resolve(Vm& vm, const Instruction& instruction, Bytecode& bytecode, Code& code,
                    const Origin& origin) {
  const std::size_t n = instruction.n;
  if (instruction.op >= Op::Send && instruction.op <= Op::Equal) {
    const bool asks_for_pharo = instruction.op == Op::SendSuper && code.is_clash;
    const Dialect dialect = asks_for_pharo ? Dialect::Pharo : origin.source->form().dialect;
    return &code.sends.emplace_back(SendSite{&vm.intern(bytecode.names[n]).as_sent_in(dialect)});
  }
  switch (instruction.op) {
    case Op::LoadLiteral:
      return &code.literals.emplace_back(make_literal(vm, bytecode.literals[n]));
    case Op::LoadWorkspace:
      code.literals.emplace_back(cell_of(origin.workspace->cells, bytecode.names[n]));
      if (origin.selector == nullptr) {
        code.script_variables.emplace(bytecode.names[n], &code.literals.back());
      }
      return &code.literals.back();
    case Op::LoadGlobal:
    case Op::StoreGlobal: return &vm.global(bytecode.names[n], origin.space);
    case Op::LoadField:
    case Op::StoreField:
      return &code.fields.emplace_back(
          FieldSite{bytecode.fields[n].index, &vm.intern(bytecode.fields[n].name), origin.holder});
    case Op::Define: return code.definitions.emplace_back(bytecode.definitions[n]).get();
    case Op::MakeBlock: {
      Code& block = link(vm, std::move(bytecode.blocks[n]), origin);
      block.is_block = true;
      block.outer = &code;
      block.accessor = Accessor();
      return code.blocks.emplace_back(&block);
    }
    default: return nullptr;
  }
}

}  // namespace

Ref cell_of(Cells& cells, const std::string& name) {
  weft::Root& cell = cells[name];
  if (cell.get().is_null()) {
    cell.set(weft::allocate_with(cell_class, nil()));
  }
  return cell.get();
}

Code& link(Vm& vm, Bytecode bytecode, const Origin& origin) {
  Code& code = vm.codes.new_code();
  code.accessor = as_accessor(vm, bytecode);
  code.is_clash = origin.selector != nullptr && origin.selector->is_clash();
  for (Instruction& instruction : bytecode.instructions) {
    if (const void* address = resolve(vm, instruction, bytecode, code, origin)) {
      instruction.n = reinterpret_cast<std::intptr_t>(address);
    }
  }
  code.vm = &vm;
  code.holder = origin.holder;
  code.arity = bytecode.arity;
  code.frame_size = bytecode.frame_size;
  code.home = bytecode.home;
  code.closure = bytecode.closure;
  code.keeper = bytecode.keeper;
  code.looped_argument = bytecode.looped_argument;
  code.captures = std::move(bytecode.captures);
  code.instructions = std::move(bytecode.instructions);
  code.inlined_sends = std::move(bytecode.inlined_sends);
  code.selector = origin.selector;
  code.title = origin.title;
  code.space = origin.space;
  code.source = origin.source;
  code.excerpt = bytecode.excerpt;
  code.lines = std::move(bytecode.lines);
  code.variables = std::move(bytecode.variables);
  vm.codes.index(code);
  if (bytecode.keeper.exists()) {
    vm.codes.make_transient(code);
  }
  return code;
}

}  // namespace st
