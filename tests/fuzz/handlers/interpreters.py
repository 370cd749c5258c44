"""A random interpreter: its structs, its machine, its handlers and its portal."""

from random import Random
from typing import Collection

import library_statements
from cpp_types import (I32, I64, PUN, U8, U32, U64, Array, Type, any_scalar, declaration,
                       definition, random_struct)
from expressions import Expressions, Place, seeing
from statements import BUFFER_BYTES, SHAPES, Body, Unit

HANDLERS = 8
# What only some interpreters use, with the share of them that do.
FEATURES = {"heap": 0.6, "parts": 0.35, **dict.fromkeys(library_statements.KINDS, 0.25)}
REPEAT, SKIP, CALL, OBSERVE, RETURN, FIRST_HANDLER = range(6)  # As in prelude.hpp.

PORTAL = """\
constexpr weft::Driver<Position> driver{{"fuzz"}};

u64 portal(Machine& m, const Program& program, u32 pc) {{
{declarations}
const weft::Frame own(Cells::count);
for (u32 i = 0; i < Cells::count; ++i) {{ own.set(i, m.cells.frame.get(i)); }}
for (i32 round = 0;;) {{
driver.jit_merge_point({{&program, pc}});
const Instruction next = program[pc++];
const i32 k = next.operand;
try {{
switch (next.op) {{
case Repeat:
  m.stir();
  ++m.tick;
  weft::safepoint();
  if (++round < k) {{ pc = next.target; driver.can_enter_jit({{&program, pc}}); }}
  break;
case Skip: if (m.noise % k != 0) {{ pc = next.target; }} break;
case Call:
  try {{ m.see(portal(m, program, next.target)); }} catch (i32 thrown) {{ m.see(thrown); }}
  break;
case Observe: m.observe(); {observation} break;
case Return: {observation} return m.digest >> 3;
{cases}
}}
}} catch (const Mishap& mishap) {{ m.see(mishap.value); }}
}}
}}"""


def first_value(random: Random, of: Type) -> str:
    return Expressions(random, [Place("7", I32)], has_machine=False).stored(of, 0)


def define_machine(unit: Unit) -> str:
    random = unit.random
    types = [*unit.structs, Array(unit.any_type(), 3), Array(any_scalar(random), 5),
             *(any_scalar(random) for _ in range(4))]
    fields = [(unit.name("g"), of) for of in types] + [("buffer", Array(U8, BUFFER_BYTES))]
    unit.machine += [Place(f"m.{name}", of, is_in_machine=True) for name, of in fields]
    members = [f"{declaration(of, name)} = {first_value(random, of)};" for name, of in fields]
    observation = [seeing(place.text, place.type) for place in unit.machine]
    for _ in range(2):
        name = unit.name("p")
        target = Expressions(random, [Place("0", I32, has_address=False), *unit.machine], False)
        place = target.place(lambda each: each.has_address and not isinstance(each.type, Array)
                             and "%" not in each.text and random.random() < 0.5)
        members.append(f"{place.type.name}* {name} = &{place.text[2:]};")
        unit.pointers.append(Place(f"(*m.{name})", place.type, is_in_machine=True))
    unit.machine += unit.pointers
    shapes = ", ".join(f"std::make_unique<Shape{each}>({each})" for each in range(SHAPES))
    return "\n".join([
        "struct Machine : Common {", *members,
        f"std::unique_ptr<Shape> shapes[{SHAPES}] = {{{shapes}}};",
        "std::shared_ptr<u64> shared = std::make_shared<u64>(1);",
        "WEFT_DONT_LOOK_INSIDE void observe() { Machine& m = *this;", *observation,
        "m.see(*shared); m.see(shared.use_count()); m.see(stack.size());",
        "m.see(cells.digest());", "m.see(parts.digest());" * ("parts" in unit.features), "}", "};"])


def declare_shapes() -> list[str]:
    return ["struct Machine;", "u64 portal(Machine& m, const Program& program, u32 pc);",
            "struct Shape { explicit Shape(i64 of) : size(of) {} virtual ~Shape() = default;"
            " virtual i64 apply(Machine& m, i64 x) = 0; weft::Immutable<i64> size; u32 uses = 0;"
            " };",
            "struct Mixin { virtual ~Mixin() = default; u64 filler = 0; };",
            *(f"struct Shape{each} : {'Mixin, ' * (each == 1)}Shape {{ using Shape::Shape;"
              " i64 apply(Machine& m, i64 x) override; };" for each in range(SHAPES))]


