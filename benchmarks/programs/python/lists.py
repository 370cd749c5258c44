def count_primes(limit):
    is_prime = [True] * limit
    primes = []
    for number in range(2, limit):
        if is_prime[number]:
            primes.append(number)
            for multiple in range(number * number, limit, number):
                is_prime[multiple] = False
    return len(primes)


total = 0
for _ in range(100):
    total += count_primes(100000)
print(total)
