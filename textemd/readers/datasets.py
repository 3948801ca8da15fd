"""Documents and their labels, from a table or from a folder per class."""

import json
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from textemd.errors import InputError
from textemd.readers.decoding import STANDARD_INPUT, read_text
from textemd.readers.tables import Row, delimited_rows, json_rows
from textemd.storage import COMPRESSORS

_JUNK = {"__macosx", "thumbs.db", "desktop.ini"}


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
    """Read CSV, TSV, JSON Lines or a folder. Without labels, also a `.txt` file of one text a line."""
    name = "standard input" if path == STANDARD_INPUT else str(path)
    if path.is_dir():
        dataset = _read_folder(path, layout.encoding, labelled)
    else:
        rows = _read_rows(path, name, layout, labelled)
        places = [f"line {line}" for line, _ in rows]
        texts = [_text(values[0], f"{name}, line {line}") for line, values in rows]
        labels = _labels(rows, layout.label_separator, name) if labelled else []
        dataset = Dataset(name, texts, labels, places)
    if not dataset.texts:
        raise InputError(f"{name} holds no documents")
    return dataset


def find_split(path: Path) -> tuple[Path, Path] | None:
    """The `train` and `test` files or folders in `path`, if it is a folder with one of each."""
    train, test = ([*path.glob(part), *path.glob(f"{part}.*")] for part in ("train", "test"))
    return (train[0], test[0]) if len(train) == len(test) == 1 else None


def visible_files(folder: Path) -> Iterator[Path]:
    """The files under `folder` in order of name, without hidden files and systems' leftovers."""
    for path in sorted(folder.iterdir()):
        if not path.name.startswith((".", "~$")) and path.name.lower() not in _JUNK:
            yield from visible_files(path) if path.is_dir() else [path]


def _read_rows(path: Path, name: str, layout: Layout, labelled: bool) -> list[Row]:
    text = read_text(path, layout.encoding)
    columns = [layout.text_column, layout.label_column][: 1 + labelled]
    suffix = (path.with_suffix("") if path.suffix.lower() in COMPRESSORS else path).suffix.lower()
    if suffix in (".jsonl", ".ndjson", ".json") or (suffix != ".txt" and text.lstrip()[:1] == "{"):
        return json_rows(text, columns, name)
    if suffix == ".txt" and not labelled:
        lines = text.replace("\r\n", "\n").replace("\r", "\n").removesuffix("\n").split("\n")
        if layout.text_column.casefold() not in lines[0].casefold().split("\t"):
            return [(number, [line]) for number, line in enumerate(lines, 1) if text]
    return delimited_rows(text, columns, name)


def _read_folder(folder: Path, encoding: str | None, labelled: bool) -> Dataset:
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
    texts = [read_text(folder / file, encoding) for file in files]
    return Dataset(str(folder), texts, [file.parts[0] for file in files if labelled], list(map(str, files)))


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


def _label(value: Any, place: str) -> str:
    label = json.dumps(value) if isinstance(value, bool) else value
    if label is not None and not isinstance(label, str):
        raise InputError(f"{place}: the label must be a string or a number, not {json.dumps(value)[:60]}")
    if not label or label.isspace():
        raise InputError(f"{place}: the label is missing")
    return label.strip()
