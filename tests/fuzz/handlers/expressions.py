"""Random C++ expressions. None has a side effect, and each is defined whatever the variables hold.

Each has exactly the type that was asked for.
"""

from dataclasses import dataclass, replace
from random import Random
from typing import Callable, Optional

from cpp_types import (F32, F64, FLOATS, I8, I16, I32, I64, INTEGERS, U8, U32, U64, Array, Scalar,
                       Struct, Type, any_scalar)


@dataclass(frozen=True)
class Place:
    text: str
    type: Type
    is_writable: bool = True
    has_address: bool = True
    is_in_machine: bool = False  # Then it outlives every handler.


def is_scalar(place: Place) -> bool:
    return isinstance(place.type, Scalar)


def is_integer(place: Place) -> bool:
    return place.type in INTEGERS


class Expressions:
    def __init__(self, random: Random, variables: list[Place], has_machine: bool):
        self.random = random
        self.variables = list(variables)
        self.has_machine = has_machine
        self.recent: list[Place] = []  # Used again and again, so that accesses meet.

    def chance(self, percent: int) -> bool:
        return self.random.randrange(100) < percent

    def one_of(self, *makers: Callable[[], str]) -> str:
        return self.random.choice(makers)()

    # ---- Places ----

    def index(self, length: int) -> str:
        if self.chance(65):
            return str(self.random.randrange(length))
        plain = [each for each in self.variables if is_integer(each)]
        return f"u32({self.random.choice(plain).text}) % {length}"

    def part_of(self, place: Place) -> Place:
        if isinstance(place.type, Array):
            return replace(place, text=f"{place.text}[{self.index(place.type.length)}]",
                           type=place.type.element)
        field = self.random.choice(place.type.fields)
        is_ordinary = not (field.width or place.type.is_union or place.type.is_packed)
        return replace(place, text=f"{place.text}.{field.name}", type=field.type,
                       has_address=place.has_address and is_ordinary)

    def place(self, fits: Callable[[Place], bool]) -> Optional[Place]:
        again = [each for each in self.recent[-6:] if fits(each)]
        if again and self.chance(40):
            return self.random.choice(again)
        for _ in range(30):
            place = self.random.choice(self.variables[-5:] if self.chance(50) else self.variables)
            while not fits(place) and not is_scalar(place):
                place = self.part_of(place)
            if fits(place):
                self.recent.append(place)
                return place
        return None

    # ---- Values ----

    def constant(self, of: Scalar) -> str:
        if of.is_float:
            return of.name + self.random.choice(
                ["(0.0)", "(-0.0)", "(1.0)", "(-1.0)", "(2.0)", "(0.1)", "(-2.5)", "(1e9)",
                 "(3e38)", "(1e-40)", "(4294967296.0)", "(__builtin_inf())"])
        edge = 1 << self.random.choice([of.bits - 1, of.bits, self.random.randrange(of.bits)])
        bits = self.random.choice([self.random.randint(-3, 9), self.random.randint(0, 70),
                                   edge + self.random.randint(-2, 1), self.random.getrandbits(64)])
        return f"{of.name}({bits % (1 << of.bits):#x}u)"

    @staticmethod
    def convert(text: str, source: Scalar, to: Scalar) -> str:
        if source.is_float and not to.is_float:
            return f"to_integer<{to.name}>({text})"
        return f"{to.name}({text})"

    def leaf(self, of: Scalar) -> str:
        if self.chance(15):
            return self.constant(of)
        if self.has_machine and self.chance(18):
            return of.name + self.one_of(
                lambda: f"(m.noise >> {self.random.randrange(40)})", lambda: "(m.tick)",
                lambda: "(i64(m.noise))", lambda: "(m.setting.get())",
                lambda: "(weft::promote(&m.setting)->get())",
                lambda: f"(m.table[{self.index(8)}])")
        place = (self.chance(50) and self.place(lambda each: each.type == of)
                 or self.place(is_scalar))
        return self.convert(f"{place.type.name}({place.text})", place.type, of)

    def value(self, of: Scalar, depth: int = 2) -> str:
        if depth <= 0 or self.chance(15):
            return self.leaf(of)
        if self.chance(7):
            return (f"({self.condition(depth - 1)} ? {self.value(of, depth - 1)}"
                    f" : {self.value(of, depth - 1)})")
        if self.chance(12):
            source = any_scalar(self.random)
            return self.convert(self.value(source, depth - 1), source, of)
        make = self.real if of.is_float else self.rare_integer if self.chance(30) else self.integer
        return f"{of.name}({make(of, depth - 1)})"

    def integer(self, of: Scalar, depth: int) -> str:
        choice = self.random.choice
        wrapping = "u64" if of.bits == 64 else "u32"
        half = I32 if of.bits == 64 else choice([I8, U8, I16])

        def left() -> str:
            return self.value(of, depth)

        def right() -> str:
            return self.constant(of) if self.chance(40) else left()

        def count() -> str:
            most = max(of.bits, 32) - 1
            return f"({left()} & {most})" if self.chance(40) else str(self.random.randint(0, most))

        return self.one_of(
            lambda: f"{wrapping}({left()}) {choice('++--*')} {wrapping}({right()})",
            lambda: f"{wrapping}({left()}) {choice('+-')} {self.random.randint(1, 4)}",
            lambda: f"{left()} {choice('&|^')} {right()}",
            lambda: f"{left()} {choice(['<<', '>>'])} {count()}",
            lambda: f"{left()} {choice('/%')} divisor({right()})",
            lambda: f"{left()} {choice('/%')} {choice([2, 3, 7, 8, 10, 64, 1000])}",
            # Signed arithmetic that cannot overflow, which the compiler is told.
            lambda: (f"i{half.bits * 2 if half == I32 else 32}({self.value(half, depth)})"
                     f" {choice('+-*')} {self.value(half, depth)}"),
            lambda: choice([f"~{left()}", f"0 - {wrapping}({left()})"]),
            lambda: self.condition(depth))

    def rare_integer(self, of: Scalar, depth: int) -> str:
        choice = self.random.choice
        real = choice(FLOATS)
        wide = choice(["i128", "u128"])

        def value(kind: Scalar = of) -> str:
            return self.value(kind, depth)

        def bits() -> str:
            return f"u{of.bits}({value()})"

        def same_either_way(test: str, text: str) -> str:
            return f"{test} ? {text} : {of.name}(~{of.name}(~{text}))"

        return self.one_of(
            lambda: f"std::{choice(['popcount', 'countl_zero', 'countr_zero'])}({bits()})",
            lambda: f"std::{choice(['bit_width', 'countl_one', 'bit_floor'])}({bits()})",
            lambda: f"std::rot{choice('lr')}({bits()}, {value(I8)})",
            lambda: f"__builtin_bswap{max(of.bits, 16)}({bits()})",
            lambda: f"__builtin_bitreverse{of.bits}({bits()})",
            lambda: f"std::{choice(['min', 'max'])}({value()}, {value()})",
            lambda: f"__builtin_elementwise_{choice(['add', 'sub'])}_sat({value()}, {value()})",
            lambda: f"__builtin_llabs({value(I32)})",
            lambda: f"{bits()} << 5 | {bits()} >> {of.bits - 5}",
            lambda: f"std::bit_cast<u{real.bits}>(tame({value(real)}))",
            lambda: f"{wide}({value(I64)}) * {value(I64)} >> {choice([1, 32, 64, 64, 100])}",
            lambda: f"(u128({value(U64)}) << 40) {choice('/%+')} divisor({value(U64)})",
            lambda: f"weft::promote({of.name}({value()} & {choice([1, 3, 15, 0x81])}))",
            lambda: same_either_way("weft::we_are_jitted()", self.leaf(of)),
            lambda: same_either_way(f"weft::is_constant({value()})", self.leaf(of)))

    def real(self, of: Scalar, depth: int) -> str:
        choice = self.random.choice
        suffix = "f" if of == F32 else ""

        def value() -> str:
            return self.value(of, depth)

        if self.chance(60):
            return f"{value()} {choice('+-*/')} {value()}"
        unary = choice(["fabs", "sqrt", "floor", "ceil", "trunc", "round", "rint"])
        return self.one_of(
            lambda: f"-{value()}",
            lambda: f"__builtin_{unary}{suffix}({value()})",
            lambda: f"__builtin_{unary}{suffix}({value()})",
            lambda: f"__builtin_copysign{suffix}({value()}, tame({value()}))",
            lambda: f"__builtin_fmod{suffix}({value()}, {value()})",
            # Adding zero hides which of two zeros was chosen; taming, how a signalling NaN fares.
            lambda: (f"__builtin_{choice(['fmin', 'fmax'])}{suffix}(tame({value()}),"
                     f" tame({value()})) + 0"),
            lambda: f"std::{choice(['min', 'max'])}({value()}, {value()})",
            lambda: f"std::bit_cast<{of.name}>({self.value(U32 if of == F32 else U64, depth)})",
            lambda: f"f80({value()}) {choice('+*')} {self.value(F64, depth)}")

    def condition(self, depth: int = 1) -> str:
        choice = self.random.choice
        of = any_scalar(self.random)
        if depth > 0 and self.chance(20):
            return (f"({choice(['', '!'])}{self.condition(depth - 1)} {choice(['&&', '||', '!='])}"
                    f" {self.condition(depth - 1)})")
        if self.has_machine and self.chance(15):
            return self.seldom()
        if of.is_float and self.chance(30):
            test = choice(["isnan", "isinf", "isfinite", "isnormal"])
            return f"bool(__builtin_{test}({self.value(of, depth)}))"
        if not of.is_float and self.chance(25):
            return f"(({self.value(of, depth)} & {choice([1, 3, 6, 0x80])}) == 0)"
        other = self.constant(of) if self.chance(40) else self.value(of, depth)
        return f"({self.value(of, depth)} {choice(['<', '<=', '>', '>=', '==', '!='])} {other})"

    def seldom(self) -> str:
        if not self.has_machine:
            return f"({self.value(U32, 1)} % 13 == 5)"
        return self.one_of(lambda: f"(m.noise % {self.random.choice([5, 11, 31])} == 1)",
                           lambda: f"(m.tick % 64 > {self.random.randint(50, 62)})")

    def stored(self, of: Type, depth: int = 2) -> str:
        """A value that may go to memory, where its bits can be seen."""
        if isinstance(of, Scalar):
            return f"tame({self.value(of, depth)})" if of.is_float else self.value(of, depth)
        if isinstance(of, Array):
            return "{" + ", ".join(self.stored(of.element, 0) for _ in range(of.length)) + "}"
        if whole := self.chance(60) and self.place(lambda each: each.type == of):
            return whole.text
        fields = of.fields[:1] if of.is_union else of.fields
        return of.name + "{" + ", ".join(self.stored(field.type, 0) for field in fields) + "}"


def seeing(text: str, of: Type) -> str:
    """Statements that add a value to the digest, but not its padding."""
    if isinstance(of, Array):
        return " ".join(seeing(f"{text}[{at}]", of.element) for at in range(of.length))
    if isinstance(of, Struct):
        return f"see_struct(m, {text});"
    return f"m.see_float({text});" if of.is_float else f"m.see({text});"
