"""Kernels on a thread pool.

Numba's own `prange` aborts under concurrent callers or after a fork; plain threads survive both.
They also leave the calling thread free to hear Ctrl-C, which it passes on through a flag.
"""

import operator
import threading
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

import numpy as np
from numpy.typing import NDArray

from textemd import progress
from textemd.errors import InputError

Item = TypeVar("Item")
Result = TypeVar("Result")
Stop = NDArray[np.bool_]

_NAME = "textemd"

# For work too short to need interrupting.
NEVER: Stop = np.zeros(1, np.bool_)
NEVER.flags.writeable = False


def thread_count(n_jobs: int | None) -> int:
    """All cores for None and -1, all but one for -2, and so on."""
    if n_jobs == 0:
        raise InputError("n_jobs is 0; give a number of threads, or -1 for all cores")
    if n_jobs is not None and n_jobs > 0:
        return operator.index(n_jobs)
    import joblib  # it knows about containers' CPU quotas

    return max(1, int(joblib.cpu_count()) + 1 + (n_jobs or -1))


def blocks(rows: range, size: int) -> list[range]:
    return [rows[first : first + size] for first in range(0, len(rows), size)]


def run(
    task: Callable[[Item, Stop], Result],
    items: Sequence[Item],
    n_jobs: int | None = 1,
    label: str = "",
) -> list[Result]:
    """`task(item, stop)` for each item. `stop[0]` turns true once nobody wants the result."""
    stop = np.zeros(1, np.bool_)
    advance = progress.begin(label, len(items))
    results = []
    pool, interrupted = ThreadPoolExecutor(thread_count(n_jobs), _NAME), False
    try:
        for future in [pool.submit(task, item, stop) for item in items]:
            results.append(future.result())
            advance(1)
    except KeyboardInterrupt:
        interrupted = True  # a compile, or one pass over a huge matrix, takes seconds to notice the flag
        raise
    finally:
        stop[0] = True
        pool.shutdown(wait=not interrupted, cancel_futures=True)
    return results


def are_running() -> bool:
    """Whether an interrupted task has yet to end. Python would wait for it before it exits."""
    return any(thread.name.startswith(_NAME) for thread in threading.enumerate())


def interruptible(task: Callable[[Stop], Result], cells: int) -> Result:
    """`task(stop)`, on a thread if its matrix has so many `cells` that Ctrl-C would have to wait."""
    return task(NEVER) if cells < 250_000 else run(lambda _, stop: task(stop), [None])[0]
