"""Side-by-side timing, shared by the benchmarks."""

import time


def best_seconds(*contestants, rounds=5):
    """Each function's fastest run. They take turns, after one warm-up, so drift hits all alike."""
    for run in contestants:
        run()
    best = [float("inf")] * len(contestants)
    for _ in range(rounds):
        for position, run in enumerate(contestants):
            start = time.perf_counter()
            run()
            best[position] = min(best[position], time.perf_counter() - start)
    return best
