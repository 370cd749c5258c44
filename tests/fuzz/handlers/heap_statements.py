"""Random statements that use Weft's heap, with the cells of cells.hpp.

A Ref is a local only within one block of statements that cannot collect. Nothing that is seen
depends on when the heap has collected.
"""

from typing import TYPE_CHECKING

from cpp_types import F64, I64, U8, U32, U64

if TYPE_CHECKING:
    from statements import Body

CELLS, BYTES = 3, 24  # As in cells.hpp.


class Heap:
    """Writes one statement of `body`."""

    def __init__(self, body: "Body"):
        self.body = body
        self.random = body.random
        self.locals: list[str] = []

    def statement(self) -> str:
        return self.body.one_of(*[self.work] * 5, self.declare_frame, self.collect, self.collect)

    # ---- Values ----

    def slot(self) -> tuple[str, str]:
        frame = self.random.choice(["m.cells.frame", *self.body.frames, *self.body.frames[-1:]])
        return frame, self.body.index(CELLS)

    def number(self) -> str:
        if self.body.chance(30):
            return f"weft::box_float({self.body.stored(F64, 1)})"
        return f"integer({self.body.value(I64, 1)})"

    def cell(self, depth: int = 1) -> str:
        if self.locals and self.body.chance(75):
            return self.random.choice(self.locals)
        held = [lambda: "{}.get({})".format(*self.slot())] * 3 + [
            lambda: "m.cells.root.get()", lambda: "m.cells.constant.get()"]
        made = [lambda: f"make_cell({self.body.value(U32, 0)}, {self.number()}, {self.cell(0)})",
                lambda: f"make_cell(1, {self.number()})",
                lambda: f"make_unseen_cell({self.number()})",
                lambda: f"make_unseen_cell({self.number()})",
                lambda: f"weft::clone({self.cell(0)})", lambda: f"next_cell({self.cell(0)})",
                lambda: f"({self.body.condition(0)} ? {self.cell(0)} : {self.cell(0)})"]
        return self.body.one_of(*held, *made * depth)

    def anything(self) -> str:
        return self.body.one_of(self.cell, self.cell, self.number,
                                lambda: f"weft::box_character({self.body.value(U8, 0)})")

    def element(self) -> str:
        return f"{self.cell()}, FirstElement + {self.body.index(2)}"

    def byte(self, room: int = 1) -> str:
        return f"m.cells.bytes.get(), {self.body.index(BYTES - room + 1)}"

    # ---- Statements that do not collect ----

    def read(self) -> str:
        value = self.body.one_of(
            *[lambda: f"weft::identity_hash({self.cell()})"] * 4,
            lambda: f"summary({self.cell()})", lambda: f"summary({self.cell()})",
            lambda: f"summary(weft::element({self.element()}))",
            lambda: f"summary(next_cell({self.cell()}))",
            lambda: f"weft::promote(weft::class_index({self.cell()}))",
            lambda: f"({self.cell()} == {self.cell()})",
            lambda: f"weft::byte_at({self.byte()})",
            lambda: f"weft::word_at(m.cells.bytes.get(), {self.body.index(BYTES // 8)})")
        place = self.body.chance(25) and self.body.target(lambda each: each.type == U64)
        return f"{place.text} = {value};" if place else f"m.see({value});"

    def write(self) -> str:
        return self.body.one_of(
            lambda: f"weft::set_slot({self.cell()}, Number, {self.number()});",
            lambda: f"weft::set_slot({self.cell()}, Link, {self.cell()});",
            lambda: f"weft::set_element({self.element()}, {self.anything()});",
            *[lambda: "{}.set({}, {});".format(*self.slot(), self.cell())] * 2,
            lambda: f"m.cells.root.set({self.cell()});",
            lambda: f"if ({self.body.seldom()}) {{ m.cells.constant.set({self.cell()}); }}",
            lambda: f"weft::set_slot(m.cells.weak.get(), 0, {self.cell()});",
            lambda: f"weft::set_byte({self.byte()}, {self.body.value(U8, 0)});",
            lambda: f"weft::copy_bytes({self.byte(8)}, {self.byte(8)}, {self.body.index(9)});")

    def work(self) -> str:
        """Some reads come again, since a trace may wrongly take the earlier result."""
        lines = []
        for _ in range(self.random.randint(1, 2)):
            name = self.body.unit.name("h")
            cell = (f"make_unseen_cell({self.number()})" if self.body.chance(25)
                    else Heap(self.body).cell())
            lines.append(f"const Ref {name} = {cell};")
            self.locals.append(name)
        reads = [self.read() for _ in range(self.random.randint(1, 3))]
        steps = [*reads, *self.random.choices(reads, k=self.random.randint(0, 2)),
                 *(self.write() for _ in range(self.random.randint(0, 3)))]
        lines += self.random.sample(steps, len(steps))
        return f"{{ {' '.join(lines)} }}"

    def declare_frame(self) -> str:
        name = self.body.unit.name("slots")
        fills = [f"{name}.set({index}, {self.cell()});" for index in range(CELLS)]
        self.body.frames.append(name)
        return f"const weft::Frame {name}({CELLS}); {' '.join(fills)}"

    # ---- Statements that may collect ----

    def collect(self) -> str:
        def refusable(call: str) -> str:
            return f"try {{ weft::{call}; }} catch (const weft::Refused&) {{ m.see(1); }}"

        if self.body.chance(35):
            return "weft::safepoint();"
        text = self.body.one_of(
            lambda: "weft::scavenge();",
            lambda: "weft::collect_all(); m.see(summary(weft::slot(m.cells.weak.get(), 0)));",
            lambda: refusable(f"become({self.cell()}, {self.cell()})"),
            lambda: refusable(f"become_forward({self.cell()}, {self.cell()},"
                              f" {self.body.condition(0)})"),
            lambda: f"weft::change_class({self.cell()}, cell_class({self.body.value(U32, 0)}));",
            lambda: f"weft::pin({self.cell()}); weft::unpin({self.cell(0)});")
        return text if self.body.chance(30) else f"if ({self.body.seldom()}) {{ {text} }}"
