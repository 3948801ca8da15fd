"""Standard output: results as a table, CSV or JSON."""

import csv
import io
import json
import re
import sys
from collections.abc import Mapping, Sequence
from enum import StrEnum

Rows = Sequence[Mapping[str, object]]

_NUMBER = re.compile(r"[-+]?(\d+\.?\d*|\.\d+)([eE][-+]?\d+)?")
_CONTROL = re.compile(r"[\x00-\x1f\x7f-\x9f]+")
_WIDEST_TEXT = 70


class Format(StrEnum):
    TABLE = "table"
    CSV = "csv"
    JSON = "json"


def write(format: Format, rows: Rows, document: object = None, summary: str = "") -> None:
    """Print `rows`. JSON is `document` where there is one, and a table has `summary` above it."""
    if format is Format.JSON:
        text = json.dumps(rows if document is None else document, ensure_ascii=False, indent=2) + "\n"
    elif format is Format.CSV:
        text = as_csv(rows)
    else:
        text = (f"{summary}\n\n" if summary else "") + _as_table(rows)
    encoding = sys.stdout.encoding if format is Format.TABLE else "utf-8"
    sys.stdout.flush()
    sys.stdout.buffer.write(text.encode(encoding, "backslashreplace"))


def as_csv(rows: Rows) -> str:
    text = io.StringIO()
    writer = csv.writer(text)
    writer.writerows([list(row) for row in rows[:1]])
    writer.writerows([_inert(value) for value in row.values()] for row in rows)
    return text.getvalue()


def _joined(value: object) -> object:
    return "; ".join(map(str, value)) if isinstance(value, tuple | list) else value


def _inert(value: object) -> object:
    """Keep a spreadsheet from taking text for a formula. Plain numbers such as -1 are safe."""
    value = _joined(value)
    risky = isinstance(value, str) and (value.lstrip()[:1] in tuple("=+-@") or value[:1] in ("\t", "\r"))
    return f"'{value}" if risky and not _NUMBER.fullmatch(str(value)) else value


def _as_table(rows: Rows) -> str:
    from rich.cells import cell_len

    columns = []
    for name in rows[0] if rows else ():
        cells = [name, *(_cell(name, row[name]) for row in rows)]
        width = max(map(cell_len, cells))
        numeric = all(isinstance(row[name], int | float | None) for row in rows)
        gaps = [" " * (width - cell_len(cell)) for cell in cells]
        columns.append([gap + cell if numeric else cell + gap for cell, gap in zip(cells, gaps, strict=True)])
    return "".join("  ".join(line).rstrip() + "\n" for line in zip(*columns, strict=True))


def _cell(column: str, value: object) -> str:
    if isinstance(value, float):
        return f"{value:.3f}"
    text = _CONTROL.sub(" ", "" if value is None else str(_joined(value)))
    return text[: _WIDEST_TEXT - 3] + "..." if column == "text" and len(text) > _WIDEST_TEXT else text
