#include "interpreter/linker.hpp"

#include <algorithm>
#include <cstdlib>

#include "objects/integers.hpp"
#include "objects/strings.hpp"
#include "syntax/unicode.hpp"

namespace st {
namespace {

Ref make_literal(Vm& vm, const ast::Literal& literal) {
  using enum ast::Literal::Kind;
  switch (literal.kind) {
    case Nil: return nil();
    case True: return boolean(true);
    case False: return boolean(false);
    case Integer: return big::parse(literal.text);
    case Double: return weft::box_float(std::strtod(literal.text.c_str(), nullptr));
    case Character: return weft::box_character(unicode::decode_first(literal.text).code);
    case String: return make_string(literal.text);
    case Symbol: return vm.intern(literal.text).object.get();
    case Array: break;
  }
  const Ref array = make_array(literal.elements.size());
  for (std::size_t i = 0; i < literal.elements.size(); ++i) {
    weft::set_element(array, i, make_literal(vm, literal.elements[i]));
  }
  return array;
}

Ref cell_of(Workspace& workspace, const std::string& name) {
  weft::Root& cell = workspace.cells[name];
  if (cell.get().is_null()) {
    cell.set(weft::allocate_with(cell_class, nil()));
  }
  return cell.get();
}

Accessor as_accessor(const Bytecode& bytecode) {
  const std::vector<Instruction>& all = bytecode.instructions;
  if (all.size() < 2 || all[1].op != Op::Return) {
    return {};
  }
  const auto field = [&] { return static_cast<std::uint32_t>(bytecode.fields[all[0].n].index); };
  if (all[0].op == Op::LoadField && all[0].a == all[1].b) {
    return {Accessor::Kind::Getter, field()};
  }
  if (all[0].op == Op::StoreField && bytecode.arity == 1 && all[0].b == Register::variable(1) &&
      all[1].b == Register::variable(0)) {
    return {Accessor::Kind::Setter, field()};
  }
  return {};
}

/// Null if the operand is a plain number.
const void* resolve(Vm& vm, const Instruction& instruction, Bytecode& bytecode, Code& code,
                    const Origin& origin) {
  const std::size_t n = instruction.n;
  if (instruction.op >= Op::Send && instruction.op <= Op::Equal) {
    return &code.sends.emplace_back(SendSite{&vm.intern(bytecode.names[n])});
  }
  switch (instruction.op) {
    case Op::LoadLiteral:
      return &code.literals.emplace_back(make_literal(vm, bytecode.literals[n]));
    case Op::LoadWorkspace:
      return &code.literals.emplace_back(cell_of(*origin.workspace, bytecode.names[n]));
    case Op::LoadGlobal: return &vm.global(bytecode.names[n], origin.space);
    case Op::LoadField:
    case Op::StoreField:
      return &code.fields.emplace_back(
          FieldSite{bytecode.fields[n].index, bytecode.fields[n].name, origin.holder});
    case Op::Define: return code.definitions.emplace_back(bytecode.definitions[n]).get();
    case Op::MakeBlock: {
      Code& block = link(vm, std::move(bytecode.blocks[n]), origin);
      block.is_block = true;
      block.accessor = Accessor();
      return code.blocks.emplace_back(&block);
    }
    default: return nullptr;
  }
}

}  // namespace

Code& link(Vm& vm, Bytecode bytecode, const Origin& origin) {
  Code& code = vm.codes.new_code();
  code.accessor = as_accessor(bytecode);
  for (Instruction& instruction : bytecode.instructions) {
    if (const void* address = resolve(vm, instruction, bytecode, code, origin)) {
      instruction.n = reinterpret_cast<std::intptr_t>(address);
    }
  }
  code.vm = &vm;
  code.holder = origin.holder;
  code.has_loop = std::ranges::count(bytecode.instructions, Op::Loop, &Instruction::op) != 0;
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
  code.source = origin.source;
  code.lines = std::move(bytecode.lines);
  if (bytecode.keeper.exists()) {
    vm.codes.make_transient(code);
  }
  return code;
}

}  // namespace st
