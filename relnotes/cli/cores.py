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


def spread(work: Callable[[list[T]], list[R]], sizes: Mapping[T, int]) -> list[R]:
    """`work(list(sizes))`, where `work` gives one result for each item and changes nothing.

    A share that fails in another process is done again here, so errors are raised as ever.
    """
    shares = _shares(sizes)
    for thread in threading.enumerate() if len(shares) > 1 else ():
        if thread is not threading.current_thread() and not thread.daemon:
            thread.join(timeout=5)
    # A copy of the process would inherit the locks that another thread holds.
    if len(shares) == 1 or threading.active_count() > 1:
        return work(list(sizes))
    others = [(share, _start(work, share)) for share in shares[1:]]
    done = dict(zip(shares[0], work(shares[0]), strict=True))
    for share, collect in others:
        done |= zip(share, collect() or work(share), strict=True)
    return [done[item] for item in sizes]


def _shares(sizes: Mapping[T, int]) -> list[list[T]]:
    """About equal in size. Only Linux copies a process safely and quickly."""
    cores = len(os.sched_getaffinity(0)) if sys.platform == "linux" else 1
    count = min(cores, _MOST_PROCESSES, len(sizes), sum(sizes.values()) // _WORTH_A_PROCESS)
    shares: list[list[T]] = [[] for _ in range(max(count, 1))]
    totals = [0] * len(shares)
    for item in sorted(sizes, key=sizes.__getitem__, reverse=True):
        least = totals.index(min(totals))
        shares[least].append(item)
        totals[least] += sizes[item]
    return shares


def _start(work: Callable[[list[T]], list[R]], share: list[T]) -> Callable[[], list[R] | None]:
    reading, writing = os.pipe()
    try:
        child = os.fork()
    except OSError:
        return lambda: None
    if child == 0:
        try:
            os.close(reading)
            with os.fdopen(writing, "wb") as pipe:
                pickle.dump(work(share), pipe)
            os._exit(0)
        finally:
            os._exit(1)
    os.close(writing)

    def collect() -> list[R] | None:
        with os.fdopen(reading, "rb") as pipe:
            data = pipe.read()
        return None if os.waitpid(child, 0)[1] else pickle.loads(data)

    return collect
