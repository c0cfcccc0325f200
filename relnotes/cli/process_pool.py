"""Sharing long work between the processor's cores. Threads would take turns on one."""

import multiprocessing
import os
import signal
import sys
import threading
from collections.abc import Callable, Sequence
from concurrent.futures import BrokenExecutor, ProcessPoolExecutor
from typing import Any, TypeVar

T = TypeVar("T")
R = TypeVar("R")

_MOST_PROCESSES = 4
_WORTH_A_PROCESS = 1500

# In a worker: the function for each item. It comes with the fork, since it cannot be pickled.
_work: Callable[[int], Any]


def map_in_parallel(
    work: Callable[[Sequence[T]], list[R]], items: Sequence[T], costs: Sequence[int]
) -> list[R]:
    """Return `work(items)`, where `work` gives one result for each item and changes nothing.

    No other thread may be running, since a forked process would keep its locks.
    """
    processes = min(_MOST_PROCESSES, _cores(), len(items), sum(costs) // _WORTH_A_PROCESS)
    if processes < 2:
        return work(items)
    try:
        return _map_in_pool(lambda index: work([items[index]])[0], costs, processes)
    except (BrokenExecutor, OSError):  # A worker was killed, or the system allows none.
        return work(items)


def _map_in_pool(work: Callable[[int], R], costs: Sequence[int], processes: int) -> list[R]:
    fork = multiprocessing.get_context("fork")
    pool = ProcessPoolExecutor(processes, fork, initializer=_start_worker, initargs=(work,))
    # The largest go first, so that all processes end together.
    order = sorted(range(len(costs)), key=costs.__getitem__, reverse=True)
    try:
        futures = {index: pool.submit(_run, index) for index in order}
        return [futures[index].result() for index in range(len(costs))]
    finally:
        pool.shutdown(cancel_futures=True)


def _cores() -> int:
    if sys.platform != "linux":  # Only there is a fork safe.
        return 1
    return len(os.sched_getaffinity(0))


def _start_worker(work: Callable[[int], Any]) -> None:
    global _work
    _work = work
    signal.signal(signal.SIGINT, signal.SIG_DFL)  # Only the first process speaks of Ctrl-C.
    threading.Thread(target=_end_with_parent, daemon=True).start()


def _end_with_parent() -> None:
    """A pool's workers would wait for ever for a parent that was killed."""
    parent = multiprocessing.parent_process()
    assert parent is not None
    parent.join()
    signal.raise_signal(signal.SIGTERM)


def _run(index: int) -> Any:
    return _work(index)
