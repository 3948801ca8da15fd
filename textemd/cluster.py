"""Blocks of work on a Dask cluster, or here if there is none."""

import logging
import warnings
from collections.abc import Callable, Iterator, Sequence
from contextlib import nullcontext
from typing import Any, TypeVar

from textemd import progress
from textemd.errors import InputError, TextEMDError
from textemd.optional import require

Shared = TypeVar("Shared")
Item = TypeVar("Item")
Result = TypeVar("Result")


class _Parcel:
    """Keeps Dask from looking inside a value for tasks, or cutting it up."""

    def __init__(self, value: Any) -> None:
        self.value = value


def spread(
    task: Callable[[Shared, Item, int | None], Result],
    shared: Shared,
    items: Sequence[Item],
    n_jobs: int | None,
    client: Any,
    label: str = "",
) -> Iterator[tuple[Item, Result]]:
    """Each item with `task(shared, item, threads)`, as they finish. `shared` travels once to each worker."""
    advance = progress.begin(label, len(items))
    if client is None:
        for item in items:
            with progress.reporting(None) if label else nullcontext():
                result = task(shared, item, n_jobs)
            yield item, result
            advance(1)
        return
    distributed = require("distributed")
    if not isinstance(client, distributed.Client):
        raise InputError(f"client must be a dask.distributed.Client, not {type(client).__name__}")
    if not client.nthreads():
        logging.getLogger("textemd").warning("The Dask cluster has no workers yet; waiting for one.")
    # Submitted and not scattered, so that the scheduler can supply it again if its holders die.
    with warnings.catch_warnings(action="ignore", category=UserWarning):
        parcel = client.submit(_unchanged, _Parcel(shared), pure=False)
    places = {
        client.submit(_run, task, parcel, _Parcel(item), pure=False): at for at, item in enumerate(items)
    }
    try:
        for future in distributed.as_completed(list(places), loop=client.loop):
            yield items[places.pop(future)], future.result()
            future.release()
            advance(1)
    except distributed.KilledWorker as error:
        raise TextEMDError(
            f"workers died again and again on one block; they may lack memory ({error})"
        ) from None
    finally:
        client.cancel([*places, parcel])


def _unchanged(parcel: _Parcel) -> _Parcel:
    return parcel


def _run(task: Callable[[Any, Any, int], Any], shared: _Parcel, item: _Parcel) -> Any:
    return task(shared.value, item.value, 1)  # the worker has threads of its own
