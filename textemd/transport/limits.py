"""How large one transportation problem may be."""

from textemd.errors import LimitError

MAX_ARCS = 500_000_000  # the solver needs 16 bytes for each
MAX_POINTS = 1_000_000


def is_within_limit(sources: int, sinks: int) -> bool:
    return sources * sinks <= MAX_ARCS and max(sources, sinks) <= MAX_POINTS


def check_size(sources: int, sinks: int, what: str = "points") -> None:
    """Refuse a problem that is too large, before anything is allocated for it."""
    if not is_within_limit(sources, sinks):
        remedy = "shrink them with Signature.quantize" if what == "points" else "split the longest documents"
        raise LimitError(
            f"{sources:,} by {sinks:,} {what} is past the limit of {MAX_ARCS:,} pairs and "
            f"{MAX_POINTS:,} a side; {remedy}"
        )
