"""Rows of CSV, TSV and JSON Lines, with every value as it was typed."""

import csv
import io
import json
from collections.abc import Iterator, Sequence
from itertools import islice
from typing import Any

from textemd.errors import InputError, listing

Row = tuple[int, list[Any]]
"""The line that a row starts on, and its values in the columns asked for. None marks a gap."""

Record = tuple[int, list[str]]

_DELIMITERS = ",\t;|"
_HEADER_SEARCH = 20  # lines, since a title may stand above the header


def _plain(name: str) -> str:
    return name.strip().casefold()


def delimited_rows(text: str, columns: Sequence[str], name: str) -> list[Row]:
    """The rows under the header. The delimiter is the one that reveals the first of `columns`."""
    csv.field_size_limit(2**31 - 1)
    lines = io.StringIO(text, newline="").readlines()
    skipped, delimiter, header = _find_header(lines, columns, name)
    places = [_place(header, column, name) for column in columns]
    records = _either_dialect(lines, skipped + 1, name, delimiter, len(header))
    rows = []
    for line, cells in records:
        if any(map(str.strip, cells[len(header) :])):
            raise InputError(
                f"{name}, line {line}: {len(cells)} cells under {len(header)} headers; "
                f"put quote marks around text that holds {delimiter!r}"
            )
        # A lone "" is how a table of one column writes an empty cell.
        if any(map(str.strip, cells)) or (cells == [""] and len(header) == 1):
            rows.append((line, [cells[place] if place < len(cells) else None for place in places]))
    return rows


def _either_dialect(lines: list[str], skip: int, name: str, delimiter: str, width: int) -> list[Record]:
    """TSV has a second dialect, in which a quote mark is just a character."""
    if delimiter != "\t":
        return list(_records(lines, skip, name, delimiter, csv.QUOTE_MINIMAL))
    bare = list(_records(lines, skip, name, delimiter, csv.QUOTE_NONE))
    try:
        quoted = list(_records(lines, skip, name, delimiter, csv.QUOTE_MINIMAL))
    except InputError:
        return bare
    # Quote marks that would join lines, each a whole row by itself, are no quoting.
    whole_rows = width > 1 and all(len(cells) in (0, width) for _, cells in bare)
    return bare if whole_rows and len(quoted) < len(bare) else quoted


def _cells(line: str, delimiter: str) -> list[str]:
    return next(csv.reader([line], delimiter=delimiter, skipinitialspace=True), [])


def _find_header(lines: list[str], columns: Sequence[str], name: str) -> tuple[int, str, list[str]]:
    """The header's place among the lines, its delimiter and its cells."""
    column = columns[0]
    for number, line in enumerate(lines[:_HEADER_SEARCH]):
        for delimiter in _DELIMITERS:
            cells = _cells(line, delimiter)
            named = [wanted for wanted in columns if _plain(wanted) in map(_plain, cells)]
            # Under a line as full as itself, one lone name is more likely data than a header.
            above = list(filter(None, _cells(lines[number - 1], delimiter))) if number else []
            if column in named and (len(named) > 1 or len(cells) == 1 or len(above) != len(cells)):
                return number, delimiter if len(cells) > 1 else "\t", cells
    first = next((line.strip() for line in lines if line.strip()), None)
    if first is None:
        raise InputError(f"{name} is empty")
    raise InputError(
        f"{name} has no column {column!r}; it starts with {first[:80]!r}. Name one with --text-column"
    )


def _place(header: list[str], column: str, name: str) -> int:
    places = [place for place, cell in enumerate(header) if _plain(cell) == _plain(column)]
    if len(places) > 1:
        raise InputError(f"{name} has {len(places)} columns called {column!r}; rename all but one")
    if not places:
        raise InputError(
            f"{name} has no column {column!r}, only {listing(header)}. Name one with --label-column"
        )
    return places[0]


def _records(lines: list[str], skip: int, name: str, delimiter: str, quoting: Any) -> Iterator[Record]:
    reader = csv.reader(
        islice(lines, skip, None),
        delimiter=delimiter,
        quoting=quoting,
        strict=True,
        skipinitialspace=True,
    )
    line = skip + 1
    try:
        for cells in reader:
            yield line, cells
            line = skip + reader.line_num + 1
    except csv.Error as error:
        raise InputError(f"{name}, line {line}: a quote mark is unclosed or not doubled ({error})") from None


def json_rows(text: str, columns: Sequence[str], name: str) -> list[Row]:
    """One object a line. Numbers stay text, so that a label 1.0 is not 1."""
    parse = json.JSONDecoder(parse_int=str, parse_float=str, parse_constant=lambda _: None).decode
    rows = []
    for line, source in enumerate(io.StringIO(text, newline=None), 1):
        if source.isspace():
            continue
        try:
            values = {_plain(key): value for key, value in parse(source).items()}
        except (ValueError, AttributeError, RecursionError):
            raise InputError(
                f"{name}, line {line}: expected one JSON object, not {source.strip()[:60]!r}"
            ) from None
        for column in columns:
            if _plain(column) not in values:
                raise InputError(f"{name}, line {line}: no {column!r}, only {listing(list(values))}")
        rows.append((line, [values[_plain(column)] for column in columns]))
    return rows
