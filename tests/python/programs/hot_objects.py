class Animal:
    legs = 4

    def __init__(self, weight):
        self.weight = weight

    def load(self):
        return self.weight // self.legs + self.extra()

    def extra(self):
        return 0


class Bird(Animal):
    legs = 2

    def __init__(self, weight, span):
        Animal.__init__(self, weight)
        self.span = span

    def extra(self):
        return self.span


def heavier(self):
    return 100


def main():
    animals = [Animal(40), Bird(3, 7), Animal(9)]
    total = 0
    for step in range(1500):
        animal = animals[step % 3]
        animal.weight += 0.5
        total += animal.load() + Bird(step, 1).load()
        if step == 500:
            Animal.extra = heavier
        if step == 700:
            animals[0].legs = 3
        if step == 900:
            del animals[0].legs
        if step % 300 == 0:
            print(total, isinstance(animal, Bird), isinstance(animal, Animal))


main()

# Classes die, and new ones take their addresses.
total = 0
for number in range(300):
    class Short(Animal):
        legs = number + 1
    total += Short(1000).load()
print(total)
