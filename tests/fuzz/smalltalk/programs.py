"""Whole random programs: classes, a loop that makes their methods hot, and changes on the way."""

from pathlib import Path

from grammar import CLASSES, EDGES, FIRST_LEAF, FLOATS, FRACTIONS, LAYERS, METHODS, Scope, message

PRELUDE = (Path(__file__).parent / "prelude.st").read_text(encoding="utf-8")
FIELDS = {"n": "num", "m": "num", "link": "node", "items": "array", "action": "block",
          "text": "text"}
CLASS_VARIABLES = {"Count": "num", "Label": "text", "Latest": "any"}
BASE = """Base = (
| {fields} |
initialize = ( m := 3 )
start: value = (
n := value. link := self. items := GArray. action := GBlock. text := GText
)
n = ( ^ n )
n: value = ( n := value )
m = ( ^ m )
link = ( ^ link )
link: node = ( link := node )
items = ( ^ items )
action = ( ^ action )
digest = ( ^ self brief + n brief + m brief + link brief + Count brief + Label digest )
+ other = ( "Else a node that is its own n would recurse for ever." ^ n tame + other )
ifTrue: yes ifFalse: no = ( ^ n index > 2 ifTrue: [ yes value ] ifFalse: [ no value ] )
----
| {class_variables} |
initialize = ( Count := 1. Label := 'label' copy )
with: value = ( ^ self new start: value )
)
"""
GLOBALS = """World start.
system global: #GNumber put: 5; global: #GText put: 'text' copy.
Smalltalk at: #GArray put: { 4. 3. 2. 1 }.
system global: #GBlock put: [ :x | x tame + 1 ]; global: #GNode put: (Node with: 1).
system global: #GNodes put: { GNode. C1 with: 2. C2 with: 3. C3 with: 4 }.
system global: #GList put: (OrderedCollection withAll: GArray); global: #GSet put: Set new.
system global: #GMap put: Dictionary new; global: #GStream put: (WriteStream on: '').
"""
ENDING = "World see: GNode; see: GList; see: GSet; see: GMap; see: GStream; census; report.\n"
KERNEL_CHANGES = [
    "Float extend ( * other = ( ^ self + other ) )",
    "Fraction extend ( + other = around L1 ( ^ (proceed + other) floor ) )",
    "Integer compile: '/ other ^ self quo: other'",
    "Integer extend ( abs = ( ^ self + 1 ) )",
    "Integer extend ( bitXor: other = around L0 ( ^ (proceed bitXor: other) + 1 ) )",
    "Integer extend ( - other = after L1 ( World tick ) )",
    "Array extend ( sum = before L2 ( World see: self ) )",
    "Base extend ( ifNil: a ifNotNil: b = ( ^ a value ) )",
    "Base extend ( doesNotUnderstand: selector arguments: all = ( ^ all size ) )",
    "Base extend ( doesNotUnderstand: message = ( ^ message numArgs ) )",
    "Base extend ( initialize = ( m := Count ) )",
    "Base extend ( = other = ( ^ self class == other class ) hash = ( ^ 1 ) )",
    "UndefinedObject extend ( + other = ( ^ other ) n = ( ^ 0 ) )",
    "Base extend ( n = ( ^ m ) )",
    "Base extend ( n = after L0 ( ^ thisResult tame + 1 ) )",
]


class Style:
    """What one program favours. Each leaves out some forms and has much of others, so that
    combinations come up which an even mix would hardly ever make."""

    def __init__(self, random):
        self.random = random
        self.floats = random.choice([0, 0, 0.05, 0.4])
        self.fractions = random.choice([0, 0, 0.02, 0.2])
        self.edges = random.choice([0, 0.03, 0.3])
        self.chosen = {}

    def weights(self, forms):
        if id(forms) not in self.chosen:
            self.chosen[id(forms)] = [weight * self.random.choice([0.001, 1, 1, 4])
                                      for weight in forms.values()]
        return self.chosen[id(forms)]


