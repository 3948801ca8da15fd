"""From bytes to text."""

import logging
import sys
from contextlib import nullcontext
from pathlib import Path

import chardet

from textemd.errors import InputError, LimitError
from textemd.storage import MAX_FILE_BYTES, decompressed

STANDARD_INPUT = Path("-")
_PART = 1 << 20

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
    return decode(read_bytes(path), name_of(path), encoding)


def name_of(path: Path) -> str:
    return "standard input" if path == STANDARD_INPUT else str(path)


def read_bytes(path: Path) -> bytes:
    """A file, which may be compressed, or standard input for "-"."""
    parts, size = [], path.stat().st_size if path != STANDARD_INPUT else 0
    with nullcontext(sys.stdin.buffer) if path == STANDARD_INPUT else decompressed(path) as file:
        while size <= MAX_FILE_BYTES and (part := file.read(_PART)):
            parts.append(part)
            size = max(size, _PART * (len(parts) - 1) + len(part))
    if size > MAX_FILE_BYTES:
        raise LimitError(f"{name_of(path)} is past the limit of {MAX_FILE_BYTES:,} bytes; split it")
    return b"".join(parts)
