"""Random C++ statements, free of undefined behaviour, and the functions that they call.

A pointer is declared after what it points to, or else points into the machine, so none dangles.
Loops are counted, and a function calls only those that were made for it, so all code ends.
"""

from dataclasses import dataclass, field, replace
from functools import partial
from itertools import count
from random import Random
from typing import Callable, Iterator, Optional

import library_statements
from cpp_types import (I32, I64, INTEGERS, U8, U32, U64, Array, Scalar, Struct, Type, any_scalar,
                       declaration)
from expressions import Expressions, Place, is_integer, is_scalar, seeing
from heap_statements import Heap
from part_statements import Parts

SHAPES = 3
BUFFER_BYTES = 40
ATTRIBUTES = ["", "", "", "[[gnu::noinline]]", "WEFT_DONT_LOOK_INSIDE", "WEFT_DONT_LOOK_INSIDE",
              "WEFT_UNROLL_SAFE", "WEFT_UNROLL_SAFE", "[[gnu::cold]]"]


@dataclass
class Unit:
    """What the functions of one interpreter share."""
    random: Random
    structs: list[Struct]
    features: list[str]
    machine: list[Place] = field(default_factory=list)
    pointers: list[Place] = field(default_factory=list)  # The machine's, as what they point to.
    functions: list[str] = field(default_factory=list)
    numbers: Iterator[int] = field(default_factory=count)

    def name(self, prefix: str) -> str:
        return f"{prefix}{next(self.numbers)}"

    def any_type(self) -> Type:
        return self.random.choice(self.structs) if self.random.random() < 0.3 else any_scalar(
            self.random)


