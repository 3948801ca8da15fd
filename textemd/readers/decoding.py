"""From bytes to text."""

import logging
import sys
from pathlib import Path

import chardet

from textemd.errors import InputError
from textemd.storage import decompressed

STANDARD_INPUT = Path("-")

# With a second single-byte code page among these, short Windows-1252 files get misread.
_CANDIDATES = [
    "utf-8",
    "utf-8-sig",
    "utf-16",
    "utf-16-le",
    "utf-16-be",
    "utf-32",
    "cp1252",
    "cp932",
    "gb18030",
    "cp949",
]


def decode(data: bytes, name: str, encoding: str | None = None) -> str:
    """The text in `data`. A guess other than Unicode is logged."""
    chosen = (
        encoding
        or chardet.detect(data, max_bytes=len(data) or 1, include_encodings=_CANDIDATES, compat_names=False)[
            "encoding"
        ]
    )
    if chosen is None:
        raise InputError(f"{name} is not a text file")
    try:
        text = data.decode(chosen)
    except (LookupError, UnicodeError) as error:
        raise InputError(f"{name} cannot be read as {chosen} ({error}); name another --encoding") from None
    if not encoding and not chosen.startswith("utf") and not data.isascii():
        logging.getLogger("textemd").warning(
            "Reading %s as %s; use --encoding if that is wrong.", name, chosen
        )
    return text.removeprefix("\ufeff")


def read_text(path: Path, encoding: str | None = None) -> str:
    """A text file, which may be compressed, or standard input for "-"."""
    if path == STANDARD_INPUT:
        return decode(sys.stdin.buffer.read(), "standard input", encoding)
    with decompressed(path) as file:
        return decode(file.read(), str(path), encoding)
