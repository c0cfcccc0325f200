"""Sharing long work between the processor's cores. Threads would take turns on one."""

import os
import pickle
import signal
import sys
import threading
import time
from collections.abc import Callable, Iterator, Mapping
from contextlib import ExitStack, contextmanager, suppress
from typing import NoReturn, TypeVar, cast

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
    if processes < 2 or (processes := min(processes, usable_cores())) < 2:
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

    with ExitStack() as stack:
        stack.callback(os.close, tasks)
        others = [stack.enter_context(elsewhere(take_tasks)) for _ in range(processes - 1)]
        done = take_tasks()
        for collect in others:
            done |= collect() or {}
    results = {items[n]: done[n] if n in done else work([items[n]])[0] for n in places}
    return [results[item] for item in sizes]


def usable_cores() -> int:
    """Only Linux copies a process safely, and only while no other thread may hold a lock."""
    if sys.platform != "linux":
        return 1
    for thread in threading.enumerate():
        if thread is not threading.current_thread() and not thread.daemon:
            thread.join(timeout=1)
    return len(os.sched_getaffinity(0)) if threading.active_count() == 1 else 1


@contextmanager
def elsewhere(work: Callable[[], R]) -> Iterator[Callable[[], R | None]]:
    """Starts it in another process, and gives a function that waits; None means it failed."""
    reading, writing = os.pipe()
    try:
        child = os.fork()
    except OSError:
        child = None
    if child == 0:
        os.close(reading)
        _work_and_exit(work, writing)
    os.close(writing)
    with os.fdopen(reading, "rb") as pipe:

        def collect() -> R | None:
            with suppress(EOFError, pickle.UnpicklingError):
                return cast(R, pickle.load(pipe))
            return None

        try:
            yield collect
        finally:
            if child:
                os.kill(child, signal.SIGKILL)
                os.waitpid(child, 0)


def _work_and_exit(work: Callable[[], object], writing: int) -> NoReturn:
    def end_with_parent() -> None:
        while os.getppid() == parent:
            time.sleep(0.2)
        os._exit(1)

    try:
        parent = os.getppid()
        threading.Thread(target=end_with_parent, daemon=True).start()
        with os.fdopen(writing, "wb") as pipe:
            pipe.write(pickle.dumps(work()))
    finally:
        os._exit(0)
