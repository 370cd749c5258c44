class Refusal(Exception):
    def __init__(self, amount):
        self.amount = amount


def withdraw(amount):
    if amount % 16 == 0:
        raise Refusal(amount)
    return amount


def pay(amount):
    return withdraw(amount) - 1


def main():
    balance = 0
    for amount in range(3000000):
        try:
            balance += pay(amount)
        except Refusal as refusal:
            balance -= refusal.amount
    print(balance)


main()
