def unbound(binds):
    if binds:
        late = 1
    return late


def endless(depth):
    return endless(depth + 1)


def reentrant():
    yield next(busy)


def grow(table):
    for key in table:
        table[key + 1] = 0


def attempt(case):
    if case == 0:
        return [][0]
    if case == 1:
        return {}["key"]
    if case == 2:
        return 1 % 0
    if case == 3:
        return 1 + "a"
    if case == 4:
        return unbound(False)
    if case == 5:
        return attempt.nothing
    if case == 6:
        return endless(0)
    if case == 7:
        return attempt()
    if case == 8:
        return next(busy)
    if case == 9:
        return next(busy)
    if case == 10:
        return grow({0: 0})
    raise Exception


busy = reentrant()
kinds = [IndexError, KeyError, ZeroDivisionError, TypeError, NameError, AttributeError,
         RecursionError, ValueError, StopIteration, RuntimeError, Exception]
for number in range(12):
    try:
        attempt(number)
    except KeyError as error:
        print("no", error)
    except Exception as error:
        found = []
        for kind in kinds:
            found.append(isinstance(error, kind))
        print(number, found)
