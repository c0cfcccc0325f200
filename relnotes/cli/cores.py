"""Sharing long work between the processor's cores. Threads would take turns on one."""

import os
import pickle
import sys
import threading
from collections.abc import Callable, Mapping
from typing import TypeVar

T = TypeVar("T")
R = TypeVar("R")

_MOST_PROCESSES = 4
_WORTH_A_PROCESS = 1500
_MOST_TASKS = 256  # Each is one byte in a pipe.


def spread(work: Callable[[list[T]], list[R]], sizes: Mapping[T, int]) -> list[R]:
    """`work(list(sizes))`, where `work` gives one result for each item and changes nothing.

    What fails in another process is done again here, so errors are raised as ever.
    """
    processes = min(_MOST_PROCESSES, len(sizes), sum(sizes.values()) // _WORTH_A_PROCESS)
    if processes < 2 or (processes := min(processes, _usable_cores())) < 2:
        return work(list(sizes))
    items = sorted(sizes, key=sizes.__getitem__, reverse=True)
    places = range(len(items))
    # Each process takes the largest task that is left, so that all end together.
    tasks, filling = os.pipe()
    os.write(filling, bytes(places[:_MOST_TASKS]))
    os.close(filling)

    def take_tasks() -> dict[int, R]:
        results: dict[int, R] = {}
        while task := os.read(tasks, 1):
            own = places[task[0] :: _MOST_TASKS]
            results |= zip(own, work([items[place] for place in own]), strict=True)
        return results

    try:
        others = [_in_another_process(take_tasks) for _ in range(processes - 1)]
        done = take_tasks()
    finally:
        os.read(tasks, _MOST_TASKS)  # After an error, the others find no more to do.
        os.close(tasks)
    for collect in others:
        done |= collect() or {}
    results = {items[n]: done[n] if n in done else work([items[n]])[0] for n in places}
    return [results[item] for item in sizes]


def _usable_cores() -> int:
    """Only Linux copies a process safely, and only while no other thread may hold a lock."""
    if sys.platform != "linux":
        return 1
    for thread in threading.enumerate():
        if thread is not threading.current_thread() and not thread.daemon:
            thread.join(timeout=1)
    return len(os.sched_getaffinity(0)) if threading.active_count() == 1 else 1


def _in_another_process(work: Callable[[], R]) -> Callable[[], R | None]:
    """Starts it, and gives a function that waits for its result; None if it failed."""
    reading, writing = os.pipe()
    try:
        child = os.fork()
    except OSError:
        return lambda: None
    if child == 0:
        try:
            os.close(reading)
            with os.fdopen(writing, "wb") as pipe:
                pickle.dump(work(), pipe)
            os._exit(0)
        finally:
            os._exit(1)
    os.close(writing)

    def collect() -> R | None:
        with os.fdopen(reading, "rb") as pipe:
            data = pipe.read()
        return None if os.waitpid(child, 0)[1] else pickle.loads(data)

    return collect
