class OutOfStock(Exception):
    pass


class Inventory:
    def __init__(self):
        self.stock = {}

    def add(self, item, count):
        self.stock[item] = self.stock.get(item, 0) + count

    def take(self, item):
        if item not in self.stock:
            raise OutOfStock("no " + item + " is left")
        self.stock[item] -= 1
        if self.stock[item] == 0:
            del self.stock[item]

    def lines(self):
        for item in self.stock:
            yield str(self.stock[item]) + " x " + item


shop = Inventory()
shop.add("yarn", 2)
shop.add("shuttle", 1)
shop.add("loom", 1)
for wanted in ["shuttle", "yarn", "shuttle"]:
    try:
        shop.take(wanted)
    except OutOfStock as error:
        print(error)
for line in shop.lines():
    print(line)
