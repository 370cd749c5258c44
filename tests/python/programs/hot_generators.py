def upto(limit):
    number = 0
    while True:
        if number == limit:
            return
        yield number
        number += 1


def multiples(numbers, factor):
    for number in numbers:
        if number % factor != 0:
            continue
        yield [number]


def guarded(boxes):
    for box in boxes:
        try:
            yield 100 // (box[0] % 5)
        except ZeroDivisionError:
            yield -1
            yield -2


def leaves(depth):
    if depth == 0:
        yield 1
        return
    for _ in range(2):
        for leaf in leaves(depth - 1):
            yield leaf + 1


for factor in [1, 2, 13]:
    total = 0
    numbers = guarded(multiples(upto(900), factor))
    for item in numbers:
        total += item
        if total > 30000:
            break
    print(total, next(numbers, "ended"))
total = 0
for leaf in leaves(7):
    total += leaf
print(total)
