class Small(Exception):
    pass


class Large(Exception):
    pass


def check(number):
    if number == 1900:
        raise Large("at " + str(number))
    if number % 7 == 0:
        raise Small
    return number


def checked(limit):
    for number in range(limit):
        try:
            yield check(number)
        except Small:
            continue


def main():
    total = 0
    for number in checked(2000):
        try:
            try:
                total += [number, check(number + 1)][1]
            except KeyError:
                print("not this one")
        except Small:
            total -= 1
        if number % 500 == 0:
            print(total)


main()
