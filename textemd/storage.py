"""Files that are written whole or not at all, and the versioned format of saved objects.

A saved object is a zip of `state.json` and `.npy` arrays, so opening one runs no code.
"""

import bz2
import errno
import gzip
import json
import lzma
import os
import re
import secrets
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import IO, Any

import numpy as np

from textemd.errors import InputError, LimitError

PathLike = str | os.PathLike[str]
State = dict[str, Any]

FORMAT_VERSION = 1
MAX_FILE_BYTES = 4_000_000_000  # of text, unpacked
COMPRESSORS: dict[str, Callable[..., Any]] = {".gz": gzip.open, ".bz2": bz2.open, ".xz": lzma.open}
DAMAGED = (EOFError, zlib.error, lzma.LZMAError, gzip.BadGzipFile, zipfile.BadZipFile)


@contextmanager
def decompressed(path: Path) -> Iterator[IO[bytes]]:
    """Open a file for reading, through the compression that its suffix names."""
    try:
        with COMPRESSORS.get(path.suffix.lower(), open)(path, "rb") as file:
            yield file
    except DAMAGED as error:
        raise InputError(f"{path} is damaged or cut short: {error}") from None


def check_unpacked_size(archive: zipfile.ZipFile, name: str, limit: int = MAX_FILE_BYTES) -> int:
    """The size that the archive declares, past which `zipfile` unpacks nothing."""
    size = sum(member.file_size for member in archive.infolist())
    if size > limit:
        raise LimitError(f"{name} unpacks to {size:,} bytes, past the limit of {limit:,}; split it")
    return size


@contextmanager
def replacing(path: PathLike) -> Iterator[IO[bytes]]:
    """A file that takes the place of `path` once it is complete and on disk."""
    target = Path(path).resolve()
    if target.exists() and not target.is_file():  # a device or a pipe must not be replaced
        with target.open("wb") as stream:
            yield stream
        return
    draft = target.with_name(f".{target.name}.{secrets.token_hex(4)}.part")
    try:
        with draft.open("xb") as file:
            if target.exists():
                draft.chmod(target.stat().st_mode)
            yield file
            file.flush()
            os.fsync(file.fileno())
        draft.replace(target)
        sync_folder(target.parent)
    except OSError as error:
        raise OSError(error.errno, error.strerror, os.fspath(path)) from None
    finally:
        draft.unlink(missing_ok=True)


def is_draft(path: Path) -> bool:
    """Whether `replacing` made this file, and was killed before it could finish."""
    return bool(re.fullmatch(r"\..+\.[0-9a-f]{8}\.part", path.name))


def sync_folder(folder: Path) -> None:
    """Put a folder's list of names on disk, where the system allows it."""
    with suppress(OSError), ExitStack() as stack:
        stack.callback(os.close, descriptor := os.open(folder, os.O_RDONLY))
        os.fsync(descriptor)


def labelled(kind: str, state: State) -> State:
    return {"textemd": kind, "format": FORMAT_VERSION, "state": state}


def check_format(document: State, path: PathLike, kind: str) -> None:
    if document["textemd"] != kind:
        raise InputError(f"{path} holds a textemd {document['textemd']}, not a {kind}")
    if document["format"] > FORMAT_VERSION:
        raise InputError(
            f"{path} has format {document['format']}, and this textemd reads up to "
            f"{FORMAT_VERSION}; upgrade textemd"
        )


@contextmanager
def diagnosing(path: PathLike, kind: str) -> Iterator[None]:
    """If the block finds a saved object malformed, the error names the file."""
    try:
        yield
    except InputError:
        raise
    except (*DAMAGED, LookupError, TypeError, ValueError, AttributeError, RuntimeError, OSError) as error:
        # A damaged zip can send a seek to before the file's start. Other system errors say enough.
        if isinstance(error, OSError) and error.errno != errno.EINVAL:
            raise
        raise InputError(f"{path} is not a textemd {kind}, or is damaged ({error})") from error


def write_state(path: PathLike, kind: str, state: State) -> None:
    """Save a tree of JSON values and NumPy arrays."""
    with replacing(path) as file, zipfile.ZipFile(file, "w") as archive:

        def set_aside(value: object) -> object:
            if isinstance(value, np.generic):
                return value.item()
            if not isinstance(value, np.ndarray):
                raise InputError(f"cannot save a {type(value).__name__}: {value!r}")
            name = f"{len(archive.namelist())}.npy"
            with archive.open(name, "w", force_zip64=True) as member:
                np.save(member, value, allow_pickle=False)
            return {"__array__": name}

        document = labelled(kind, state)
        archive.writestr("state.json", json.dumps(document, default=set_aside), zipfile.ZIP_DEFLATED)


def is_saved(path: PathLike) -> bool:
    """Whether `write_state` wrote this file."""
    try:
        return os.path.isfile(path) and zipfile.Path(path, "state.json").exists()  # noqa: PTH113
    except zipfile.BadZipFile:
        return False


@contextmanager
def reading_state(path: PathLike, kind: str) -> Iterator[State]:
    """What `write_state` saved. The block runs under `diagnosing`."""
    with diagnosing(path, kind):
        with zipfile.ZipFile(path) as archive:

            def put_back(value: State) -> object:
                if value.keys() != {"__array__"}:
                    return value
                with archive.open(value["__array__"]) as member:
                    return np.lib.format.read_array(member, allow_pickle=False)

            document = json.loads(archive.read("state.json"), object_hook=put_back)
        check_format(document, path, kind)
        yield document["state"]
