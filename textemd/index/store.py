"""A folder of columns that only grow, and a manifest that says how much of each is committed.

A writer appends past the committed lengths, syncs, and replaces the manifest. Readers map only the
committed bytes, so they need no lock and never see half a change.
"""

import json
import os
import re
import secrets
import zlib
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import asdict, dataclass, field, replace
from pathlib import Path
from typing import Any, Self

import numpy as np
from filelock import FileLock
from numpy.typing import ArrayLike, NDArray

from textemd import storage
from textemd.errors import InputError

MANIFEST = "index.json"
COLUMNS = {
    "records": "u1",  # each document as JSON: [id, text]
    "record_starts": "<i8",
    "record_sums": "<u4",  # a record is checked when it is read, not when the index opens
    "id_hashes": "<i8",
    "starts": "<i8",
    "words": "<i4",
    "weights": "<f8",
    "vocabulary": "u1",  # JSON strings, each followed by a comma
    "vectors": "<f4",
    "apart": "<f4",
    "removed": "<i8",
}
_LOCK = "lock"
_OURS = re.compile(rf"[0-9a-f]{{8}}\.(encoder|{'|'.join(COLUMNS)})")


def new_name() -> str:
    return secrets.token_hex(4)


@dataclass(frozen=True)
class Manifest:
    settings: dict[str, Any]
    encoder: str | None = None  # its file, once there is one
    ready: bool = False  # whether the vectors are chosen and the weights fitted
    next_id: int = 0
    generation: str = field(default_factory=new_name)
    columns: dict[str, list[int]] = field(
        default_factory=lambda: {name: [0, 0] for name in COLUMNS}
    )  # bytes, CRC

    @classmethod
    def read(cls, folder: Path) -> Self:
        if not (folder / MANIFEST).exists():
            raise InputError(f"{folder} is not a textemd index: it has no {MANIFEST}")
        with storage.diagnosing(folder, "index"):
            document = json.loads((folder / MANIFEST).read_bytes())
            storage.check_format(document, folder, "index")
            manifest = cls(**document["state"])
            if manifest._checksum() != document["checksum"] or manifest.columns.keys() != COLUMNS.keys():
                raise ValueError(f"{MANIFEST} fails its checksum")
            if not all(map(_OURS.fullmatch, manifest.files())):
                raise ValueError(f"{MANIFEST} names a file outside the index")
            return manifest

    def write(self, folder: Path) -> None:
        document = storage.labelled("index", asdict(self)) | {"checksum": self._checksum()}
        with storage.replacing(folder / MANIFEST) as file:
            file.write(json.dumps(document).encode())

    @property
    def is_unused(self) -> bool:
        """Whether nothing was ever added, so that creating the index again loses nothing."""
        return not self.ready and not self.columns["records"][0]

    def file(self, column: str) -> str:
        return f"{self.generation}.{column}"

    def files(self) -> list[str]:
        return [*map(self.file, COLUMNS), *filter(None, [self.encoder])]

    def emptied(self) -> Self:
        """The same settings, over new files."""
        return type(self)(self.settings, self.encoder, self.ready, self.next_id)

    def _checksum(self) -> int:
        return zlib.crc32(json.dumps(vars(self)).encode())


def map_columns(
    folder: Path, manifest: Manifest, verified: Manifest | None = None
) -> dict[str, NDArray[Any]]:
    """The committed columns. Checksums are verified, but for the bytes that `verified` covers."""
    if not verified or verified.generation != manifest.generation:
        verified = manifest.emptied()
    columns = {}
    for name, (size, checksum) in manifest.columns.items():
        data = _mapped(folder / manifest.file(name), size)
        known, running = verified.columns[name]
        if name != "records" and zlib.crc32(data[known:].data, running) != checksum:
            raise ValueError(f"{manifest.file(name)} fails its checksum")
        columns[name] = data.view(COLUMNS[name])
    return columns


def _mapped(path: Path, size: int) -> NDArray[np.uint8]:
    if size and path.stat().st_size < size:
        raise ValueError(f"{path.name} is cut short")
    return np.asarray(np.memmap(path, np.uint8, "r", shape=size)) if size else np.zeros(0, np.uint8)


class Change:
    """What one call appends. None of it counts until `commit`."""

    def __init__(self, folder: Path, manifest: Manifest, stack: ExitStack) -> None:
        self.folder, self._stack = folder, stack
        self.restart(manifest)

    def restart(self, manifest: Manifest) -> None:
        self.manifest = replace(manifest, columns=dict(manifest.columns))
        self._files: dict[str, Any] = {}

    def update(self, **fields: Any) -> None:
        self.manifest = replace(self.manifest, **fields)

    def length(self, column: str) -> int:
        return self.manifest.columns[column][0] // np.dtype(COLUMNS[column]).itemsize

    def append(self, column: str, values: ArrayLike | bytes) -> None:
        size, checksum = self.manifest.columns[column]
        if column not in self._files:
            path = self.folder / self.manifest.file(column)
            self._files[column] = self._stack.enter_context(path.open("r+b" if size else "wb"))
            self._files[column].seek(size)
        data = values if isinstance(values, bytes) else np.asarray(values, COLUMNS[column]).tobytes()
        self._files[column].write(data)
        self._files[column].flush()
        self.manifest.columns[column] = [size + len(data), zlib.crc32(data, checksum)]

    def columns(self) -> dict[str, NDArray[Any]]:
        """As they would be after `commit`."""
        return map_columns(self.folder, self.manifest, self.manifest)

    def commit(self) -> None:
        for file in self._files.values():
            os.fsync(file.fileno())
        storage.sync_folder(self.folder)
        self.manifest.write(self.folder)


def is_vacant(folder: Path) -> bool:
    """Whether there is nothing here, or only what `create` left."""
    if (folder / MANIFEST).exists():
        return Manifest.read(folder).is_unused
    return not folder.exists() or (
        folder.is_dir() and all(path.name == _LOCK or _is_ours(path) for path in folder.iterdir())
    )


def _is_ours(path: Path) -> bool:
    return bool(_OURS.fullmatch(path.name)) or storage.is_draft(path)


@contextmanager
def changing(folder: Path, first: Manifest | None = None) -> Iterator[Change]:
    """Wait for other writers, and commit what the block appends unless it raises.

    `first` starts a new index. The system frees the lock of a writer that dies.
    """
    with FileLock(folder / _LOCK):
        if first and not is_vacant(folder):
            raise InputError(f"{folder} already holds an index")
        manifest = first or Manifest.read(folder)
        try:
            with ExitStack() as stack:
                yield (change := Change(folder, manifest, stack))
                change.commit()
        finally:
            if (folder / MANIFEST).exists():
                _tidy(folder)


def _tidy(folder: Path) -> None:
    """Give back the space of whatever the manifest on disk does not commit."""
    manifest = Manifest.read(folder)
    sizes = {manifest.file(name): size for name, (size, _) in manifest.columns.items()}
    for path in folder.iterdir():
        with suppress(OSError):  # Windows refuses while a reader has the file mapped
            if _is_ours(path) and path.name not in manifest.files():
                path.unlink()
            elif path.stat().st_size > sizes.get(path.name, np.inf):
                os.truncate(path, sizes[path.name])
