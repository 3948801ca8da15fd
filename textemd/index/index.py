"""`Index`."""

import warnings
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from functools import cached_property, partial
from itertools import count, zip_longest
from numbers import Integral
from pathlib import Path
from typing import Any, NamedTuple, Self

import numpy as np

from textemd import storage
from textemd.distance.corpus import Corpus
from textemd.distance.duplicates import close_pairs
from textemd.distance.encoder import Encoder, Weighting
from textemd.distance.explanation import Explanation, explain_pair
from textemd.distance.search import ranked
from textemd.errors import InputError, RowsWarning, check_count, listing
from textemd.index import store, writing
from textemd.index.contents import Contents, Id
from textemd.index.writing import as_id
from textemd.text.documents import Document, as_documents, each_document
from textemd.text.stop_words import StopWords, stop_list
from textemd.vectors.sources import COOCCURRENCE, Vectors, VectorSource

_MISSING: Any = object()


@dataclass(frozen=True)
class Hit:
    id: Id
    distance: float
    text: Document
    _explain: Callable[[], Explanation] = field(repr=False, compare=False)

    @cached_property
    def explanation(self) -> Explanation:
        """Which word of the query moved to which of the document."""
        return self._explain()


class Duplicate(NamedTuple):
    first: Id
    second: Id
    distance: float


