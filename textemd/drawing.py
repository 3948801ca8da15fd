"""A matplotlib figure that goes to a file."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from textemd.optional import require


@contextmanager
def drawing(path: Path, width: float, height: float) -> Iterator[Any]:
    """A figure that is saved to `path` afterwards. Users' words in it are never read as TeX."""
    from textemd.storage import replacing

    with require("matplotlib").rc_context({"text.parse_math": False}):
        figure = require("matplotlib.figure").Figure((width, height), layout="constrained")
        yield figure
        with replacing(path) as file:
            figure.savefig(file, format=path.suffix[1:].lower(), dpi=110)
