"""Options that several commands take."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from enum import StrEnum
from pathlib import Path
from typing import Annotated, Any

import typer

from textemd.cli.output import Format
from textemd.errors import InputError, UnavailableError
from textemd.optional import require


class WeightingChoice(StrEnum):
    TF = "tf"
    TFIDF = "tfidf"


class StopWordsChoice(StrEnum):
    AUTO = "auto"
    ENGLISH = "english"
    NONE = "none"


Vectors = Annotated[
    str | None,
    typer.Option(
        help="'english', 'multilingual', 'contextual', 'cooccurrence', a vector file, "
        "a model's folder or hf:owner/name[@revision]. By default the text's language decides."
    ),
]
Weighting = Annotated[WeightingChoice | None, typer.Option(help="How much each word weighs.")]
StopWords = Annotated[StopWordsChoice | None, typer.Option(help="Which common words to leave out.")]
Jobs = Annotated[
    int | None, typer.Option("--jobs", "-j", min=1, help="Threads. By default, one for each core.")
]
OutputFormat = Annotated[Format, typer.Option("--format", help="How to print the results.")]
TextColumn = Annotated[str, typer.Option(help="The column that holds the text.")]
LabelColumn = Annotated[str, typer.Option(help="The column that holds the label.")]
Encoding = Annotated[
    str | None, typer.Option(help="The files' encoding, such as cp1251. By default it is detected.")
]
Scheduler = Annotated[
    str | None, typer.Option(help="The address of a Dask scheduler whose workers do the work.")
]


@contextmanager
def dask_client(address: str | None) -> Iterator[Any]:
    if address is None:
        yield None
        return
    distributed = require("distributed")
    try:
        client = distributed.Client(address, timeout=10, set_as_default=False)
    except (OSError, ValueError) as error:
        raise UnavailableError(f"--scheduler {address} cannot be reached: {error}") from None
    with client:
        yield client


def text_settings(
    vectors: str | None, weighting: WeightingChoice | None, stop_words: StopWordsChoice | None
) -> dict[str, Any]:
    """Keyword arguments for what the user chose, so that the library's defaults cover the rest."""
    settings: dict[str, Any] = {"vectors": vectors}
    if weighting:
        settings["weighting"] = weighting.value
    if stop_words:
        settings["stop_words"] = None if stop_words is StopWordsChoice.NONE else stop_words.value
    return settings


def check_output(path: Path, *inputs: Path | None) -> None:
    """Refuse, before the work and not after it, a path that cannot or should not be written."""
    if path.is_dir():
        raise InputError(f"cannot write {path}: it is a folder")
    if not path.parent.is_dir() or not os.access(path.parent, os.W_OK):
        raise InputError(f"cannot write {path}: {path.parent} is not a folder that can be written to")
    if path.exists() and any(
        source and os.path.exists(source) and path.samefile(source) for source in inputs
    ):
        raise InputError(f"will not write over the input {path}")
