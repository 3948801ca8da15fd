"""Documents and their labels, from a table or from a folder per class."""

import json
import zlib
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from textemd.errors import InputError
from textemd.readers.collection import visible_files
from textemd.readers.decoding import STANDARD_INPUT, decode, name_of, read_bytes
from textemd.readers.documents import DOCUMENT_SUFFIXES, document_text, inner_suffix, read_document
from textemd.readers.tables import (
    Column,
    Row,
    delimited_rows,
    holds_table,
    json_rows,
    sheet_rows,
    split_lines,
)
from textemd.readers.workbooks import is_workbook, read_sheets

_JSON_SUFFIXES = (".jsonl", ".ndjson", ".json")
_TABLE_SUFFIXES = (*_JSON_SUFFIXES, ".csv", ".tsv", ".xlsx", ".xls", ".ods")


@dataclass(frozen=True)
class Layout:
    """Where in a file to look."""

    text_column: str = "text"
    label_column: str = "label"
    encoding: str | None = None
    label_separator: str | None = None  # where a cell may hold several labels


@dataclass(frozen=True)
class Dataset:
    name: str
    texts: list[str]
    labels: list[Any]  # all strings, or all tuples of them; empty unless asked for
    places: list[str]  # for people: "line 12", or a file's name

    def take(self, rows: Sequence[int]) -> "Dataset":
        texts, labels, places = (
            [column[row] for row in rows] for column in (self.texts, self.labels, self.places)
        )
        return Dataset(self.name, texts, labels, places)


def read_dataset(path: Path, layout: Layout = Layout(), *, labelled: bool = True) -> Dataset:
    """Read a table or a folder. Without labels, also one document, or a `.txt` file of one text a line."""
    name = name_of(path)
    if path.is_dir():
        dataset = _read_folder(path, layout, labelled)
    else:
        extra = [Column(layout.label_column, "--label-column")] * labelled
        rows = list(_read_rows(path, layout, extra))
        places = [f"line {line}" for line, _ in rows]
        texts = [_text(values[0], f"{name}, line {line}") for line, values in rows]
        labels = _labels(rows, layout.label_separator, name) if labelled else []
        dataset = Dataset(name, texts, labels, places)
    if not dataset.texts:
        raise InputError(f"{name} holds no documents")
    return dataset


def stream_documents(path: Path, layout: Layout, id_column: str | None) -> Iterator[tuple[str, str]]:
    """Ids and texts. An id is the `id_column` or an "id" column, or else says where the text is."""
    for file in visible_files(path) if path.is_dir() else [path]:
        if inner_suffix(file) in DOCUMENT_SUFFIXES or (path.is_dir() and not _is_table(file)):
            yield file.as_posix(), read_document(file, layout.encoding)
            continue
        ids = Column(id_column or "id", "--id-column", bool(id_column))
        for line, (value, given) in _read_rows(file, layout, [ids]):
            text = _text(value, place := f"{name_of(file)}, line {line}")
            if given is not None or id_column:
                yield _label(given, place, "id"), text
            elif file == STANDARD_INPUT:  # the next run's lines have the same numbers
                yield f"{zlib.crc32(ascii(text).encode()):08x}:{line}", text
            else:
                yield f"{file.as_posix()}:{line}", text


def find_split(path: Path) -> tuple[Path, Path] | None:
    """The `train` and `test` files or folders in `path`, if it is a folder with one of each."""
    train, test = ([*path.glob(part), *path.glob(f"{part}.*")] for part in ("train", "test"))
    return (train[0], test[0]) if len(train) == len(test) == 1 else None


def _read_rows(path: Path, layout: Layout, extra: list[Column]) -> Iterator[Row]:
    name, suffix, data = name_of(path), inner_suffix(path), read_bytes(path)
    columns = [Column(layout.text_column, "--text-column"), *extra]
    text_only, blanks = not any(column.needed for column in extra), [None] * len(extra)
    if suffix in DOCUMENT_SUFFIXES and text_only:
        return iter([(1, [document_text(data, name, layout.encoding), *blanks])])
    if is_workbook(data):
        return sheet_rows(read_sheets(data, name), columns, name)
    text = decode(data, name, layout.encoding)
    if suffix in _JSON_SUFFIXES or (suffix != ".txt" and text[:100].lstrip()[:1] == "{"):
        return json_rows(text, columns, name)
    if suffix == ".txt" and text_only and layout.text_column == Layout.text_column:
        lines = split_lines(text)
        if not holds_table(lines, columns[0]):
            return ((number, [line, *blanks]) for number, line in enumerate(lines, 1))
    return delimited_rows(text, columns, name)


def _is_table(path: Path) -> bool:
    return inner_suffix(path) in _TABLE_SUFFIXES


def _read_folder(folder: Path, layout: Layout, labelled: bool) -> Dataset:
    files = [file.relative_to(folder) for file in visible_files(folder)]
    if labelled:
        # Notes about a corpus often lie beside its classes.
        files = [
            file
            for file in files
            if len(file.parts) > 1 or not file.stem.lower().startswith(("readme", "licen"))
        ]
        if loose := [file for file in files if len(file.parts) == 1]:
            raise InputError(f"{folder / loose[0]} has no class: {folder} should hold one folder per class")
    found = Dataset(str(folder), [], [], [])
    for file in files:
        if _is_table(file):
            table = read_dataset(folder / file, layout, labelled=False)
            texts, places = table.texts, [f"{file}, {place}" for place in table.places]
        else:
            texts, places = [read_document(folder / file, layout.encoding)], [str(file)]
        found.texts.extend(texts)
        found.places.extend(places)
        found.labels.extend([file.parts[0]] * len(texts) * labelled)
    return found


def _text(value: Any, place: str) -> str:
    if value is not None and not isinstance(value, str):
        raise InputError(f"{place}: the text must be a string, not {json.dumps(value)[:60]}")
    return value or ""


def _labels(rows: list[Row], separator: str | None, name: str) -> list[Any]:
    if not separator and not any(isinstance(values[1], list) for _, values in rows):
        return [_label(values[1], f"{name}, line {line}") for line, values in rows]

    def split(value: Any) -> list[Any]:
        if separator and isinstance(value, str):
            return [part for part in value.split(separator) if part.strip()]
        return value if isinstance(value, list) else [value]

    return [
        tuple(sorted({_label(part, f"{name}, line {line}") for part in split(values[1])}))
        for line, values in rows
    ]


def _label(value: Any, place: str, what: str = "label") -> str:
    label = json.dumps(value) if isinstance(value, bool) else value
    if label is not None and not isinstance(label, str):
        raise InputError(f"{place}: the {what} must be a string or a number, not {json.dumps(value)[:60]}")
    if not label or label.isspace():
        raise InputError(f"{place}: the {what} is missing")
    return label.strip()
