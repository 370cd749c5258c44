"""Random Smalltalk statements and expressions that end, and whose values stay small.

Each variable has a kind that it usually holds, so most sends succeed until the program changes.
A method calls only methods of a higher rank. A block that is stored may be run from anywhere, so it
calls only the leaves, and neither it nor they run a stored block. That rules out endless recursion.

A form is a template. `<num>` stands for an expression of that kind, `<=num>` for a variable that
can be assigned, and any other `<name>` for what the method `name` of Scope answers.
"""

import copy
import re
from typing import NamedTuple

import library


class Signature(NamedTuple):
    selector: str
    parameters: tuple
    result: str
    cost: int  # About how many forms a call may evaluate.


METHODS = [
    Signature("m0:", ("num",), "num", 150),
    Signature("m1:with:", ("num", "block"), "num", 90),
    Signature("m2:", ("node",), "node", 60),
    Signature("m3:and:", ("any", "array"), "num", 40),
    Signature("m4:", ("num",), "num", 16),
    Signature("m5", (), "num", 8),
]
FIRST_LEAF = 4
KINDS = ["num", "num", "num", "node", "array", "block", "text", "any"] * 2 + library.KINDS
CLASSES = ["Node", "C1", "C2", "C3"]
LAYERS = ["L0", "L1", "L2"]

EDGES = [sign * (2 ** bits) + step for bits in (7, 8, 30, 31, 32, 53, 59, 60, 61, 62, 63, 64)
         for sign in (1, -1) for step in (-1, 0, 1)]
FLOATS = ["0.0", "-0.0", "0.5", "1.0", "-2.25", "0.1", "3.0e9", "1.0e-19", "1.0e-30", "4.0e19",
          "9007199254740993.0", "1152921504606846976.0", "1.0e308", "5.0e-324", "Float nan"]
FRACTIONS = ["(1/2)", "(-7/3)", "(22/7)", "(1/4294967296)", "(1152921504606846977/2)", "1.25s2"]

LEAVES = {
    "num": ["<number>"],
    "node": ["GNode", "(<cls> with: <small>)"],
    "array": ["GArray", "#(1 2 3 4)", "#(7 -1 0 5 9)"],
    "block": ["GBlock"],
    "text": ["GText", "'abcd'", "'éa→z'", "#name"],
    "any": ["nil", "true", "$a", "<number>", "GNode"],
    "bool": ["(<num> < <small>)", "(<num> > <num>)"],
}

