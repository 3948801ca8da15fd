"""Progress of long work. It shows only inside `reporting`, which the command line uses."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar

Advance = Callable[[int], object]
Reporter = Callable[[str, int], Advance]

_reporter: ContextVar[Reporter | None] = ContextVar("reporter", default=None)


def begin(description: str, total: int) -> Advance:
    """Announce `total` steps of work. Call the result with each number of steps done."""
    reporter = _reporter.get()
    return reporter(description, total) if reporter and description else lambda steps: None


@contextmanager
def reporting(reporter: Reporter | None) -> Iterator[None]:
    """Have `reporter` called as `begin` is, for the work done in this block."""
    token = _reporter.set(reporter)
    try:
        yield
    finally:
        _reporter.reset(token)