class Index:
    """Documents in a folder, for exact search. Make one with `create` or `open`.

    A change is all or nothing, and on disk when its call returns. Every call sees what other
    processes have committed. `n_jobs` is all cores by default.
    """

    def __init__(self, path: storage.PathLike, n_jobs: int | None = None) -> None:
        self.path, self.n_jobs = Path(path).absolute(), n_jobs
        self._contents = Contents.read(self.path)

    @classmethod
    def open(cls, path: storage.PathLike, n_jobs: int | None = None) -> Self:
        return cls(path, n_jobs)

    @classmethod
    def create(
        cls,
        path: storage.PathLike,
        vectors: VectorSource = None,
        weighting: Weighting = "tf",
        *,
        stop_words: StopWords = "auto",
        norm: bool = True,
        n_jobs: int | None = None,
    ) -> Self:
        """An empty index in a new or empty folder. The options are those of `textemd.wmd`.

        The first `add` chooses the vectors, if none are given, and fits the IDF weights.
        """
        folder = Path(path)
        if not (isinstance(stop_words, str) and stop_words == "auto"):
            stop_words = sorted(stop_list(stop_words))
        settings: dict[str, Any] = {"weighting": weighting, "stop_words": stop_words, "norm": bool(norm)}
        later = vectors is None or (isinstance(vectors, str) and vectors == COOCCURRENCE)
        Encoder.check_weighting(weighting)
        encoder = None if later else Encoder.choose([], vectors, **settings)
        if not store.is_vacant(folder):
            raise InputError(f"{path} already exists; open it with Index.open, or name a new folder")
        folder.mkdir(parents=True, exist_ok=True)
        with store.changing(
            folder, store.Manifest(settings | {"vectors": vectors if later else None})
        ) as change:
            if encoder:
                writing.save_encoder(change, encoder)
        return cls(path, n_jobs)

    def add(
        self,
        documents: Iterable[Document] | Mapping[Id, Document],
        ids: Iterable[Id] | None = None,
        *,
        replace: bool = False,
    ) -> None:
        """Add documents, which may be a stream. Ids are strings or integers, and by default count on.

        An id that is already there is an error, unless `replace` is true.
        """
        if isinstance(documents, Mapping) and ids is None:
            ids, documents = list(documents), documents.values()
        stream = each_document(documents)
        with store.changing(self.path) as change:
            records = zip(count(change.manifest.next_id), stream) if ids is None else _paired(ids, stream)
            self._append(change, records, replace=replace, new=True)
            self._compact_if_sparse(change)

    def remove(self, ids: Iterable[Id]) -> None:
        """Remove documents. An id that is not there is an error. Their bytes stay until `compact`."""
        wanted = [*map(as_id, [ids] if isinstance(ids, str | Integral) else ids)]
        with store.changing(self.path) as change:
            rows = self._now().find(wanted)
            if missing := [repr(id) for id in wanted if id not in rows]:
                raise InputError(f"the index has no id {listing(missing)}; nothing was removed")
            change.append("removed", sorted(rows.values()))
            self._compact_if_sparse(change)

    def compact(self) -> None:
        """Write the index again without its removed documents. This also happens once they are most of it."""
        with store.changing(self.path) as change:
            self._rewrite(change)

    def refit(self) -> None:
        """Fit the IDF weights to the documents that are there now."""
        with store.changing(self.path) as change:
            change.update(ready=False)
            self._rewrite(change)

    def search(
        self,
        queries: Iterable[Document],
        k: int | None = None,
        radius: float | None = None,
        *,
        client: Any = None,
    ) -> list[list[Hit]]:
        """For each query its `k` nearest documents (by default 10), or all within `radius`, or both.

        They are exact, the nearest first, with ties in the order of adding. `client` is Dask's.
        """
        documents, contents = as_documents(queries, "queries"), self._now()
        most = check_count(k, "k") if k is not None else 10 if radius is None else 0
        cutoff = np.inf if radius is None else _check_radius(radius)
        if contents.encoder is None or not len(contents):
            return [[] for _ in documents]
        if strays := writing.check_language(contents.encoder, documents, range(len(documents)), "query"):
            warnings.warn(
                RowsWarning("seems not to be English, as the vectors are", strays, "queries"), stacklevel=2
            )
        encoded = contents.encoder.encode(documents, n_jobs=self.n_jobs)
        if empty := np.flatnonzero(encoded.sizes == 0).tolist():
            warnings.warn(RowsWarning("no words, so no hits", empty, "queries"), stacklevel=2)
        found = ranked(encoded, contents.corpus, contents.present, most, cutoff, self.n_jobs, client)
        name = contents.encoder.vectors.name
        return [
            [
                Hit(id, distance, text, partial(_explain, encoded, query, contents.corpus, row, name))
                for row, distance, (id, text) in zip(
                    rows, distances.tolist(), contents.records(rows), strict=True
                )
            ]
            for query, (rows, distances) in enumerate(found)
        ]

    def duplicates(self, radius: float = 0.2) -> list[Duplicate]:
        """Every pair of documents within `radius`, the closest first. 0.2 is about one word in six."""
        contents = self._now()
        if not len(contents):
            return []
        pairs = close_pairs(contents.corpus, contents.present, _check_radius(radius), self.n_jobs)
        rows = sorted({row for pair in pairs for row in pair[:2]})
        ids = {row: id for row, (id, _) in zip(rows, contents.records(rows), strict=True)}
        return [Duplicate(ids[first], ids[second], distance) for first, second, distance in pairs]

    @property
    def vectors(self) -> Vectors | None:
        """None until the first `add`, if the choice was left to it."""
        return encoder.vectors if (encoder := self._now().encoder) else None

    @property
    def weighting(self) -> Weighting:
        weighting: Weighting = self._now().manifest.settings["weighting"]
        return weighting

    def __len__(self) -> int:
        return len(self._now())

    def __iter__(self) -> Iterator[Id]:
        return (id for id, _ in self._now().each_record())

    def __contains__(self, id: Id) -> bool:
        return bool(self._now().find([as_id(id)]))

    def __getitem__(self, id: Id) -> Document:
        contents = self._now()
        return contents.records([contents.find([as_id(id)])[id]])[0][1]

    def __repr__(self) -> str:
        return f"<Index of {len(self):,} documents at {self.path}>"

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (self.path, self.n_jobs)

    def _now(self) -> Contents:
        self._contents = contents = Contents.read(self.path, self._contents)
        return contents

    def _draft(self, change: store.Change) -> Contents:
        return Contents.as_changed(change, self._now())

    def _append(
        self, change: store.Change, records: Iterable[tuple[Id, Document]], *, replace: bool, new: bool
    ) -> None:
        if rows := writing.store_records(change, records):
            draft = self._draft(change)
            change.append("removed", writing.replaced_rows(draft, rows, replace))
            encoder = draft.encoder if change.manifest.ready else None
            encoder = encoder or writing.prepare_encoder(change, draft, rows)
            writing.encode_records(change, draft, rows, encoder, self.n_jobs, new=new)

    def _compact_if_sparse(self, change: store.Change) -> None:
        if 2 * change.length("removed") > change.length("id_hashes"):
            self._rewrite(change)

    def _rewrite(self, change: store.Change) -> None:
        old = self._draft(change)
        change.restart(change.manifest.emptied())
        self._append(change, old.each_record(), replace=False, new=False)


def _paired(ids: Iterable[Id], documents: Iterable[Document]) -> Iterator[tuple[Id, Document]]:
    if isinstance(ids, str | Integral):
        raise InputError("ids must be a list, with an id for each document")
    for done, (id, document) in enumerate(zip_longest(ids, documents, fillvalue=_MISSING)):
        if id is _MISSING or document is _MISSING:
            shorter = "ids" if id is _MISSING else "documents"
            raise InputError(
                f"each document needs one id, but the {shorter} end after {done:,}; nothing was added"
            )
        yield as_id(id), document


def _check_radius(radius: float) -> float:
    if not isinstance(radius, int | float | np.number) or not radius >= 0:
        raise InputError(f"radius must be a number, zero or more, not {radius!r}")
    return float(radius)


def _explain(queries: Corpus, query: int, corpus: Corpus, row: int, vectors: str) -> Explanation:
    return explain_pair(queries.take([query]), corpus.take([row]), vectors)
