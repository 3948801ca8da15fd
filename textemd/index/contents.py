"""What an index holds at one moment."""

import hashlib
import json
import zlib
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from textemd import storage
from textemd.distance.corpus import Bags, Corpus, Points
from textemd.distance.encoder import Encoder
from textemd.index.store import Change, Manifest, map_columns
from textemd.text.documents import Document
from textemd.vectors.table import WordVectors

Id = str | int


def id_hash(id: Id) -> int:
    return int.from_bytes(hashlib.blake2b(ascii(id).encode(), digest_size=8).digest(), "little", signed=True)


@dataclass(frozen=True, eq=False)
class Contents:
    folder: Path
    manifest: Manifest
    columns: dict[str, NDArray[Any]]
    encoder: Encoder | None

    @classmethod
    def read(cls, folder: Path, earlier: Self | None = None) -> Self:
        """The committed contents, sharing what has not changed since `earlier`."""
        while True:
            manifest = Manifest.read(folder)
            if earlier is not None and earlier.manifest == manifest:
                return earlier
            with storage.diagnosing(folder, "index"):
                try:
                    columns = map_columns(folder, manifest, None if earlier is None else earlier.manifest)
                    return cls(folder, manifest, columns, _encoder(folder, manifest, earlier))
                except FileNotFoundError as error:
                    if Manifest.read(folder) == manifest:  # or else a writer has just replaced the file
                        raise ValueError(f"{Path(error.filename).name} is missing") from None

    @classmethod
    def as_changed(cls, change: Change, committed: Self) -> Self:
        return cls(
            change.folder,
            change.manifest,
            change.columns(),
            _encoder(change.folder, change.manifest, committed),
        )

    @property
    def rows(self) -> int:
        """How many documents there are, with the removed ones."""
        return len(self.columns["id_hashes"])

    def __len__(self) -> int:
        return self.rows - len(self.columns["removed"])

    @cached_property
    def present(self) -> NDArray[np.int64]:
        kept = np.ones(self.rows, np.bool_)
        with storage.diagnosing(self.folder, "index"):
            kept[self.columns["removed"]] = False
        return np.flatnonzero(kept)

    def records(self, rows: Iterable[int]) -> list[tuple[Id, Document]]:
        data, starts, sums = (self.columns[name] for name in ("records", "record_starts", "record_sums"))
        found = []
        with storage.diagnosing(self.folder, "index"):
            for row in rows:
                record = data.data[starts[row] : starts[row + 1] if row + 1 < len(starts) else len(data)]
                if zlib.crc32(record) != sums[row]:
                    raise ValueError(f"document {row} fails its checksum")
                id, document = json.loads(str(record, "utf-8", "surrogatepass"))
                found.append((id, document))
        return found

    def each_record(self) -> Iterator[tuple[Id, Document]]:
        for first in range(0, len(self.present), 1000):
            yield from self.records(self.present[first : first + 1000].tolist())

    def find(self, ids: Iterable[Id]) -> dict[Id, int]:
        """The rows of those `ids` that are present."""
        wanted = set(ids)
        rows = np.flatnonzero(np.isin(self.columns["id_hashes"], [*map(id_hash, wanted)]))
        present = np.setdiff1d(rows, self.columns["removed"]).tolist()
        return {id: row for row, (id, _) in zip(present, self.records(present), strict=True) if id in wanted}

    @cached_property
    def vocabulary(self) -> list[str]:
        with storage.diagnosing(self.folder, "index"):
            return list(json.loads(b"[%s]" % self.columns["vocabulary"][:-1].tobytes()))

    @cached_property
    def corpus(self) -> Corpus:
        """Checked, since kernels trust it."""
        assert self.encoder is not None
        columns, words = self.columns, len(self.vocabulary)
        with storage.diagnosing(self.folder, "index"):
            points = Points(
                columns["vectors"].reshape(words, self.encoder.vectors.dimensions),
                columns["apart"].reshape(words),
            )
            bags = Bags(columns["starts"].reshape(self.rows + 1), columns["words"], columns["weights"])
            bags.check(words)
            corpus = Corpus(self.vocabulary, points, bags, isinstance(self.encoder.vectors, WordVectors))
            if not np.isfinite(corpus.radius):
                raise ValueError("its vectors are not numbers")
            return corpus


def _encoder(folder: Path, manifest: Manifest, earlier: Contents | None) -> Encoder | None:
    if earlier is not None and earlier.manifest.encoder == manifest.encoder:
        return earlier.encoder
    if manifest.encoder is None:
        return None
    with storage.reading_state(folder / manifest.encoder, "encoder") as state:
        return Encoder.from_state(state)
