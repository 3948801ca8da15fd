"""Standard error: notes, warnings and progress bars."""

import logging
import sys
import warnings
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any

from textemd import progress
from textemd.errors import RowsWarning, listing


def say(message: str) -> None:
    print(message, file=sys.stderr, flush=True)


@contextmanager
def talking() -> Iterator[None]:
    """Show the library's notes, warnings and progress while a command runs."""
    logger, handler = logging.getLogger("textemd"), logging.StreamHandler(sys.stderr)
    logger.addHandler(handler)
    logger.setLevel(logging.INFO)
    try:
        with warnings.catch_warnings(), progress.reporting(_bar):
            warnings.showwarning = lambda message, *_, **__: say(f"warning: {message}")
            yield
    finally:
        logger.removeHandler(handler)


@contextmanager
def rows_named(name: str, places: Sequence[str], argument: str | None = None) -> Iterator[None]:
    """Have warnings about rows speak of the user's file, not of positions in a list or in that `argument`."""
    show = warnings.showwarning

    def translate(message: Warning | str, *details: Any, **more: Any) -> None:
        if isinstance(message, RowsWarning) and argument in (None, message.name):
            message = f"{name}, {listing([places[row] for row in message.rows])}: {message.problem}"
        show(message, *details, **more)

    with warnings.catch_warnings():
        warnings.showwarning = translate
        yield


def _bar(description: str, total: int) -> progress.Advance:
    """A bar that appears once the work proves slow. In a log file it is redrawn seldom."""
    from tqdm import tqdm

    bar = tqdm(
        desc=description,
        total=total,
        file=sys.stderr,
        delay=1,
        mininterval=0.1 if sys.stderr.isatty() else 10,
        bar_format="{desc}: {percentage:3.0f}% |{bar:30}| {elapsed}, {remaining} left",
    )

    def advance(steps: int) -> None:
        bar.update(steps)
        if bar.n >= total:
            bar.close()

    return advance
