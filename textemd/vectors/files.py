"""Vector files: word2vec (text or binary), GloVe, and fastText (`.vec` or `.bin`)."""

import re
from array import array
from collections.abc import Iterable
from itertools import chain
from pathlib import Path

import numpy as np

from textemd.errors import InputError
from textemd.storage import decompressed
from textemd.vectors import from_gensim
from textemd.vectors.table import Singles, WordVectors, first_rows

_FASTTEXT_MAGIC = (793712314).to_bytes(4, "little")
_PICKLE_MAGIC = b"\x80"
_HEADER = re.compile(rb"(\d+)\s+(\d+)\s*")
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
            words, matrix = _read_text(path, chain([first], file), len(first.split()) - 1, 1)
        elif _is_text(second := file.readline(1 << 20), dimensions := int(header[2])):
            words, matrix = _read_text(path, chain([second], file), dimensions, 2)
            if len(words) != int(header[1]):
                raise InputError(f"{path} announces {int(header[1]):,} words but has {len(words):,}")
        else:
            words, matrix = from_gensim.read_binary(path)
    if not (finite := np.isfinite(matrix.sum(axis=1))).all():
        row = int(finite.argmin())
        raise InputError(f"{path}: the vector of {words[row]!r} (word {row + 1:,}) has NaN or infinity")
    return WordVectors.sharing(first_rows(words), matrix, path.name)


def _is_text(row: bytes, dimensions: int) -> bool:
    """Whether the first row after a header spells out its numbers."""
    numbers = row.split()[1:][-dimensions:]
    return bool(numbers) and all(re.fullmatch(rb"(?i)[-+\d.e]+|nan|-?inf", number) for number in numbers)


def _read_text(path: Path, lines: Iterable[bytes], dimensions: int, first: int) -> tuple[list[str], Singles]:
    """Split rows from the right, because words may hold spaces. gensim's reader cannot."""
    words, numbers = [], array("f")
    for number, line in enumerate(lines, first):
        if line.isspace():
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
                f"{path}, line {number:,}: expected a word and {dimensions} numbers in the row of {words[-1][:40]!r}"
            ) from None
    if not numbers:
        raise InputError(f"{path} holds no vectors")
    return words, np.frombuffer(numbers, np.float32).reshape(len(words), dimensions)
