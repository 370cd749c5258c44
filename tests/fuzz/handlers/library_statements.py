"""Random statements that go through code which the translator does not see: libc and library.hpp.

Where libc, a longjmp or a fiber is involved, the code that is called back is *plain*: it does not
throw, collect or own anything.
"""

from typing import TYPE_CHECKING, Callable, Optional

from cpp_types import F64, I32, U32, U64
from expressions import Place

if TYPE_CHECKING:
    from statements import Body

# Only where its address is a constant does a read of it fold.
SEE_SETTING = "m.see(weft::promote(&m.setting)->get());"


def closure(body: "Body", is_plain: bool, last: Optional[Callable[[], str]] = None
            ) -> tuple[str, str]:
    """Its definition, and its name."""
    name, parameter = body.unit.name("c"), body.unit.name("a")
    was_plain, body.is_plain = body.is_plain, is_plain
    text = body.inner(Place(parameter, U32), leave=lambda _: "return;", last=last)
    body.is_plain = was_plain
    return f"auto {name} = [&](u32 {parameter}) {text};", name


def objects(body: "Body") -> str:
    def use() -> str:
        gadget = "weft::promote(m.socket.gadget())" if body.chance(65) else "m.socket.gadget()"
        return body.one_of(lambda: f"m.see({gadget}->apply({body.value(U64, 0)}));",
                           lambda: f"m.see({gadget}->size.get());")

    size = body.value(U64, 1)
    change = body.random.choice([f"rebuild({body.value(U32, 0)}, {size})"] * 2 + [
        f"emplace<library::{body.random.choice(['Adder', 'Scaler'])}>({size})"])
    return f"{use()} if ({body.seldom()}) {{ m.socket.{change}; }} {use()}"


def placement(body: "Body") -> str:
    return (f"m.arena.used = {body.index(4)}; new (m.arena) f64({body.stored(F64, 1)});"
            f" m.see(m.arena.used); m.see_float(m.arena.words[{body.index(4)}]);")


def retuning(function: str) -> Callable[["Body"], str]:
    return lambda body: (f"if ({body.seldom()}) {{ library::{function}(m.setting,"
                         f" {body.value(I32, 1)}); }} {SEE_SETTING}")


def loans(body: "Body") -> str:
    text, name = body.introduce(U64, body.value(U64, 1)), body.variables[-1].text
    return (f"{text} const library::Loan {body.unit.name('l')}({name}); {body.assign() or ''}"
            f" library::stir_loan(); m.see({name}); {name} ^= 9; library::stir_loan();")


def addresses(body: "Body") -> str:
    name, known = body.unit.name("fn"), body.random.choice(["twice", "doubled"])
    return (f"const auto {name} = library::choose_function({body.value(U32, 0)});"
            f" m.see({name} == library::{known}); m.see({name}({body.value(U64, 0)}));")


def exceptions(body: "Body") -> str:
    return f"if ({body.condition()}) {{ library::refuse_odd({body.value(I32, 1)}); }}"


def callbacks(body: "Body") -> str:
    text, name = closure(body, is_plain=False)
    return text + body.one_of(
        lambda: f" library::call_back(callback({name}), {body.index(3)});",
        lambda: f" library::call_wrapped({name});",
        lambda: (f" {{ const library::Listener listener(callback({name})); {body.assign() or ''}"
                 f" library::notify({body.value(U32, 0)}); }}"))


def portals(body: "Body") -> Optional[str]:
    """Not from within a shape, which the nested handler might destroy."""
    name = body.unit.name("c")
    return (f"auto {name} = [&](u32) {{ reenter(m, portal); }};"
            f" library::call_back(callback({name}), 1);") if body.may_use_shapes else None


def libc(body: "Body") -> str:
    text, name = closure(body, is_plain=True, last=body.change_setting)
    call = body.random.choice([f"m.see(sort_calling(callback({name}), {body.value(U32, 0)}));",
                               f"m.stream.print_calling(callback({name}));"])
    return f"{text} {SEE_SETTING} {call} {SEE_SETTING}"


def longjmp(body: "Body") -> str:
    """The digest differs from round to round, so the jump comes from all kinds of code."""
    period = body.random.choice([2, 7, 30])
    text, name = closure(body, is_plain=True, last=lambda: (
        f"m.see(1); if ((m.digest >> 40) % {period} == 0) {{ library::bail_out(); }}"))
    if body.chance(70):
        inner, name = name, body.unit.name("c")
        text += f" auto {name} = [&](u32) {{ spin(callback({inner}), 5); }};"
    return f"{text} m.see(library::protect(callback({name})));"


def fibers(body: "Body") -> str:
    """The fiber outlives the handler, so it knows only the machine."""
    own = type(body)(body.unit, [Place("round", U32)], depth=2)
    own.is_plain = True
    step = own.inner(last=lambda: f"if (round % 2 == 0 || {own.condition()}) m.fiber.yield();")
    name = body.unit.name("work")
    body.unit.functions.append(
        f"void {name}(void* machine, u32) {{ Machine& m = *static_cast<Machine*>(machine);"
        f" auto step = [&](u32 round) {step}; spin(callback(step), 9); }}")
    return f"m.fiber.resume({{{name}, &m}});"


KINDS = {"objects": objects, "placement": placement, "thaw": retuning("retune"),
         "threads": retuning("retune_on_another_thread"), "loans": loans, "addresses": addresses,
         "exceptions": exceptions, "callbacks": callbacks, "portals": portals, "libc": libc,
         "longjmp": longjmp, "fibers": fibers}
NESTING = {"callbacks", "libc", "longjmp", "fibers"}  # These hold further statements.