# Each form comes with its weight.
EXPRESSIONS = {
    "num": {
        "(<num> + <num>)": 14, "(<num> - <num>)": 8, "(<num> * <num>)": 8, "(<num> + <small>)": 6,
        "(<num> <division> <divisor>)": 6, "(<num> <division> <num>)": 1,
        "(<whole> <bitwise> <whole>)": 4, "(<whole> <shift>)": 4, "<whole>": 2,
        "(<num> max: <num>)": 1, "<num> <function>": 3, "<num> asFloat <real>": 1,
        "(<bool> ifTrue: [ <num> ] ifFalse: [ <num> ])": 6,
        "(<any> ifNil: [ <num> ] ifNotNil: [ <num> ])": 1, "<any> tame": 2, "GNumber": 3,
        "<node> n": 6, "<node> link m": 2, "(<node> instVarNamed: #n)": 1, "(<node> + <num>)": 1,
        "(<array> at: <index> put: <tamed>)": 1,
        "(<array> at: <index>)": 6, "<array> size": 1, "<array> sum": 1, "<text> size": 1,
        "(<text> at: <index>) value": 1, "<node> identityHash": 0.3,
        "<call_num>": 16, "<run_block>": 6, "<local_call>": 6, "<fold>": 2, "<proceed>": 25,
        "(<=num> := <tamed>)": 2, "<handled>": 4, "<retried>": 0.5, "<signal>": 1,
        "([ <body> <num> ] ensure: [ <body> ])": 1, "([ <body> <num> ] ifCurtailed: [ <body> ])": 1,
        "(<scoped> [ <body> <num> ])": 4, "(World see: <num>)": 1,
        "(World both: [ <pausing> <num> ] and: [ <pausing> <num> ] at: <priority>)": 1,
        "(World terminate: [ [ <pausing> <pausing> ] ensure: [ <body> ] ])": 0.4,
        "(World take: <index> of: [ :out | [ out yield: <num>. <body> out yield: <num> ]"
        " ensure: [ <body> ] ])": 1,
        "World lookAtSenders": 0.6,
        "(<num> % 29 = 0 ifTrue: [ World lookAtSenders ] ifFalse: [ 0 ])": 1,
        "(<node> ifTrue: [ <body> <num> ] ifFalse: [ <num> ])": 0.5,
        "(Dictionary new at: <index> put: <num>; at: 2 ifAbsent: [ <num> ])": 0.3,
        "(OrderedCollection new add: <num>; addFirst: <num>; removeLast)": 0.3,
    },
    "node": {
        "(<cls> with: <tamed>)": 6, "<node> link": 3, "<node> copy": 1, "<call_node>": 3,
        "(<bool> ifTrue: [ <node> ] ifFalse: [ <node> ])": 3, "(GNodes at: <index>)": 5,
        "((<cls> with: <tamed>) link: <node>; yourself)": 2,
    },
    "array": {
        "{ <tamed>. <tamed>. <small>. <tamed> }": 4, "<node> items": 3, "<array> copy": 1,
        "(Array new: <index> + 3 withAll: <small>)": 1, "<collect>": 1,
    },
    "block": {"<stored_block>": 4, "<node> action": 1},
    "text": {"(<text>, <text>) short": 2, "(<text> + <tamed>) short": 1,
             "(<text> + (<text> charAt: <index>)) short": 1, "<text> asSymbol": 0.3,
             "<text> writable": 2, "(<text> writable at: <index> put: <character>; yourself)": 1},
    "any": {"<tamed>": 4, "<node>": 2, "<array>": 1, "<text>": 1, "<bool>": 1, "<block>": 1,
            "(<bool> ifTrue: [ <any> ])": 2, "<node> class": 0.5},
    "bool": {
        "(<num> <comparison> <num>)": 10, "(<index> = 1)": 5, "(<num> % <period> = 0)": 4,
        "(<any> == <any>)": 1, "(<node> == <node>)": 2, "(<text> = <text>)": 1, "<any> isNil": 1,
        "(<bool> and: [ <bool> ])": 2, "(<bool> or: [ <bool> ])": 2, "<bool> not": 1,
        "(<any> isKindOf: <cls>)": 1, "(<any> respondsTo: #m5)": 0.5, "<layer> isActive": 1,
        "(World isKept: <index>)": 0.5,
    },
}

STATEMENTS = {
    "<=num> := <tamed>": 16, "<=node> := <node>": 4, "<=array> := <array>": 1,
    "<=block> := <block>": 2, "<=text> := <text>": 1, "<=any> := <any>": 3,
    "World see: <num>": 8, "World see: <any>": 3, "World tick": 5,
    "<node> n: <tamed>": 4, "<node> link: <node>": 2, "<array> at: <index> put: <tamed>": 4,
    "[ :it | 0.5 to: 12 do: [ :each | it n: each ] ] value: <node>": 0.5,  # It gets a cell.
    "GNodes at: <index> put: <node>": 1, "<text> writable at: <index> put: <character>": 2,
    "<bool> ifTrue: [ <body> ]": 6, "<bool> ifFalse: [ <body> ] ifTrue: [ <body> ]": 3,
    "<bool> ifTrue: [ <answer> ]": 5, "<bool> ifTrue: [ <signal> ]": 2,
    "<loop>": 9, "<scoped> [ <body> ]": 2, "<handled>": 1,
    "Processor yield": 1, "World critical: [ <pausing> ]": 0.5,
    "World <weak>: <index>": 2, "<node> <become> <node>": 0.4, "<array> <become> <array>": 0.2,
    "<num> % 29 = 0 ifTrue: [ <collection> ]": 0.6,
    "World set: #<=num> to: <tamed> if: <num> % 97 = 0": 0.6,
}

