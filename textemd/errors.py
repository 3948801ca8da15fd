"""What textemd raises and warns. Each message says what came, what was needed and what to do."""

import numbers
from collections.abc import Sequence


class TextEMDError(Exception):
    """The base of every error that textemd raises on purpose."""


class InputError(TextEMDError, ValueError):
    """An argument or a file is not what was needed."""


class LimitError(InputError):
    """The input is beyond a stated limit."""


class UnavailableError(TextEMDError, OSError):
    """A model could not be downloaded, or an optional package is not installed."""


class SolverError(TextEMDError, RuntimeError):
    """The solver did not reach the optimum, so there is no answer."""

    def __init__(self, message: str = "the solver's pivots did not end; please report this input"):
        super().__init__(message)


class TextEMDWarning(UserWarning):
    """The run goes on, but some of the input needs a look."""


def listing(items: Sequence[object], most: int = 10) -> str:
    """Items for a message: "3, 8, 9", or the first few and how many more."""
    shown = ", ".join(str(item) for item in items[:most])
    return shown if len(items) <= most else f"{shown} and {len(items) - most:,} more"


class RowsWarning(TextEMDWarning):
    """A warning about some of a list of documents. `rows` counts from 0."""

    def __init__(self, problem: str, rows: Sequence[int] = (), name: str = "documents") -> None:
        super().__init__(f"{name}, row{'s' * (len(rows) > 1)} {listing(rows)}: {problem}")
        self.problem, self.rows, self.name = problem, rows, name


def check_count(value: object, name: str) -> int:
    if not isinstance(value, numbers.Integral) or isinstance(value, bool) or int(value) < 1:
        raise InputError(f"{name} must be a whole number, at least 1, not {value!r}")
    return int(value)
