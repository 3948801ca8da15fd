"""Appending documents. They go to disk first and are encoded from there, a batch at a time."""

import json
import numbers
import warnings
import zlib
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import accumulate, islice
from typing import TypeVar

import numpy as np

from textemd import progress, storage
from textemd.distance.encoder import Encoder
from textemd.errors import InputError, TextEMDWarning, listing
from textemd.index.contents import Contents, Id, id_hash
from textemd.index.store import Change, new_name
from textemd.text.documents import Document, check_tokens
from textemd.vectors import sources
from textemd.vectors.language import foreign_rows, mostly_english, surely_foreign_rows

Name = TypeVar("Name")

_BATCH_DOCUMENTS, _BATCH_BYTES = 50_000, 20_000_000
_to_json = json.JSONEncoder(ensure_ascii=False, separators=(",", ":")).encode


def as_id(id: object) -> Id:
    if isinstance(id, bool) or not isinstance(id, str | numbers.Integral):
        raise InputError(f"an id must be a string or a whole number, not {id!r}")
    return str(id) if isinstance(id, str) else int(id)


def save_encoder(change: Change, encoder: Encoder) -> None:
    change.update(encoder=(name := f"{new_name()}.encoder"))
    storage.write_state(change.folder / name, "encoder", encoder.state())


def check_language(
    encoder: Encoder, documents: Sequence[Document], names: Sequence[Name], what: str
) -> list[Name]:
    """Refuse text that English vectors cannot represent. Returns the names of a few doubtful strays."""
    if encoder.vectors.name not in sources.ENGLISH_ONLY:
        return []
    if refused := surely_foreign_rows(documents):
        raise InputError(
            f"{what} {listing([repr(names[row]) for row in refused])}: not English, which is all that "
            "this index's vectors know; create an index with the 'multilingual' vectors"
        )
    return [names[row] for row in foreign_rows(documents)]


def store_records(change: Change, records: Iterable[tuple[Id, Document]]) -> range:
    """Append the records, and return their rows."""
    first, stream = change.length("id_hashes"), iter(records)
    while batch := list(islice(stream, 1000)):
        for row, (_, document) in enumerate(batch, change.length("id_hashes") - first):
            if not isinstance(document, str):
                check_tokens(document, row)
        encoded = [_to_json(record).encode("utf-8", "surrogatepass") for record in batch]
        change.append(
            "record_starts", [*accumulate(map(len, encoded[:-1]), initial=change.length("records"))]
        )
        change.append("records", b"".join(encoded))
        change.append("record_sums", [*map(zlib.crc32, encoded)])
        change.append("id_hashes", [id_hash(id) for id, _ in batch])
        change.update(
            next_id=max([change.manifest.next_id, *(id + 1 for id, _ in batch if isinstance(id, int))])
        )
    return range(first, change.length("id_hashes"))


def replaced_rows(draft: Contents, new: range, allowed: bool) -> list[int]:
    """The earlier rows whose ids the `new` ones have."""
    hashes = draft.columns["id_hashes"]
    suspects = draft.present[np.isin(hashes[draft.present], hashes[new.start :])]
    _, which, counts = np.unique(hashes[suspects], return_inverse=True, return_counts=True)
    rows = suspects[counts[which] > 1].tolist()
    latest: dict[Id, int] = {}
    replaced: dict[Id, int] = {}
    for row, (id, _) in zip(rows, draft.records(rows), strict=True):
        if id in latest:
            if latest[id] in new:
                raise InputError(f"the id {id!r} is given twice; nothing was added")
            replaced[id] = latest[id]
        latest[id] = row
    if replaced and not allowed:
        raise InputError(
            f"the index already has the id {listing([*map(repr, replaced)])}; nothing was added. "
            "To keep both documents, give the new one another id; "
            "to discard the old, use replace=True or --replace"
        )
    return list(replaced.values())


def _batches(draft: Contents, rows: range, label: str) -> Iterator[tuple[Sequence[Id], Sequence[Document]]]:
    starts, first = draft.columns["record_starts"], rows.start
    advance = progress.begin(label, len(rows))
    while first < rows.stop:
        last = min(first + _BATCH_DOCUMENTS, int(starts.searchsorted(starts[first] + _BATCH_BYTES)))
        ids, documents = zip(*draft.records(range(first, last)), strict=True)
        yield ids, documents
        advance(last - first)
        first = last


def prepare_encoder(change: Change, draft: Contents, rows: range) -> Encoder:
    """Choose the vectors if that was left to the text, and fit the IDF weights if there are any."""
    encoder, settings = draft.encoder, change.manifest.settings
    if encoder is None:
        batches = (batch for _, batch in _batches(draft, rows, ""))
        if settings["vectors"] is None:
            foreign = any(not mostly_english(batch) or surely_foreign_rows(batch) for batch in batches)
            settings = settings | {"vectors": "multilingual" if foreign else "english"}
        encoder = Encoder.choose(
            [*batches] if settings["vectors"] == sources.COOCCURRENCE else [], **settings
        )
    if encoder.weighting == "tfidf":
        frequencies: Counter[str] = Counter()
        for _, documents in _batches(draft, rows, "Counting words"):
            frequencies.update(encoder.document_frequencies(documents))
        encoder = replace(encoder, documents=len(rows), frequencies=frequencies)
    if encoder is not draft.encoder:
        save_encoder(change, encoder)
    change.update(ready=True)
    return encoder


def encode_records(
    change: Change, draft: Contents, rows: range, encoder: Encoder, n_jobs: int | None, *, new: bool
) -> None:
    """Append the signatures of the stored `rows`. If they are `new`, their text is checked."""
    places = {word: place for place, word in enumerate(draft.vocabulary)}
    empty, strays = [], []
    if not change.length("starts"):
        change.append("starts", [0])
    for ids, documents in _batches(draft, rows, "Indexing"):
        strays += check_language(encoder, documents, ids, "id") if new else []
        corpus, known = encoder.encode(documents, n_jobs=n_jobs), change.length("apart")
        if corpus.shared_words:
            rows_of = np.array([places.setdefault(word, len(places)) for word in corpus.vocabulary], np.int64)
        else:
            rows_of = known + np.arange(len(corpus.vocabulary))
        fresh = np.flatnonzero(rows_of >= known)
        change.append(
            "vocabulary", "".join(json.dumps(corpus.vocabulary[word]) + "," for word in fresh).encode()
        )
        change.append("vectors", corpus.points.vectors[fresh])
        change.append("apart", corpus.points.apart[fresh])
        change.append("starts", change.length("words") + corpus.bags.starts[1:])
        change.append("words", rows_of[corpus.bags.words])
        change.append("weights", corpus.bags.weights)
        empty += [ids[row] for row in np.flatnonzero(corpus.sizes == 0).tolist() if new]
    for names, problem in (
        (empty, "no words, so never a hit"),
        (strays, "seems not to be English, as the vectors are"),
    ):
        if names:
            warnings.warn(f"id {listing([*map(repr, names)])}: {problem}", TextEMDWarning, stacklevel=4)
