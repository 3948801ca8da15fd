"""Rows of CSV, TSV, sheets and JSON Lines, with every value as it was typed."""

import csv
import io
import json
import sys
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import islice
from typing import Any, NamedTuple

from textemd.errors import InputError, listing

Row = tuple[int, list[Any]]
"""The line that a row starts on, and its values in the columns asked for. None marks a gap."""

Record = tuple[int, list[str]]

_DELIMITERS = ",\t;|"
# Numbers stay text, so that a label 1.0 is not 1.
_JSON = json.JSONDecoder(parse_int=str, parse_float=str, parse_constant=lambda _: None)
_HEADER_SEARCH = 20  # lines, since a title may stand above the header


class Column(NamedTuple):
    name: str
    option: str  # how users name another
    needed: bool = True


Columns = Sequence[Column]


def _plain(name: str) -> str:
    return name.strip().casefold()


def delimited_rows(text: str, columns: Columns, name: str) -> Iterator[Row]:
    """The rows under the header. The delimiter is the one that reveals the first of `columns`."""
    csv.field_size_limit(2**31 - 1)
    lines = io.StringIO(text, newline="").readlines()
    skipped, delimiter, header = _find_header(lines, columns, name)
    places = _places(header, columns, name)
    for line, cells in _either_dialect(lines, skipped + 1, name, delimiter, len(header)):
        if any(map(str.strip, cells[len(header) :])):
            raise InputError(
                f"{name}, line {line}: {len(cells)} cells under {len(header)} headers; "
                f"put quote marks around text that holds {delimiter!r}"
            )
        # A lone "" is how a table of one column writes an empty cell.
        if any(map(str.strip, cells)) or (cells == [""] and len(header) == 1):
            yield line, [cells[place] if place < len(cells) else None for place in places]


def sheet_rows(sheets: Mapping[str, list[list[str]]], columns: Columns, name: str) -> Iterator[Row]:
    """The rows of the one sheet that has the header."""
    headers = {
        title: number
        for title, rows in sheets.items()
        for number in reversed(range(min(len(rows), _HEADER_SEARCH)))
        if _is_header([*filter(None, rows[number])], rows[number - 1] if number else [], columns)
    }
    if len(headers) > 1:
        raise InputError(
            f"{name} has data on the sheets {listing([*headers])}; save the one to use by itself"
        )
    if not headers:
        raise _no_header(
            name, columns, (", ".join(filter(None, row)) for rows in sheets.values() for row in rows)
        )
    [(title, number)] = headers.items()
    places = _places(sheets[title][number], columns, name)
    for line, cells in enumerate(sheets[title][number + 1 :], number + 2):
        if any(map(str.strip, cells)):
            yield line, [cells[place] if place < len(cells) else None for place in places]


def _either_dialect(lines: list[str], skip: int, name: str, delimiter: str, width: int) -> Iterable[Record]:
    """TSV has a second dialect, in which a quote mark is just a character."""
    if delimiter != "\t":
        return _records(lines, skip, name, delimiter, csv.QUOTE_MINIMAL)
    bare = list(_records(lines, skip, name, delimiter, csv.QUOTE_NONE))
    try:
        quoted = list(_records(lines, skip, name, delimiter, csv.QUOTE_MINIMAL))
    except InputError:
        return bare
    # Quote marks that would join lines, each a whole row by itself, are no quoting.
    whole_rows = width > 1 and all(len(cells) in (0, width) for _, cells in bare)
    return bare if whole_rows and len(quoted) < len(bare) else quoted


def holds_table(lines: list[str], column: Column) -> bool:
    """Whether these are a table with `column`, and not one text a line, which may have commas too."""
    filled = [line for line in lines[:_HEADER_SEARCH] if line.strip()]

    def heads(line: str, delimiter: str) -> bool:
        return _plain(column.name) in map(_plain, _cells(line[:1000], delimiter))

    return any(heads(line, "\t") for line in filled if "\t" in line or line is filled[0]) or any(
        filled and heads(filled[0], delimiter) and all(delimiter in line for line in filled[:3])
        for delimiter in _DELIMITERS
    )


def _cells(line: str, delimiter: str) -> list[str]:
    return next(csv.reader([line], delimiter=delimiter, skipinitialspace=True), [])


def _is_header(cells: list[str], above: list[str], columns: Columns) -> bool:
    familiar = {*map(_plain, cells)} & {"label", "id", *(_plain(column.name) for column in columns)}
    # Under a line as full as itself, one lone name is more likely data than a header.
    return _plain(columns[0].name) in familiar and (
        len(familiar) > 1 or len(cells) == 1 or sum(map(bool, above)) != len(cells)
    )


def _find_header(lines: list[str], columns: Columns, name: str) -> tuple[int, str, list[str]]:
    """The header's place among the lines, its delimiter and its cells."""
    for number, line in enumerate(lines[:_HEADER_SEARCH]):
        for delimiter in _DELIMITERS:
            cells = _cells(line, delimiter)
            if _is_header(cells, _cells(lines[number - 1], delimiter) if number else [], columns):
                return number, delimiter if len(cells) > 1 else "\t", cells
    raise _no_header(name, columns, lines)


def _no_header(name: str, columns: Columns, lines: Iterable[str]) -> InputError:
    first, column = next(filter(None, map(str.strip, lines)), None), columns[0]
    if first is None:
        return InputError(f"{name} is empty")
    return InputError(
        f"{name} has no column {column.name!r}; it starts with {first[:80]!r}. Name one with {column.option}"
    )


def _places(header: list[str], columns: Columns, name: str) -> list[int]:
    """Where each column is. One that may be missing, and is, lies past any row's end."""
    found = []
    for column in columns:
        places = [place for place, cell in enumerate(header) if _plain(cell) == _plain(column.name)]
        if len(places) > 1:
            raise InputError(f"{name} has {len(places)} columns called {column.name!r}; rename all but one")
        if not places and column.needed:
            raise InputError(
                f"{name} has no column {column.name!r}, only {listing(header)}. Name one with {column.option}"
            )
        found.append(places[0] if places else sys.maxsize)
    return found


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


def json_rows(text: str, columns: Columns, name: str) -> Iterator[Row]:
    """One object a line, or one array of them, whose items then count as lines."""
    is_array = text[:100].lstrip().startswith("[")
    lines = ((line, source) for line, source in enumerate(split_lines(text), 1) if source.strip())
    items = (
        enumerate(_parsed(text, name, "array"), 1)
        if is_array
        else ((line, _parsed(source, f"{name}, line {line}", "object")) for line, source in lines)
    )
    for line, item in items:
        if not isinstance(item, dict):
            raise InputError(f"{name}, line {line}: expected one JSON object, not {str(item)[:60]!r}")
        values = {_plain(key): value for key, value in item.items()}
        for column in columns:
            if column.needed and _plain(column.name) not in values:
                raise InputError(f"{name}, line {line}: no {column.name!r}, only {listing(list(values))}")
        yield line, [values.get(_plain(column.name)) for column in columns]


def _parsed(source: str, place: str, kind: str) -> Any:
    try:
        return _JSON.decode(source)
    except (ValueError, RecursionError) as error:
        problem = f"not {source.strip()[:60]!r}" if kind == "object" else f"but: {error}"
        raise InputError(f"{place}: expected one JSON {kind}, {problem}") from None


def split_lines(text: str) -> list[str]:
    """`splitlines` would also break at form feeds and Unicode's separators, which texts may hold."""
    return text.replace("\r\n", "\n").replace("\r", "\n").removesuffix("\n").split("\n") if text else []
