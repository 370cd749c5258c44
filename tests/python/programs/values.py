print(1 + 2 * 3, (1 + 2) * 3, 10 - 3 - 2, -2 * -3, 7 / 2, 1e16, 1.5e-7, 100.0, -0.0)
for a in [7, -7, 7.5, -7.5, 0]:
    for b in [2, -2, 0.5]:
        print(a // b, a % b, a < b, a <= b, a > b, a >= b, a == b, a != b)
print(None, True, not 0, not "a", [] or 3, 1 and {}, 0 and 1 // 0, None is None, [] is not None)
print(int(2.9), int(-2.9), str(12) + "x", len(range(10, 0, -3)), len(range(3, 3)), len(range(5)))
print("a\tb", ["it's", 'say "x"', "a\n", "\\"], "ab" * 3, "abc"[-1], "b" in "abc", "a" < "ab")
print(", ".join(["x", "y", "z"]), "".join([]), [0] * 3, [1] * -1)

items = [1, 2, 3]
items.append(items)
print(items, items.pop() is items, items.pop(0), 3 in items, 4 not in items)
items[-1] += 10
del items[0]
print(items, [1, [2]] == [1, [2]], {"a": [1]} == {"a": [1]}, {1: 2} == {2: 1})

table = {"b": 1, "a": 2, 3: None}
del table["b"]
table["b"] = table.get("c", 9)
table["a"] *= 4
for key in table:
    print(key, table[key], table.get(key))
for letter in "hi":
    print(letter)


def noted(value):
    print("evaluated", value)
    return value


noted(table)[noted("k")] = noted(1)
noted(table)[noted("k")] += noted(2)

count = 0


def bump():
    global count
    count += 1
    if count == 1:
        return "one"
    elif count == 2:
        return "two"
    else:
        return


print(bump(), bump(), bump())
