"""Side-by-side timing, shared by the benchmarks."""

import os
import subprocess
import sys
import time

# A process inherits its parent's peak memory, so a small one stands in between.
_MEASURE = """
import resource, subprocess, sys, time
start = time.perf_counter()
subprocess.run([sys.executable, *sys.argv[1:]], capture_output=True, check=True)
print(time.perf_counter() - start, resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss / 1024)
"""


def fresh_process(*arguments, python=sys.executable, env=None):
    """The seconds and peak megabytes of Python with these arguments."""
    command = [python, "-c", _MEASURE, *map(str, arguments)]
    report = subprocess.check_output(command, env=os.environ | (env or {}))
    return tuple(map(float, report.split()))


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
