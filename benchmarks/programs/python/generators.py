def congruential(seed, count):
    for _ in range(count):
        seed = (seed * 75 + 74) % 65537
        yield seed


def differences(numbers):
    last = 0
    for number in numbers:
        yield number - last
        last = number


def main():
    rises = 0
    for difference in differences(congruential(1, 15000000)):
        rises += difference % 10
    print(rises)


main()