WORDS = {
    "division": ["/", "//", "//", "quo:", "%", "%", "rem:", "\\\\"],
    "divisor": ["1", "2", "3", "7", "16", "-1", "-4", "-5", "1000", "4294967296"],
    "bitwise": ["&", "bitOr:", "bitXor:"],
    "shift": [f"{operator} {distance}" for operator in ("<<", ">>", ">>>")
              for distance in (0, 1, 3, 31, 59, 60, 63, 64)],
    "function": ["abs", "negated", "sign", "squared", "asInteger", "rounded", "floor", "abs sqrt"],
    "real": ["sqrt", "abs sqrt", "sin", "abs ln", "negated"],
    "comparison": ["<", "<=", ">", ">=", "=", "~=", "=="],
    "character": ["$x", "$e", "$é", "$→", "(<text> at: <index>)"],
    "period": ["2", "3", "5", "17"],
    "cls": CLASSES,
    "layer": LAYERS,
    "scoped": ["<layer> activeDuring:", "<layer> activeDuring:", "<layer> inactiveDuring:",
               "Layer with: { <layer>. <layer> } do:", "Layer without: { <layer> } do:"],
    "weak": ["keep", "keep", "drop", "watch"],
    "pausing": ["<body> Processor yield.", "<scoped> [ Processor yield. <body> ]."],
    "priority": ["30", "40", "40", "50"],
    "become": ["become:", "becomeForward:"],
    "collection": ["system scavenge", "system scavenge", "World census"],
    "signal": ["(Note signal: 'note')", "(Note signal: 'note')", "(Fault signal: 'fault')",
               "(<num> / 0)", "<any> unknown", "(<array> at: 9)", "('abcd' at: 1 put: $x)",
               "(<map> at: -99)"],
    "tamed": ["<num> tame", "<num> tame", "(<num> % 1000003) bounded",
              "(<num> rem: 4096) bounded"],
    "whole": ["<num> asInteger", "<num> asInteger", "<num> asInteger as32BitSignedValue",
              "<num> asInteger as32BitUnsignedValue"],
    "index": ["<num> index", "<num> index", "<num> index", "1", "2", "4"],
}

LEAVES |= library.LEAVES
STATEMENTS |= library.STATEMENTS
WORDS |= library.WORDS
for _kind, _forms in library.EXPRESSIONS.items():
    EXPRESSIONS.setdefault(_kind, {}).update(_forms)


class Unavailable(Exception):
    """This form cannot stand here."""


class Purse:
    """The work that one method may still do. All its scopes share it."""

    def __init__(self, cost):
        self.left = cost
        self.names = 0