class Body(Expressions):
    """Writes the statements of one function. `depth` bounds the nesting of blocks and calls."""

    def __init__(self, unit: Unit, variables: list[Place], depth: int,
                 leave: Optional[Callable[["Body"], str]] = None, has_machine: bool = True):
        super().__init__(unit.random, (unit.machine if has_machine else []) + variables,
                         has_machine)
        self.unit = unit
        self.depth = depth
        self.leave = leave  # Makes a statement that leaves early.
        self.may_use_shapes = True
        self.is_plain = False  # Then it must not throw, collect or own anything.
        self.frames: list[str] = []  # Those of the heap that are in scope.

    def block(self, length: int, *variables: Place, last: Optional[Callable[[], str]] = None,
              leave: Optional[Callable[["Body"], str]] = None) -> str:
        outer = self.variables, self.recent, self.leave, self.frames
        self.frames = list(self.frames)
        self.variables, self.recent = [*self.variables, *variables], list(self.recent)
        self.leave = leave or self.leave
        self.depth -= 1
        lines = [self.statement() for _ in range(length)]
        lines += [seeing(each.text, each.type) for each in self.variables[len(outer[0]):]
                  if self.has_machine and self.chance(60)]
        lines += [last()] if last else []
        self.depth += 1
        self.variables, self.recent, self.leave, self.frames = outer
        return "{\n" + "".join(f"{line}\n" for line in lines if line) + "}"

    def inner(self, *variables: Place, **more) -> str:
        return self.block(self.random.randint(1, 3), *variables, **more)

    def statement(self) -> str:
        kinds = [self.declare] * 4 + [self.assign] * 6 + [self.point] * 2 + [
            self.update, self.update, self.copy, self.reinterpret, self.overflow, self.assume,
            self.leave_early]
        if self.is_plain:
            kinds += [self.see, self.change_setting] * 3 + [self.branch] * (self.depth > 0)
            return self.random.choice(kinds)() or self.declare()
        kinds.append(self.throw)
        if self.depth > 0:
            kinds += [self.branch, self.branch, self.switch, self.loop, self.call_elidable]
        if self.has_machine:
            kinds += [self.see, self.see, self.move_bytes, self.move_bytes, self.repoint, self.own,
                      self.use_stack, self.witness, self.change_setting]
            kinds += [self.use_shapes] * (2 * self.may_use_shapes)
            kinds += [Heap(self).statement] * (12 * ("heap" in self.unit.features))
            kinds += [Parts(self).statement] * (8 * ("parts" in self.unit.features))
            kinds += [partial(make, self) for name, make in library_statements.KINDS.items()
                      if name in self.unit.features
                      and (self.depth > 0 or name not in library_statements.NESTING)] * 2
        if self.has_machine and self.depth > 0:
            kinds += [self.call] * 4 + [self.catch, self.catch, self.closure]
        return self.random.choice(kinds)() or self.declare()

    def target(self, fits: Callable[[Place], bool] = is_scalar) -> Optional[Place]:
        return self.place(lambda each: each.is_writable and fits(each))

    def addressed(self, fits: Callable[[Place], bool]) -> Optional[Place]:
        return self.target(lambda each: each.has_address and fits(each))

    def introduce(self, of: Type, value: str) -> str:
        name = self.unit.name("v")
        self.variables.append(Place(name, of))
        return f"{declaration(of, name)} = {value};"

    # ---- Variables and memory ----

    def declare(self) -> str:
        of = self.unit.any_type()
        if isinstance(of, Scalar) and of.is_float and self.chance(50):  # It may be a NaN.
            text = self.introduce(of, self.value(of))
            self.variables[-1] = replace(self.variables[-1], has_address=False)
            return text
        of = Array(of, self.random.randint(2, 4)) if self.chance(12) else of
        return self.introduce(of, self.stored(of))

    def assign(self) -> Optional[str]:
        place = self.target()
        return place and f"{place.text} = {self.stored(place.type, self.random.randint(1, 3))};"

    def update(self) -> Optional[str]:
        place = self.target(is_integer)
        wraps = place and not place.type.is_signed and place.has_address
        signs = ["^", "|", "&"] + ["+", "+", "-"] * bool(wraps)
        return place and f"{place.text} {self.random.choice(signs)}= {self.value(place.type, 1)};"

    def see(self) -> str:
        of = any_scalar(self.random)
        return seeing(self.value(of, 3), of)

    def point(self) -> Optional[str]:
        of = self.unit.any_type()
        first, second = (self.addressed(lambda each: each.type == of) for _ in range(2))
        if not (first and second):
            return None
        name = self.unit.name("p")
        address = self.random.choice([f"&{first.text}",
                                      f"{self.condition()} ? &{first.text} : &{second.text}"])
        self.variables.append(Place(f"(*{name})", of))
        self.recent += [first, second, self.variables[-1]]
        text = f"{of.name}* {name} = {address};"
        return text + f" m.see({name} == &{second.text});" * (self.has_machine and self.chance(25))

    def repoint(self) -> Optional[str]:
        pointer = self.random.choice(self.unit.pointers)
        place = self.addressed(lambda each: each.is_in_machine and each.type == pointer.type)
        self.recent += [pointer, place or pointer]
        return place and f"{pointer.text[2:-1]} = &{place.text};"

    def copy(self) -> Optional[str]:
        place = self.addressed(lambda each: isinstance(each.type, Struct))
        other = place and self.addressed(lambda each: each.type == place.type)
        return other and self.one_of(
            lambda: f"{place.text} = {self.stored(place.type)};",
            lambda: f"std::memmove(&{place.text}, &{other.text}, sizeof({place.type.name}));",
            lambda: f"std::memset(&{place.text}, {self.value(U8, 0)}, sizeof({place.type.name}));",
            lambda: f"std::swap({place.text}, {other.text});")

    def reinterpret(self) -> Optional[str]:
        """The two aliases that C++ allows: bytes, and the other signedness."""
        place = self.addressed(is_integer)
        if not place:
            return None
        name = self.unit.name("r")
        other = INTEGERS[INTEGERS.index(place.type) ^ 1]
        as_bytes = Place(name, Array(U8, place.type.bits // 8))
        view = as_bytes if self.chance(60) else Place(f"(*{name})", other)
        element = U8 if view is as_bytes else other
        self.variables.append(view)
        self.recent.append(self.part_of(view) if view is as_bytes else view)
        return f"auto* {name} = reinterpret_cast<{element.name}*>(&{place.text});"

    def move_bytes(self) -> Optional[str]:
        def at(room: int) -> str:
            return f"m.buffer + {self.index(BUFFER_BYTES - room + 1)}"

        most = self.random.choice([1, 2, 3, 4, 7, 8, 12, 16, 17, 24, 33])
        length = str(most) if self.chance(70) else f"{self.value(U32, 0)} % {most + 1}"
        whole = self.addressed(is_integer)
        size = self.random.randint(1, whole.type.bits // 8) if whole else 0
        return whole and self.one_of(
            lambda: f"std::memmove({at(most)}, {at(most)}, {length});",
            lambda: f"std::memset({at(most)}, {self.value(U8, 0)}, {length});",
            lambda: f"m.see(std::memcmp({at(most)}, {at(most)}, {length}) < 0);",
            lambda: f"std::memmove({at(8)}, &{whole.text}, {size});",
            lambda: f"std::memmove(&{whole.text}, {at(8)}, {size});",
            lambda: (self.introduce(whole.type, "0")
                     + f" std::memcpy(&{self.variables[-1].text}, {at(8)}, {size});"))

    def overflow(self) -> str:
        of = self.random.choice(INTEGERS)
        operands = [self.value(of if self.chance(85) else self.random.choice(INTEGERS), 1)
                    for _ in range(2)]
        text, result = self.introduce(of, "0"), self.variables[-1].text
        test = (f"__builtin_{self.random.choice(['add', 'sub', 'mul'])}_overflow"
                f"({', '.join(operands)}, &{result})")
        return f"{text} if ({test}) {{ {result} ^= {self.value(of, 0)}; }}"

    def own(self) -> str:
        of, name = self.unit.any_type(), self.unit.name("o")
        value = self.stored(of, 1)
        if self.chance(30):  # A share of an object that may outlive the handler.
            renew = f"m.shared = std::make_shared<u64>({self.value(U64, 1)});"
            self.variables.append(Place(f"(*{name})", U64))
            return f"auto {name} = m.shared; if ({self.seldom()}) {{ {renew} }}"
        self.variables.append(Place(f"(*{name})", of))
        maker = self.random.choice(["unique", "shared"])
        return f"auto {name} = std::make_{maker}<{of.name}>({of.name}({value}));"

    def use_stack(self) -> str:
        if self.chance(55):
            return f"m.stack.push_back({self.value(I32, 1)});"
        return "if (!m.stack.empty()) { m.see(m.stack.back()); m.stack.pop_back(); }"

    # ---- Control ----

    def branch(self) -> str:
        text = f"if ({self.condition()}) {self.inner()}"
        return f"{text} else {self.inner()}" if self.chance(50) else text

    def switch(self) -> str:
        of = self.random.choice([U8, I32, U32, I64])
        spread, shift = self.random.choice([1, 1, 3, 25]), self.random.randint(0, 4) * of.is_signed
        subject = f"{of.name}({self.value(U32, 1)} % 7) * {spread} - {shift}"
        if self.chance(40):  # clang may make a table of it.
            text, name = self.introduce(of, self.value(of, 0)), self.variables[-1].text
            cases = [f"{name} = {self.constant(of)}; break;" for _ in range(5)]
        else:
            text = ""
            cases = [self.block(1) + " break;" * self.chance(75) for _ in range(3)]
        labels = [f"case {case * spread - shift}" for case in self.random.sample(range(7), 5)]
        labels[self.random.randrange(5)] = "default"
        return (f"{text} switch ({subject}) {{\n"
                + "".join(f"{label}: {case}\n" for label, case in zip(labels, cases)) + "}")

    def loop(self) -> str:
        name, of = self.unit.name("k"), self.random.choice(INTEGERS)
        rounds = self.random.choice(["2", "3", f"{of.name}({self.value(U32, 0)} % 4)"])
        end = self.unit.name("n")
        body = self.inner(Place(name, of, is_writable=False),
                          leave=lambda _: self.random.choice(["break;", "continue;"]))
        return f"for ({of.name} {name} = 0, {end} = {rounds}; {name} < {end}; ++{name}) {body}"

    def leave_early(self) -> Optional[str]:
        return self.leave and f"if ({self.condition()}) {{ {self.leave(self)} }}"

    def throwing(self) -> str:
        value = self.value(U64, 1)
        return self.random.choice([f"throw Mishap{{{value}}};"] * 4 + [
            f"throw WorseMishap{{{{{value}}}, std::make_shared<u64>(3)}};", f"throw i32({value});"])

    def throw(self) -> str:
        return f"if ({self.seldom()}) {{ {self.throwing()} }}"

    def catch(self) -> str:
        def handler(caught: str, *variables: Place) -> str:
            again = f"if ({self.condition(0)}) {{ throw; }}" if self.chance(25) else ""
            return f" catch ({caught}) " + self.block(1, *variables, last=lambda: again)

        name = self.unit.name("e")
        handlers = [lambda: handler(f"WorseMishap {name}", Place(f"(*{name}.more)", U64)),
                    lambda: handler(f"Mishap& {name}", Place(f"{name}.value", U64)),
                    lambda: handler(f"i32 {name}", Place(name, I32)), lambda: handler("...")]
        chosen = sorted(self.random.sample(range(4), self.random.randint(1, 2)))
        body = self.inner(last=lambda: self.one_of(self.call, self.throw))
        return f"try {body}" + "".join(handlers[each]() for each in chosen)

    def witness(self) -> Optional[str]:
        place = self.addressed(is_integer)
        return place and f"Witness {self.unit.name('w')}(m, {place.text});"

    # ---- Calls ----

    def function(self, attribute: str, result: Type, parameters: list[tuple[Type, str]],
                 has_machine: bool = True) -> str:
        """Defines one, and answers its name. A parameter is a type and "", "&" or "*"."""
        names = [self.unit.name("a") for _ in parameters]
        places = [Place(f"(*{name})" if how == "*" else name, of)
                  for name, (of, how) in zip(names, parameters)]
        body = Body(self.unit, places, min(self.depth, 2),
                    lambda inner: f"return {inner.stored(result)};", has_machine)
        body.may_use_shapes = self.may_use_shapes
        text = body.block(self.random.randint(1, 4), last=lambda: body.leave(body))
        heads = ["Machine& m"] * has_machine + [f"{of.name}{how} {name}"
                                                for name, (of, how) in zip(names, parameters)]
        name = self.unit.name("function")
        self.unit.functions.append(f"{attribute} {result.name} {name}({', '.join(heads)}) {text}")
        return name

    def argument(self, by_value: bool) -> tuple[tuple[Type, str], str]:
        of = self.unit.any_type()
        place = not by_value and self.chance(40) and self.addressed(lambda each: each.type == of)
        if not place:
            return (of, ""), self.stored(of, 1)
        return self.random.choice([((of, "&"), place.text), ((of, "*"), f"&{place.text}")])

    def call(self) -> str:
        way = self.random.choice(["plain"] * 5 + ["either", "iff", "conditional"])
        arguments = [self.argument(way in ("iff", "conditional"))
                     for _ in range(self.random.choice([0, 1, 1, 2, 2, 3, 4, 9]))]
        parameters = [parameter for parameter, _ in arguments]
        texts = [text if how else f"{of.name}({text})" for (of, how), text in arguments]
        listed = ", ".join(["std::ref(m)" if way == "conditional" else "m", *texts])
        result = self.unit.any_type()
        callee = self.function(self.random.choice(ATTRIBUTES), result, parameters)
        if way == "conditional":
            return f"weft::conditional_call({self.condition()}, {callee}, {listed});"
        if way == "iff":
            test = f"weft::is_constant({self.value(I32, 0)})"
            return self.introduce(result, f"weft::look_inside_iff({test}, {callee}, {listed})")
        if way == "either":
            other = self.function(self.random.choice(ATTRIBUTES), result, parameters)
            callee = f"({self.condition()} ? {callee} : {other})"
        return self.introduce(result, f"{callee}({listed})")

    def call_elidable(self) -> str:
        types = [I32] + [any_scalar(self.random) for _ in range(self.random.randrange(3))]
        result = any_scalar(self.random)
        callee = self.function("WEFT_ELIDABLE", result, [(of, "") for of in types], False)
        call = f"{callee}({', '.join(self.stored(of, 0) for of in types)})"
        first = self.introduce(result, call)
        return f"{first} {self.assign() or ''} {self.introduce(result, call)}"

    def closure(self) -> str:
        name, parameter, of = self.unit.name("c"), self.unit.name("a"), any_scalar(self.random)
        body = self.inner(Place(parameter, of), leave=lambda _: "return;")
        calls = [f"{name}({self.stored(of, 1)});" for _ in range(self.random.randint(1, 2))]
        attribute = " __attribute__((noinline))" * self.chance(30)
        return f"auto {name} = [&]({of.name} {parameter}){attribute} {body}; {' '.join(calls)}"

    def use_shapes(self) -> str:
        """A new shape is likely to take the address of one that died a moment ago."""
        slot = f"m.shapes[{self.index(SHAPES)}]"
        kind = f"Shape{self.random.randrange(SHAPES)}"
        value = self.value(I64, 1)
        if self.chance(25):
            return (f"if ({self.seldom()}) {{ const i64 size = {value}; auto& slot = {slot};"
                    f" slot.reset(); slot = std::make_unique<{kind}>(size); }}")
        if self.chance(15):
            return f"m.see(dynamic_cast<{kind}*>({slot}.get()) != nullptr);"
        receiver = self.random.choice([f"{slot}->", f"weft::promote({slot}.get())->",
                                       f"static_cast<Shape&&>({kind}({self.value(I64, 0)}))."])
        return self.introduce(I64, f"{receiver}apply(m, {value})")

    # ---- Hints ----

    def assume(self) -> str:
        of, limit = self.random.choice([U8, U32, U64]), self.random.randint(2, 200)
        text, name = self.introduce(of, f"{self.value(of)} % {limit}"), self.variables[-1].text
        return f"{text} weft::assume({name} < {limit});"

    def change_setting(self) -> str:
        return f"if ({self.seldom()}) {{ m.setting.set({self.value(I32, 1)}); }}"
