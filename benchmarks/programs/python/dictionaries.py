def count_words(words, rounds):
    counts = {}
    totals = {"words": 0, "letters": 0}
    for _ in range(rounds):
        for word in words:
            counts[word] = counts.get(word, 0) + 1
            totals["words"] += 1
            totals["letters"] += len(word)
    print(len(counts), counts[words[0]], totals)


def main():
    words = []
    for number in range(2000):
        words.append("word" + str(number * number % 701))
    count_words(words, 4000)


main()