def define_shapes(unit: Unit) -> None:
    for each in range(SHAPES):
        body = Body(unit, [Place("uses", U32), Place("x", I64),
                           Place("size.get()", I64, is_writable=False)], depth=1)
        body.may_use_shapes = False
        text = body.block(2, last=lambda: f"return {body.value(I64)} ^ size;")
        unit.functions.append(f"i64 Shape{each}::apply(Machine& m, i64 x) {text}")


def handler(unit: Unit, number: int, reds: list[Place]) -> str:
    """Its case of the portal's switch. Half are written out there, and half are functions."""
    random = unit.random
    operand = Place("k", I32, is_writable=False)
    length = random.randint(3, 8)
    if random.random() < 0.5:
        body = Body(unit, [operand, *reds], 3, lambda _: "continue;")
        body.frames.append("own")
        text = body.block(length)
        return f"case {FIRST_HANDLER + number}: m.enter({number}); {text} break;"
    passed = random.sample([each for each in reds if not isinstance(each.type, Array)], 2)
    names = [unit.name("a") for _ in passed]
    variables = [operand, *(Place(name, red.type) for name, red in zip(names, passed))]
    text = Body(unit, variables, 3, lambda _: "return;").block(length)
    heads = "".join(f", {red.type.name}& {name}" for name, red in zip(names, passed))
    unit.functions.append(f"WEFT_UNROLL_SAFE void handler{number}(Machine& m, i32 k{heads})"
                          f" {{ m.enter({number}); {text} }}")
    arguments = "".join(f", {red.text}" for red in passed)
    return f"case {FIRST_HANDLER + number}: handler{number}(m, k{arguments}); break;"


def define_portal(unit: Unit) -> str:
    types = [U64, unit.any_type(), *(unit.any_type() for _ in range(unit.random.randrange(5)))]
    types += [Array(any_scalar(unit.random), unit.random.choice([2, 4, 12]))]
    start = Body(unit, [], 0)
    declarations = "\n".join(start.introduce(of, start.stored(of, 1)) for of in types)
    reds = start.variables[-len(types):]
    sights = [*(seeing(red.text, red.type) for red in reds), "m.see(summary(own.get(0)));"]
    return PORTAL.format(
        declarations=declarations, observation=" ".join(sights),
        cases="\n".join(handler(unit, number, reds) for number in range(HANDLERS)))


def features(seed: int, left_out: Collection[str]) -> list[str]:
    random = Random(f"features {seed}")
    chosen = [name for name, share in FEATURES.items() if random.random() < share]
    return [name for name in chosen if name not in left_out]


def interpreter(seed: int, left_out: Collection[str]) -> str:
    random = Random(seed)
    structs = [PUN]
    for number in range(3):
        structs.append(random_struct(random, f"Struct{number}", structs))
    unit = Unit(random, structs, features(seed, left_out))
    lines = [f"namespace interpreter{seed} {{"]
    for struct in structs:
        fields = struct.fields[:1] if struct.is_union else struct.fields
        sights = " ".join(seeing(f"it.{each.name}", each.type) for each in fields)
        lines += [definition(struct),
                  f"void see_struct(Common& m, const {struct.name}& it) {{ {sights} }}"]
    lines += [*declare_shapes(), define_machine(unit)]
    define_shapes(unit)
    portal = define_portal(unit)
    return "\n".join([*lines, *unit.functions, portal, "}"])


def source_file(seeds: list[int], left_out: Collection[str]) -> str:
    cases = [f"case {seed}: return run_guest(code, interpreter{seed}::portal);" for seed in seeds]
    return "\n".join([
        '#include "prelude.hpp"', "namespace fuzz { namespace {",
        *(interpreter(seed, left_out) for seed in seeds), "}",
        "Outcome run_interpreter(u64 number, const std::vector<Instruction>& code) {",
        "switch (number) {", *cases, "}", "std::abort();", "}", "}", ""])


def guest_program(random: Random, handlers: list[int]) -> list[tuple[int, int, int]]:
    """A loop over these handlers. It may skip some, and have one in a guest function."""
    def run(number: int) -> tuple[int, int, int]:
        return FIRST_HANDLER + number, random.choice([0, 1, -1, 7, random.getrandbits(31)]), 0

    code, callees = [], []
    for number in handlers:
        if random.random() < 0.2:
            code.append((SKIP, random.choice([2, 5]), len(code) + 2))
        if random.random() < 0.2:
            callees.append((len(code), number))
        code.append(run(number))
    code += [(SKIP, random.choice([1, 7, 1000]), len(code) + 2), (OBSERVE, 0, 0),
             (REPEAT, 40, 0), (RETURN, 0, 0)]
    for caller, number in callees:
        code[caller] = CALL, 0, len(code)
        code += [run(number), (REPEAT, random.choice([1, 1, 3]), len(code)), (RETURN, 0, 0)]
    return code
