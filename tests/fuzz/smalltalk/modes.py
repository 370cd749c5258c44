"""Random options for the JIT and the heap, and how long a program must run to get hot."""

from typing import NamedTuple

FORGETFUL = {
    "epoch_time": [20_000, 1_000_000], "idle_epochs": [1, 2], "memory_epochs": [1, 4],
    "chore_interval": [1, 5000], "location_limit": [8, 200], "cache_limit": [500, 20_000],
    "checkpoint_interval": [1, 7], "sample_interval": [1, 20_000], "sample_rarity": [1],
    "fewest_samples": [2, 16], "patience": [1], "patience_per_operation": [1],
}


class Mode(NamedTuple):
    jit: list
    heap: list
    rounds: int
    cost: int


def chance(random, probability, *options):
    return list(options) if random.random() < probability else []


def thresholds(random, most, may_stay):
    """In half of the modes tracelets come first, and in some of those they are never outgrown."""
    tracelets = chance(random, 0.5, f"tracelet_threshold={random.randint(1, (most + 1) // 2)}")
    most *= random.choice([2, 4, 10_000 if may_stay else 4]) if tracelets else 1
    return [*tracelets, *(f"{name}threshold={random.randint(1, most)}"
                          for name in ("", "function_", "bridge_"))]


def forgetful(random):
    """Makes the JIT drop, sample and retrace its code all the time."""
    return [f"tune={name}:{random.choice(values)}" for name, values in FORGETFUL.items()]


def random_mode(random, passes):
    pace = random.choices(["eager", "warm", "tier 2", "defaults", "stress"], [32, 28, 26, 6, 8])[0]
    heap = [*chance(random, 0.75, f"eden={random.choice(['16K', '16K', '64K', '256K'])}"),
            *chance(random, 0.3, "compactor=pig"), *chance(random, 0.4, "restless")]
    if pace == "defaults":
        return Mode(chance(random, 0.5, "sync", "tier=1"), heap, 8000, 20)

    jit = ["budget=100", *chance(random, 0.3, *forgetful(random)),
           *thresholds(random, 4 if pace in ("eager", "stress") else 25, pace != "tier 2"),
           *chance(random, 0.3, "verify"),
           # Tier 2 then inlines every callee that it can, even one that mostly leaves its code.
           *chance(random, 0.7, "tune=rare_leak:1", "tune=rare_call:1000000",
                   "tune=most_inlined_rounds:1000000"),
           *chance(random, 0.25, f"fail_guards={random.choice([3, 20, 200, 2000])}"),
           # Most of the time goes into long traces.
           *chance(random, 0.65, f"trace_limit={random.choice([30, 100, 400, *[2500] * 6])}"),
           *chance(random, 0.05, "check"),
           *chance(random, 0.05, "budget=20"),
           *chance(random, 0.3, *(f"disable={name}"
                                  for name in random.sample(passes, random.randint(1, 3))))]
    if pace == "tier 2":  # LLVM takes most of the time of these, so their programs are smaller.
        jit += [*chance(random, 0.8, "sync"), f"tier2_threshold={random.choice([60, 150, 400])}"]
        return Mode(jit, heap, 400, 30)
    jit.append("tier=1")
    if pace == "stress":
        return Mode(jit, [*heap, "stress", *chance(random, 0.3, "verify")], 24, 60)
    return Mode(jit, heap + chance(random, 0.25, "verify"), 50 if pace == "eager" else 250, 200)
