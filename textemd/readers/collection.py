"""Every document in some files, folders and zips. Archives are read in memory, never unpacked."""

import io
import os
import zipfile
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from pathlib import Path, PurePosixPath
from typing import NamedTuple

from textemd import progress
from textemd.errors import InputError, LimitError
from textemd.readers.decoding import decode, read_bytes
from textemd.readers.documents import document_text
from textemd.storage import MAX_FILE_BYTES, check_unpacked_size

MAX_ARCHIVE_FILES = 100_000
_MAX_NESTING = 2
_JUNK = {"__macosx", "thumbs.db", "desktop.ini"}
_OWN_REPORT = b'<meta name="generator" content="textemd">'  # it would match every essay
_UTF8_NAME = 0x800


class File(NamedTuple):
    name: str
    text: str
    problem: str | None = None  # why it could not be read


def is_junk(name: str) -> bool:
    """Whether this names a hidden file or folder, or a system's leftover."""
    return (name.startswith((".", "~$")) and name != "..") or name.lower() in _JUNK


def visible_files(folder: Path) -> Iterator[Path]:
    """The files under `folder` in order of name, without junk. No folder is entered twice."""
    seen = set()
    for root, folders, names in os.walk(folder, followlinks=True, onerror=_raise):
        seen.add(os.path.realpath(root))
        folders[:] = [
            name
            for name in sorted(folders)
            if not is_junk(name) and os.path.realpath(Path(root, name)) not in seen
        ]
        yield from (Path(root, name) for name in sorted(names) if not is_junk(name))


def _raise(error: OSError) -> None:
    raise error


def read_collection(path: Path, encoding: str | None = None) -> list[File]:
    """Files named from inside `path`. One that cannot be read comes back with the reason."""
    reader = _Reader(encoding)
    if not path.is_dir():
        path.stat()  # a mistyped path is an error, not an unreadable essay
        if _is_zip(path.name):
            return list(reader.archive(path, path.name, "", 0))
        return list(reader.file(path.name, partial(read_bytes, path), 0))
    paths = list(visible_files(path))
    files: list[File] = []
    advance = progress.begin("Reading", len(paths))
    for file in paths:
        files += reader.file(file.relative_to(path).as_posix(), partial(_regular_bytes, file), 0)
        advance(1)
    return files


def _regular_bytes(path: Path) -> bytes:
    if not path.is_file():  # a pipe would wait for ever
        raise InputError(f"{path.name} is not a regular file")
    return read_bytes(path)


def _is_zip(name: str) -> bool:
    return name.lower().endswith(".zip")


@dataclass
class _Reader:
    encoding: str | None
    # What the outermost archive may still hold, with the archives inside it.
    bytes_left: int = 0
    files_left: int = 0

    def file(self, name: str, content: Callable[[], bytes], depth: int) -> Iterator[File]:
        name = name.encode(errors="surrogateescape").decode(errors="replace")  # whatever the locale
        try:
            data = content()
            if _is_zip(name):
                yield from self.archive(io.BytesIO(data), name, f"{name}/", depth)
            elif _OWN_REPORT not in data[:200]:
                yield File(name, document_text(data, name, self.encoding))
        except InputError as error:
            yield File(name, "", str(error).removeprefix(f"{name} "))
        except OSError as error:
            yield File(name, "", f"cannot be read ({error.strerror})")

    def archive(self, source: Path | io.BytesIO, name: str, prefix: str, depth: int) -> Iterator[File]:
        if depth > _MAX_NESTING:
            raise LimitError(f"{name} is past the limit of {_MAX_NESTING} zips inside a zip")
        try:
            archive = zipfile.ZipFile(source)
        except (zipfile.BadZipFile, NotImplementedError, ValueError, OverflowError) as error:
            raise InputError(f"{name} is not a whole zip archive ({error})") from None
        with archive:
            if not depth:
                self.bytes_left, self.files_left = MAX_FILE_BYTES, MAX_ARCHIVE_FILES
            self.bytes_left -= check_unpacked_size(archive, name, self.bytes_left)
            self.files_left -= len(archive.infolist())
            if self.files_left < 0:
                raise LimitError(f"{name} is past the limit of {MAX_ARCHIVE_FILES:,} files in an archive")
            for member in archive.infolist():
                inner = PurePosixPath(_member_name(member).replace("\\", "/").lstrip("/"))
                if not member.filename.endswith(("/", "\\")) and not any(map(is_junk, inner.parts)):
                    yield from self.file(f"{prefix}{inner}", partial(_unpack, archive, member), depth + 1)


def _member_name(member: zipfile.ZipInfo) -> str:
    """macOS writes names in UTF-8 without saying so, and Windows in its own code page."""
    if member.flag_bits & _UTF8_NAME or member.filename.isascii():
        return member.filename
    try:
        return decode(member.filename.encode("cp437"), "a name in the zip", "utf-8")
    except (InputError, UnicodeError):
        return member.filename


def _unpack(archive: zipfile.ZipFile, member: zipfile.ZipInfo) -> bytes:
    if member.flag_bits & 1:
        raise InputError("is password-protected")
    try:
        with archive.open(member) as file:
            return file.read(member.file_size + 1)
    except MemoryError:
        raise
    except Exception as error:  # each decompressor has errors of its own
        raise InputError(f"is damaged ({error})") from None
