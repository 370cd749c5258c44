"""Finds the selectors and globals that the kernel's methods name, but that do not exist."""

import re

from kernel_source import HEADING, PHARO, SOM, Method

TOKEN = re.compile(r"""\s+|"[^"]*"|(
    \#?'(?:[^']|'')*' | \$. | \#[(\[] | \#[\w:]+ | \#[-+*/\\<>=~@%&|,?!]+ | := | :\w+
    | (?<![\w)\]])-?\d\w*(?:\.\d\w*)?(?:(?<=e)-\d+)? | \w+(?::(?!=))? | [-+*/\\<>=~@%&|,?!]+ | .)
""", re.X | re.S)
CLASS_OF = {"system": "System", "Transcript": "NonInteractiveTranscript"}


def is_binary(token):
    return re.fullmatch(r"[-+*/\\<>=~@%&|,?!]+", token)


def sends_in(tokens):
    """Reads up to an unmatched bracket. Yields each selector with its receiver, if that is a single
    token, and each capitalized variable with no selector."""
    operand = None  # The last one, or "" if it was more than a token. None if one is awaited.
    whole = keyword_receiver = None  # The first is the operand that a binary message would go to.
    keywords = ""
    for token in tokens:
        if token in (".", ";", ")", "]", "}"):
            if keywords:
                yield keyword_receiver, keywords
            if token in ")]}":
                return
            keywords, operand = "", None if token == "." else ""
            whole = operand
        elif token in ("^", ":=") or token.startswith(":"):
            operand = whole = None
        elif token == "|" and operand is None:  # It ends a block's parameters, or is at locals.
            continue
        elif re.fullmatch(r"\w+:", token):
            keyword_receiver = keyword_receiver if keywords else whole
            keywords, operand, whole = keywords + token, None, None
        elif operand is not None:
            yield whole if is_binary(token) else operand, token
            operand, whole = None if is_binary(token) else "", ""
        else:
            if token in ("#(", "#["):
                depth = 1
                while depth:
                    inner = next(tokens)
                    depth += (inner in ("(", "#(", "[", "#[")) - (inner in (")", "]"))
            elif token in "([{":
                yield from sends_in(tokens)
            elif token[0].isupper():
                yield token, None
            operand = token if token[0].isalpha() else ""
            whole = operand if whole is None else ""


def sends_of(method):
    body = " ".join(filter(None, TOKEN.findall(method.source[HEADING.match(method.source).end():])))
    body = re.sub(r"(^\( |\[ |\| )\|( \w+)+ \|", r"\1", body)  # Locals.
    return sends_in(filter(None, TOKEN.findall(body)))


def unknown_names(classes, methods):
    """A send to self may be for a subclass, and one to an unknown receiver for any class."""
    kernel = classes.kernel_methods()
    selectors = {PHARO: {method.selector for method in kernel if method.dialect == PHARO},
                 SOM: {method.selector for method in kernel}}
    heirs = {}
    for name in classes.kernel_names:
        for cls in name, f"{name} class":
            for ancestor in classes.ancestry(cls):
                heirs.setdefault(ancestor, []).append(cls)
    class_of = {name: f"{name} class" for name in classes.kernel_names} | CLASS_OF

    for method in methods:
        dialect = SOM if method.file.endswith(SOM) else PHARO
        # In a clash, super is the way to Pharo's meaning in the same class.
        above = method.holder if method.dialect == SOM else classes.superclass[method.holder]
        known = {"self": heirs[method.holder], "super": [above]}
        for receiver, selector in dict.fromkeys(sends_of(method)):
            candidates = [class_of[receiver]] if receiver in class_of else known.get(receiver)
            if selector is None:
                if receiver not in class_of:
                    yield f"{method} names {receiver}, which does not exist"
            elif selector not in selectors[dialect]:
                yield f"{method} sends #{selector}, which no class has"
            elif candidates and not any(classes.lookup(cls, selector, dialect)
                                        for cls in candidates):
                yield f"{method} sends #{selector} to {receiver}, which does not understand it"


def faults_of_names(classes):
    slips = Method("Set", "slips", (), False, "kernel/Slips.st",
                   "slips = ( | a | a := Sett new: 1 siz. self at: #(b c) numerator; + 1."
                   " [ :b | self numerator. Set with: b; size: $' ifNone: 2 ]. Set keys )")
    assert len(list(unknown_names(classes, [slips]))) == 5, "the search itself is broken"
    return list(unknown_names(classes, classes.kernel_methods()))
