"""Vector files: word2vec (text or binary), GloVe, and fastText (`.vec` or `.bin`)."""

import re
from array import array
from collections.abc import Iterable
from itertools import chain, takewhile
from pathlib import Path

import numpy as np

from textemd.errors import InputError
from textemd.storage import decompressed
from textemd.vectors import from_gensim
from textemd.vectors.table import Singles, WordVectors, first_rows

_FASTTEXT_MAGIC = (793712314).to_bytes(4, "little")
_PICKLE_MAGIC = b"\x80"
_HEADER = re.compile(rb"(\d+)\s+(\d+)\s*")
_NUMBER = re.compile(rb"(?i)[-+]?(\d*\.?\d+(e[-+]?\d+)?|nan|inf)")
_DECIMAL = re.compile(rb"[-+]?\d*\.\d+(e[-+]?\d+)?")


def read_vectors(path: Path) -> WordVectors:
    with decompressed(path) as file:
        first = file.readline(1 << 20).removeprefix(b"\xef\xbb\xbf")
        if first.startswith(_FASTTEXT_MAGIC):
            return from_gensim.read_fasttext(path)
        if first.startswith(_PICKLE_MAGIC):
            raise InputError(
                f"{path} is a pickle, which can run code. If you trust it, open it with gensim's "
                "KeyedVectors.load and pass the result"
            )
        if not (header := _HEADER.fullmatch(first)):
            words, matrix = _read_text(path, chain([first], file), _trailing_numbers(first) or 1, 1)
        elif _is_text(second := file.readline(1 << 20)):
            words, matrix = _read_text(path, chain([second], file), int(header[2]), 2)
            if len(words) != int(header[1]):
                raise InputError(f"{path} announces {int(header[1]):,} words but has {len(words):,}")
        else:
            words, matrix = from_gensim.read_binary(path)
    if not (finite := np.isfinite(matrix.sum(axis=1))).all():
        row = int(finite.argmin())
        raise InputError(f"{path}: the vector of {words[row]!r} (word {row + 1:,}) has NaN or infinity")
    return WordVectors.sharing(first_rows(words), matrix, path.name)


def _is_text(row: bytes) -> bool:
    """A binary row may end in a digit by chance, but is not all printable as well."""
    return (
        _trailing_numbers(row) > 0
        and row.partition(b" ")[2].decode("utf-8", "surrogateescape").strip().isprintable()
    )


def _trailing_numbers(row: bytes) -> int:
    """How many numbers are spelled out at the end of a row, after its word."""
    return len(list(takewhile(_NUMBER.fullmatch, reversed(row.split()[1:]))))


def _read_text(path: Path, lines: Iterable[bytes], dimensions: int, first: int) -> tuple[list[str], Singles]:
    """Split rows from the right, because words may hold spaces. gensim's reader cannot."""
    words, numbers = [], array("f")
    for number, line in enumerate(lines, first):
        if not line.strip():
            continue
        word, *fields = line.rstrip().replace(b"\t", b" ").rsplit(b" ", dimensions)
        words.append(word.decode("utf-8", "replace"))
        try:
            numbers.extend(map(float, fields))
            too_long = b" " in word and _DECIMAL.fullmatch(word.rpartition(b" ")[2])
            if len(fields) != dimensions or too_long:
                raise ValueError
        except ValueError:
            raise InputError(
                f"{path}, line {number:,}: expected a word and {dimensions} numbers "
                f"in the row of {words[-1][:40]!r}"
            ) from None
    if not numbers:
        raise InputError(f"{path} holds no vectors")
    return words, np.frombuffer(numbers, np.float32).reshape(len(words), dimensions)
