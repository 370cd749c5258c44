options = {"step": 1}


def main():
    seed = 1
    table = {}
    queue = []
    for step in range(2000):
        seed = (seed * 75 + 74) % 65537
        key = "k" + str(seed % 50)
        if key in table and seed % 3 == 0:
            del table[key]
        else:
            table[key] = table.get(key, 0) + options["step"] + options.get("bonus", 0)
        if step % 1000 < 600:
            queue.append([key, step])
        else:
            queue.pop()
        if step == 1200:
            del options["step"]
            options["bonus"] = 10
            options["step"] = 2
    print(table, len(queue), queue[-1])


main()
