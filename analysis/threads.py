"""Sharing work among the cores."""

import os
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import nullcontext
from functools import cached_property
from typing import TypeVar

Task = TypeVar("Task")
Result = TypeVar("Result")


class UnlockedProperty(cached_property[Result]):
    """A `cached_property` for what threads compute side by side.

    Python 3.11's has one lock for all instances, so the threads would take turns.
    """

    lock = property(lambda _: nullcontext(), lambda *_: None)


def available_cores() -> int:
    """The cores this process may use. Slurm often allots fewer than it lets a job see."""
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    allotted = os.environ.get("SLURM_CPUS_PER_TASK") or os.environ.get("SLURM_CPUS_ON_NODE")
    return min(cores or 1, int(allotted or cores or 1))


def on_threads(
    work: Callable[[Task], Result], tasks: Iterable[Task], threads: int
) -> Iterator[tuple[Task, Result]]:
    """Each task with its result, in order. Only a few are held at once, however many there are.

    Even one thread is not the caller's, which stays free to answer Ctrl-C while a kernel runs.
    """
    pool = ThreadPoolExecutor(threads)
    running: deque[tuple[Task, Future[Result]]] = deque()
    try:
        for task in tasks:
            running.append((task, pool.submit(work, task)))
            if len(running) > 2 * threads:
                oldest, future = running.popleft()
                yield oldest, future.result()
        for task, future in running:
            yield task, future.result()
    finally:
        pool.shutdown(wait=False, cancel_futures=True)
