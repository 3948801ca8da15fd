"""From whatever users pass as submissions, sources or template to named texts."""

import os
from collections import Counter
from collections.abc import Iterable, Mapping
from pathlib import Path

from textemd.errors import InputError
from textemd.readers.collection import File, read_collection

Item = str | os.PathLike[str]
Texts = Item | Mapping[str, str] | Iterable[Item]
"""A file, folder or zip; a mapping of names to texts; or a list of paths and texts."""


def gather(given: Texts | None, what: str, encoding: str | None) -> list[File]:
    """The files, each under a name of its own. A string is a path if there is such a file."""
    if given is None:
        return []
    if isinstance(given, Mapping):
        files = [File(str(name), _text(text, f"{what} {name!r}")) for name, text in given.items()]
    else:
        items = [given] if isinstance(given, str | bytes | os.PathLike) else list(given)
        files = []
        for number, item in enumerate(items, 1):
            if _is_path(item):
                found = read_collection(path := Path(item), encoding)
                # Two folders may hold the same names, and two students' zips often do.
                prefix = f"{path.resolve().name}/" * (
                    len(items) > 1 and [f.name for f in found] != [path.name]
                )
                files += [file._replace(name=prefix + file.name) for file in found]
            else:
                files.append(File(f"{what} {number}", _text(item, f"{what} {number}")))
    return _named_apart(files)


def _is_path(item: object) -> bool:
    if not isinstance(item, str):
        return isinstance(item, os.PathLike)
    mistyped = item.isascii() and len(item.split()) == 1 and ("/" in item or "." in item[:-1])
    return os.path.exists(item) or mistyped


def _text(text: object, place: str) -> str:
    if not isinstance(text, str):
        raise InputError(f"{place} must be a text or a path, not {type(text).__name__}")
    return text


def _named_apart(files: list[File]) -> list[File]:
    seen: Counter[str] = Counter()
    named = []
    for file in sorted(files, key=lambda file: file[:2]):
        seen[file.name] += 1
        named.append(file._replace(name=f"{file.name} ({seen[file.name]})") if seen[file.name] > 1 else file)
    return named
