"""Labelled corpora: the user's own files, or public ones that a manifest describes."""

import hashlib
import json
import logging
import os
import tomllib
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

import platformdirs

from textemd.errors import InputError, UnavailableError
from textemd.estimators.evaluation import check_labels, held_out_folds
from textemd.readers.datasets import Dataset, Layout, find_split, read_dataset

Split = tuple[Dataset, Dataset]


@dataclass(frozen=True)
class LabelledCorpus:
    name: str
    train: Dataset
    test: Dataset

    def __post_init__(self) -> None:
        if not all(isinstance(part.labels[0], str) for part in (self.train, self.test)):
            raise InputError(f"{self.name} has several labels a document, and experiments take one")
        if len(set(self.train.labels)) < 2:
            raise InputError(f"{self.name} needs training documents of two or more classes")

    @cached_property
    def digest(self) -> str:
        """Of the texts and labels in order, whatever format they came in."""
        parts = [[list(map(str.strip, part.texts)), part.labels] for part in (self.train, self.test)]
        return hashlib.sha256(json.dumps(parts).encode()).hexdigest()


def read_corpus(name: str, path: Path, test: Path | None, layout: Layout) -> LabelledCorpus:
    """`path` is a manifest, a folder with train and test, or data of which a fifth is held out."""
    if path.suffix == ".toml":
        try:
            return _from_manifest(name, path)
        except (tomllib.TOMLDecodeError, KeyError) as error:
            raise InputError(f"{path} is not a whole manifest: {error!r}") from None
    path, found = find_split(path) or (path, None)
    train = read_dataset(path, layout)
    if test := test or found:
        unseen = read_dataset(test, layout)
        check_labels(train.labels, unseen.labels, unseen.name)
        return LabelledCorpus(name, train, unseen)
    kept, held_out = held_out_folds(train.texts, train.labels)[0]
    return LabelledCorpus(name, train.take(kept), train.take(held_out))


def locate(path: Path) -> Path:
    """The file or folder that a manifest stands for, by its name. Any other path stands for itself."""
    if path.suffix != ".toml":
        return path
    for folder in _folders():
        if found := [*folder.glob(path.stem), *folder.glob(f"{path.stem}.tar*")]:
            return found[0]
    raise UnavailableError(
        f"{path.stem} cannot be downloaded automatically. Get it from the address in {path}, "
        f"save it as {path.stem} in a folder, and set TEXTEMD_CORPORA to that folder"
    )


def _folders() -> list[Path]:
    return [Path(folder) for folder in os.environ.get("TEXTEMD_CORPORA", "").split(os.pathsep) if folder]


def _from_manifest(name: str, path: Path) -> LabelledCorpus:
    manifest = tomllib.loads(path.read_text("utf-8"))
    if split := next(filter(None, (find_split(folder / path.stem) for folder in _folders())), None):
        corpus = LabelledCorpus(name, *map(read_dataset, split))
    elif "download" in manifest:
        corpus = LabelledCorpus(
            name, *_PARSERS[manifest["format"]](_download(path.stem, manifest["download"]))
        )
    else:
        raise UnavailableError(
            f"{path.stem} cannot be downloaded automatically. Get it from {manifest['address']}, "
            f"save it as {path.stem}/train.jsonl and {path.stem}/test.jsonl in a folder, "
            "and set TEXTEMD_CORPORA to that folder"
        )
    if corpus.digest != manifest["digest"]:
        logging.getLogger("textemd").warning(
            "This copy of %s differs from the one that %s describes.", name, path
        )
    return corpus


def _download(name: str, files: Mapping[str, Any]) -> dict[str, Path]:
    import pooch

    cache = platformdirs.user_cache_path("textemd") / "corpora" / name
    paths = {}
    for role, file in files.items():
        try:
            saved_as = file["url"].rpartition("/")[2]
            paths[role] = Path(
                pooch.retrieve(file["url"], f"sha256:{file['sha256']}", f"{role}-{saved_as}", cache)
            )
        except (OSError, ValueError) as error:
            reason = "its checksum is wrong" if type(error) is ValueError else type(error).__name__
            raise UnavailableError(
                f"could not download {file['url']} ({reason}); "
                f"set TEXTEMD_CORPORA to a folder with {name} in it"
            ) from error
    return paths


def _lines(path: Path, encoding: str = "utf-8") -> list[str]:
    return [line.decode(encoding).strip() for line in path.read_bytes().splitlines()]


def _dataset(name: str, rows: list[tuple[str, str]]) -> Dataset:
    places = [f"row {row + 1}" for row in range(len(rows))]
    return Dataset(name, [text for text, _ in rows], [label for _, label in rows], places)


def _by_part(rows: Callable[[str], list[tuple[str, str]]]) -> Split:
    return _dataset("train", rows("train")), _dataset("test", rows("test"))


def _banking77(files: dict[str, Path]) -> Split:
    layout = Layout(label_column="category")
    return read_dataset(files["train"], layout), read_dataset(files["test"], layout)


def _r8(files: dict[str, Path]) -> Split:
    return _by_part(
        lambda part: [(text, label) for label, text in (line.split("\t") for line in _lines(files[part]))]
    )


def _mr(files: dict[str, Path]) -> Split:
    return _by_part(
        lambda part: list(zip(_lines(files[part], "latin-1"), _lines(files[f"{part}_labels"]), strict=True))
    )


def _trec(files: dict[str, Path]) -> Split:
    texts = [line.partition(" ")[2] for line in _lines(files["texts"])]  # the first word is a finer label
    rows = list(zip(texts, (line.split("\t") for line in _lines(files["labels"])), strict=True))
    return _by_part(lambda part: [(text, label) for text, (_, which, label) in rows if which == part])


_PARSERS = {"banking77": _banking77, "mr": _mr, "r8": _r8, "trec": _trec}