def evaluation(text):
    return "system evaluate: '" + text.replace("'", "''") + "'"


class Program:
    def __init__(self, random):
        self.random = random
        self.style = Style(random)

    def some(self, items, most):
        return self.random.sample(list(items), self.random.randint(0, most))

    def method_scope(self, cost, rank, result, fields):
        scope = Scope(self.random, self.style, cost, rank, result)
        scope.runs_stored_blocks = rank <= FIRST_LEAF
        kinds = dict.fromkeys(fields, "any") | FIELDS | CLASS_VARIABLES
        scope.variables = [*((name, kind, True) for name, kind in kinds.items()),
                           ("self", "node", False)]
        return scope

    def method(self, signature, cls, fields=(), role=None):
        rank = METHODS.index(signature) + 1
        scope = self.method_scope(signature.cost, rank, signature.result, fields)
        names = [scope.declare(kind) for kind in signature.parameters]
        if role == "around" or (role is None and cls != "Node"):
            scope.onward = ("proceed" if role else "super", signature)
        if role == "after":
            scope.variables.append(("thisResult", signature.result, False))
        refinement = ""
        if role:
            guard = scope.fill("if [ :layers | layers includes: <layer> ] ")
            refinement = scope.fill(f"{role} <layer> ") + self.random.choice(["", "", guard])
        body = scope.locals(self.random.randint(0, 2)) + scope.body()
        return f"{message(signature, names)} = {refinement}( {body}{scope.answer()}\n)\n"

    def recursive_method(self):
        scope = self.method_scope(8, len(METHODS), "num", ())
        scope.variables += [("k", "num", False), ("from", "num", False)]
        return scope.fill("down: k from: from = (\nk < 1 ifTrue: [ ^ from ].<body>"
                          "^ ((<node> down: k - 1 from: <tamed>) + <num>) tame\n)\n")

    def partial_method(self, cls):
        role = self.random.choice(["before", "around", "around", "after"])
        return self.method(self.random.choice(METHODS), cls, role=role)

    def base_class(self):
        fields = [*FIELDS, *self.some(["spare", "other"], 2)]
        shared = [*CLASS_VARIABLES, *self.some(["Spare"], 1)]
        return BASE.format(fields=" ".join(self.random.sample(fields, len(fields))),
                           class_variables=" ".join(self.random.sample(shared, len(shared))))

    def definition(self, cls):
        fields = self.some([f"{letter}{cls}" for letter in "pqr"], 3)
        is_root = cls == "Node"
        parent = "Base" if is_root else self.random.choice(CLASSES[:CLASSES.index(cls)])
        methods = [self.method(signature, cls, fields)
                   for signature in (METHODS if is_root else self.some(METHODS, 3))]
        methods += [self.partial_method(cls) for _ in range(self.random.randint(0, 2))]
        if is_root:
            methods.append(self.recursive_method())
        return f"{cls} = {parent} (\n| {' '.join(fields)} |\n{''.join(methods)})\n"

    def change(self, scope):
        pick = self.random.choice
        cls, layer = pick(CLASSES), pick(LAYERS)
        odd = pick([pick(FLOATS), pick(FLOATS), pick(EDGES), pick(EDGES), pick(FRACTIONS), "nil",
                    "'four'", "GNode"])
        return pick([
            lambda: f"system global: #GNumber put: {odd}",
            lambda: scope.fill(f"<node> n: {odd}"),
            lambda: f"Base classVarNamed: #Count put: {odd}",
            lambda: scope.fill(f"GArray at: <index> put: {odd}"),
            lambda: f"{scope.variable('num', must_be_assignable=True)} := {odd}",
            lambda: scope.fill(pick(["system global: #GNode put: <node>",
                                     "system global: #GBlock put: <block>",
                                     "system global: #GArray put: <array>"])),
            lambda: scope.fill(pick(["system global: #GList put: <list>", "GSet become: <set>",
                                     "system global: #GMap put: <map>", "GMap become: <map>",
                                     "(World recent: <index>) <become> Item new"])),
            lambda: evaluation(f"{cls} extend ( {self.method(pick(METHODS), cls)})"),
            lambda: evaluation(f"{cls} extend ( {self.partial_method(cls)})"),
            lambda: evaluation(pick([self.base_class, lambda: self.definition(cls)])()),
            lambda: evaluation(pick(KERNEL_CHANGES)),
            lambda: f"{pick(CLASSES[1:])} removeSelector: #{pick(METHODS).selector}",
            lambda: f"{layer} isActive ifTrue: [ {layer} deactivate ] "
                    f"ifFalse: [ {layer} activate ]",
            lambda: scope.fill(pick(["GNode <become> <node>", "<node> <become> <node>",
                                     "GArray <become> <array>", "<block> <become> <block>",
                                     "<text> <become> <text>", "<node> <become> <array>",
                                     "GNodes elementsExchangeIdentityWith: "
                                     "(GNodes collect: [ :each | <cls> with: <small> ])"])),
            lambda: scope.fill(pick(["<node> pin", "GNode unpin", "World census", "World census",
                                     "Layer useHints: <bool>"])),
        ])()

    def scheduled_change(self, scope, rounds):
        scope.purse.left = 12
        period = self.random.randint(rounds // 12 + 2, rounds // 3 + 2)
        moment = self.random.choice([f"round = {self.random.randint(rounds // 5, rounds - 3)}"] * 2
                                    + [f"round % {period} = 0"])
        runner = self.random.choice(["later", "try"])
        return f"{moment} ifTrue: [ World {runner}: [ {self.change(scope)} ] ].\n"

    def main_loop(self, rounds, cost):
        """Its variables are those of a script or of a block, which are kept in different ways."""
        scope = Scope(self.random, self.style, cost)
        first_values = {"num": "1", "node": "GNode", "array": "GArray", "any": "nil"}
        names = {scope.declare(kind, is_assignable=True): first_values[kind]
                 for kind in ["num", "num", "node", "array", "any"]}
        text = f"| {' '.join(names)} |\n" + "".join(f"{n} := {v}.\n" for n, v in names.items())
        scope.variables += [("round", "num", False)] * 2

        lines = []
        for _ in range(count := self.random.randint(1, 4)):
            scope.purse.left = cost / count
            work = scope.fill(self.random.choice(["<body>", "<body> World see: <num>"]))
            signature = self.random.choice(METHODS[0 if cost > 100 else FIRST_LEAF - 1:])
            call = scope.fill("World see: (<node> ") + scope.message(signature) + ")"
            lines += self.random.sample([f"{work}", call], self.random.randint(1, 2))
        lines = [line.rstrip(".\n") for line in lines]
        if self.random.random() < 0.6:
            work = "".join(f"World try: [ {line} ].\n" for line in lines)
        else:
            work = "".join(f"{line}.\n" for line in lines)
        changes = "".join(self.scheduled_change(scope, rounds)
                          for _ in range(self.random.randint(1, 7)))
        # After an error the loop starts again, so that no handler need be made in each round.
        text += (f"[ next <= {rounds} ] whileTrue: [ World try: [\n"
                 f"next to: {rounds} do: [ :round |\nnext := round + 1.\n"
                 f"round % {rounds // 8} = 0 ifTrue: [ World report ].\n"
                 f"{changes}{work}World tick.\n] ] ].\n"
                 + "".join(f"World see: {name}.\n" for name in names))
        return "| next |\nnext := 1.\n" + self.random.choice([text, f"[ {text}] value.\n"])

    def text(self, rounds, cost):
        """`cost` is about how many forms a round evaluates."""
        return "".join([PRELUDE, self.base_class(), *map(self.definition, CLASSES), GLOBALS,
                        self.main_loop(rounds, cost), ENDING])