class Scope:
    """A place in a method: what is in reach there, and how often it runs for each call."""

    def __init__(self, random, style, cost, rank=0, result=None):
        self.random = random
        self.style = style
        self.purse = Purse(cost)
        self.rank = rank  # The lowest that may be called.
        self.result = result  # The kind that `^` answers, if it is allowed.
        self.runs_stored_blocks = True
        self.onward = None  # The `proceed` or `super` send, and its Signature.
        self.variables = []  # Each is a name, a kind, and whether it may be assigned.
        self.repeats = 1
        self.depth = 0

    def inner(self, repeats=1):
        scope = copy.copy(self)
        scope.variables = list(self.variables)
        scope.repeats *= repeats
        return scope

    def declare(self, kind, is_assignable=False):
        self.purse.names += 1
        self.variables.append((f"v{self.purse.names}", kind, is_assignable))
        return self.variables[-1][0]

    def spend(self, cost):
        if self.purse.left < cost * self.repeats:
            raise Unavailable
        self.purse.left -= cost * self.repeats

    # ---- Forms ----

    def fill(self, form):
        return re.sub(r"<(=?\w+)>", lambda match: self.part(match[1]), form)

    def part(self, name):
        if name in EXPRESSIONS:
            return self.expression(name)
        if name in WORDS:
            return self.fill(self.random.choice(WORDS[name]))
        if name.startswith("="):
            return self.variable(name[1:], must_be_assignable=True)
        return getattr(self, name)()

    def one_of(self, forms):
        """None if the method has done enough, or three forms in a row do not fit."""
        for form in self.random.choices(list(forms), self.style.weights(forms), k=3):
            self.depth += 1
            try:
                self.spend(1)
                return self.fill(form)
            except Unavailable:
                pass
            finally:
                self.depth -= 1
        return None

    def variable(self, kind, must_be_assignable=False):
        names = [name for name, its_kind, is_assignable in self.variables
                 if its_kind == kind and (is_assignable or not must_be_assignable)]
        if not names:
            raise Unavailable
        return self.random.choice(names + names[-2:])

    def expression(self, kind):
        if self.random.random() > self.depth * 0.17 - (0.3 if kind == "bool" else 0):
            if text := self.one_of(EXPRESSIONS[kind]):
                return text
        if self.random.random() < 0.8 and any(each[1] == kind for each in self.variables):
            return self.variable(kind)
        return self.fill(self.random.choice(LEAVES[kind]))

    def statement(self):
        return self.one_of(STATEMENTS) or self.fill("World see: <num>")

    def locals(self, count):
        """Declares them here, and gives each its first value."""
        names, lines = [], []
        for kind in self.random.choices([*KINDS, "local block"], k=count):
            value = self.local_block() if kind == "local block" else self.stored(kind)
            names.append(self.declare(kind, is_assignable=kind != "local block"))
            lines.append(f"{names[-1]} := {value}.\n")
        return f"| {' '.join(names)} |\n{''.join(lines)}" if names else ""

    def stored(self, kind):
        return self.part("tamed" if kind == "num" else kind)

    def body(self):
        return "".join(f"\n{self.statement()}." for _ in range(self.random.randint(1, 2))) + "\n"

    # ---- Numbers ----

    def small(self):
        return str(self.random.randint(-3, 12))

    def number(self):
        chance = self.random.random()
        if chance < self.style.floats:
            return self.random.choice(FLOATS)
        if chance < self.style.floats + self.style.fractions:
            return self.random.choice(FRACTIONS)
        return str(self.random.choice(EDGES)) if chance > 1 - self.style.edges else self.small()

    # ---- Sends ----

    def message(self, signature):
        arguments = [self.stored(kind) for kind in signature.parameters]
        return message(signature, arguments)

    def call(self, kind):
        choices = [each for each in METHODS[self.rank:]
                   if each.result == kind and each.cost * self.repeats <= self.purse.left]
        if not choices:
            raise Unavailable
        signature = self.random.choice(choices + choices[:1])
        self.spend(signature.cost / 2)
        if self.random.random() < 0.1:
            arguments = ". ".join(self.stored(each) for each in signature.parameters)
            return self.fill(f"(<node> perform: #{signature.selector} withArguments: ") + \
                f"{{ {arguments} }})"
        return f"({self.expression('node')} {self.message(signature)})"

    def call_num(self):
        if self.rank <= FIRST_LEAF and self.random.random() < 0.15:
            self.spend(20)
            return self.fill("(<node> down: <index> + <index> from: <tamed>)")
        return self.call("num")

    def call_node(self):
        return self.call("node")

    def proceed(self):
        if self.onward is None or self.onward[1].result != "num":
            raise Unavailable
        self.spend(self.onward[1].cost / 2)
        return f"({self.onward[0]} {self.message(self.onward[1])})"

    def answer(self):
        if self.result is None:
            raise Unavailable
        return f"^ {self.stored(self.result)}"

    # ---- Blocks ----

    def closure(self, parameters, ending, repeats=1):
        scope = self.inner(repeats)
        header = "".join(f":{scope.declare(kind)} " for kind in parameters)
        text = scope.locals(self.random.choice([0, 0, 1]))
        if ending == "" or self.random.random() < 0.5:
            text += scope.body()
        return f"[ {header}{'| ' if header else ''}{text}{scope.fill(ending)} ]"

    def stored_block(self):
        scope = self.inner()
        scope.rank = max(self.rank, FIRST_LEAF)
        scope.runs_stored_blocks = False
        scope.onward = None
        scope.variables = [each for each in self.variables if each[1] != "local block"]
        if self.random.random() < 0.8:
            scope.result = None
        return scope.closure(["num"], "<tamed>")

    def run_block(self):
        if not self.runs_stored_blocks:
            raise Unavailable
        self.spend(4)
        return self.fill(self.random.choice(["(<block> value: <num>)", "(<block> cull: <num>)",
                                             "(<block> valueWithArguments: { <num> })"]))

    def local_block(self):
        return self.closure(["num", "num"], "<tamed>", repeats=2)

    def local_call(self):
        self.spend(4)
        return self.fill(f"({self.variable('local block')} value: <num> value: <num>)")

    def fold(self):
        return self.fill("(<array> inject: <num> into: ") + \
            self.closure(["num", "num"], "<tamed>", repeats=4) + ")"

    def collect(self):
        return self.fill("(<array> collect: ") + self.closure(["num"], "<tamed>", repeats=4) + ")"

    def with_key(self):
        """Its key is likely to be used several times."""
        scope = self.inner()
        key = scope.declare("key")
        first, second = (self.random.choice(library.USES_OF_A_KEY).format(key) for _ in range(2))
        return scope.fill(f"([ :{key} | World see: {first}. <body> World see: {second} ]"
                          " value: ") + self.fill("<new_key>) tame")

    def on_each(self):
        return self.closure(["any"], "<tamed>", repeats=6)

    def test_each(self):
        return self.closure(["num"], "<bool>", repeats=6)

    def loop(self):
        self.spend(4)
        edge = self.random.choice(EDGES)
        head = self.random.choice([
            "1 to: <index> do:", "1 to: 4 do:", "<index> downTo: 0 do:", "0.5 to: <index> do:",
            f"{edge - 2} to: {edge + 1} do:", "1 to: 9 by: <index> + 1 do:", "<array> do:",
            "<array> each:", None, None])
        if head is not None:
            return f"{self.fill(head)} {self.closure(['num'], '', repeats=4)}"
        scope = self.inner(4)
        count = scope.declare("num")
        return scope.fill(f"[ | {count} | {count} := 0. [ ({count} := {count} + 1) < 6 "
                          f"and: [ {count} < 3 or: [ <bool> ] ] ] whileTrue: [ <body> ] ] value")

    # ---- Exceptions ----

    def handled(self):
        self.spend(6)
        caught = self.random.choice(["Error", "Note", "Exception", "Note, ZeroDivide"])
        action = self.random.choice([
            "<num>", "<body> <num>", "e return: <num>", "e resume: <tamed>", "e resume: <tamed>",
            "e pass", "e outer", "<bool> ifTrue: [ <answer> ]. <num>", "e retryUsing: [ 5 ]"])
        return self.fill(f"([ <body> <bool> ifTrue: [ <signal> ] ifFalse: [ <num> ] ] "
                         f"on: {caught} do: [ :e | {action} ])")

    def retried(self):
        scope = self.inner(3)
        scope.spend(6)
        tries = scope.declare("num")
        return scope.fill(f"[ | {tries} | {tries} := 0. [ <body> <signal> ] on: Exception do: "
                          f"[ :e | ({tries} := {tries} + 1) < 3 ifTrue: [ e retry ]. 7 ] ] value")


def message(signature, arguments):
    keywords = re.findall(r"\w+:", signature.selector)
    return " ".join(map(" ".join, zip(keywords, arguments))) or signature.selector
