class Complex:
    def __init__(self, real, imaginary):
        self.real = real
        self.imaginary = imaginary

    def plus(self, other):
        return Complex(self.real + other.real, self.imaginary + other.imaginary)

    def squared(self):
        return Complex(self.real * self.real - self.imaginary * self.imaginary,
                       2.0 * self.real * self.imaginary)

    def norm(self):
        return self.real * self.real + self.imaginary * self.imaginary


def escape_time(point):
    value = point
    steps = 0
    while steps < 100 and value.norm() < 4.0:
        value = value.squared().plus(point)
        steps += 1
    return steps


def main():
    total = 0
    for row in range(300):
        for column in range(300):
            total += escape_time(Complex(column / 120 - 2.0, row / 120 - 1.25))
    print(total)


main()
