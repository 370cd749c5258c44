"""Random statements that use the parts and backtraces, with the objects of parts.hpp."""

from cpp_types import I64, U32
from heap_statements import CELLS, Heap

NAMES = 5  # As in parts.hpp.


class Parts(Heap):
    def statement(self) -> str:
        return self.body.one_of(*[self.use_table] * 3, *[self.use_instance] * 3, self.use_list,
                                self.declare_activation, self.look_at_activations)

    def steps(self, declaration: str, reads: list[str], writes: list[str]) -> str:
        """Some reads come again after the writes, since a trace may wrongly reuse the result."""
        sights = [f"m.see({each});" for each in self.random.choices(reads, k=2)]
        lines = [*sights, *sights, *self.random.choices(writes, k=self.random.randint(1, 3))]
        return f"{{ {declaration} {' '.join(self.random.sample(lines, len(lines)))} }}"

    def key(self) -> str:
        return self.body.one_of(lambda: "m.parts.constant_key.get()", lambda: "key", lambda: "key",
                                lambda: f"make_key({self.body.value(U32, 0)})")

    def use_table(self) -> str:
        table = self.random.choice(["m.parts.variable_table.get()", "m.parts.constant_table.get()",
                                    "weft::make_dictionary()"])
        return self.steps(
            f"const Ref table = {table}; const Ref key = make_key({self.body.value(U32, 0)});",
            [f"summary(weft::dictionary_get(table, {self.key()}, {self.number()}))",
             f"summary(weft::dictionary_get(table, {self.key()}, Ref()))",
             "weft::dictionary_size(table)"],
            [*(f"weft::dictionary_set(table, {self.key()}, {self.anything()});" for _ in range(2)),
             f"m.see(weft::dictionary_remove(table, {self.key()}));"])

    def use_instance(self) -> str:
        def name() -> str:
            return str(self.random.randrange(NAMES))

        def seldom(text: str) -> str:
            return f"if ({self.body.seldom()}) {{ {text} }}"

        instance = self.random.choice(["m.parts.instance.get()", "m.parts.make_instance()"])
        return self.steps(
            f"const Ref object = {instance};",
            [f"m.parts.read(object, {name()})" for _ in range(2)],
            [*(f"m.parts.writes[{name()}].set(object, {self.anything()});" for _ in range(4)),
             seldom("m.parts.instance.set(object);"),
             seldom(f"weft::remove_property(object, m.parts.reads[{name()}].name());"),
             seldom(f"m.parts.base.define_method(m.parts.reads[{name()}].name(),"
                    f" {self.number()});")])

    def use_list(self) -> str:
        index = f"u32({self.body.value(U32, 0)}) % weft::list_size(list)"
        return self.steps(
            f"m.parts.append({self.anything()}); const Ref list = m.parts.list.get();",
            [f"summary(weft::list_at(list, {index}))", "weft::list_size(list)"],
            [f"weft::list_set(list, {index}, {self.anything()});",
             f"m.parts.append({self.anything()});",
             "if (weft::list_size(list) > 1) { m.see(summary(weft::list_pop(list))); }"])

    def declare_activation(self) -> str:
        name = self.body.unit.name("activation")
        fills = [f"{name}.set({index}, {self.cell()});" for index in range(CELLS)]
        fills.append(f"{name}.set({CELLS}, {self.number()});")
        self.body.frames.append(name)
        return (f"const weft::ActivationFrame {name}({CELLS + 1}); {' '.join(fills)}"
                f" const weft::CallSite {name}_site({name}.view(),"
                f" &call_positions[{self.body.index(3)}]); {self.look_at_activations()}")

    def look_at_activations(self) -> str:
        sights = [f"m.see(summary({name}.get({CELLS})));" for name in self.body.frames
                  if name.startswith("activation")]
        look = self.body.one_of(
            lambda: "m.see(backtrace_summary());",
            lambda: f"if ({self.body.seldom()}) {{ change_callers({self.body.value(I64, 0)}); }}")
        return " ".join([*sights, look, *sights])
