"""All distances between two corpora: at once, or in bands of rows that a cluster or a folder keeps."""

import hashlib
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import DTypeLike, NDArray

from textemd import storage, threads
from textemd.cluster import spread
from textemd.distance.corpus import Corpus, farthest
from textemd.distance.sweep import Wanted, sweep
from textemd.errors import InputError, LimitError

MAX_MATRIX_CELLS = 2_000_000_000
_BANDS, _BAND_CELLS = 64, 4_000_000


def check_matrix(rows: int, columns: int) -> None:
    if rows * columns > MAX_MATRIX_CELLS:
        raise LimitError(
            f"{rows:,} by {columns:,} documents is past the limit of {MAX_MATRIX_CELLS:,} "
            "distances in one matrix; work in blocks, or ask for nearest neighbours only"
        )


class _Job(NamedTuple):
    queries: Corpus
    corpus: Corpus
    symmetric: bool  # then only the pairs above the diagonal are solved
    dtype: DTypeLike


def distance_matrix(
    queries: Corpus,
    corpus: Corpus | None,
    n_jobs: int | None,
    dtype: DTypeLike = np.float64,
    *,
    client: Any = None,
    checkpoint: storage.PathLike | None = None,
) -> NDArray[Any]:
    """The (queries, corpus) matrix. With no corpus, the queries' own, solving each pair once."""
    job = _Job(queries, queries if corpus is None else corpus, corpus is None, dtype)
    check_matrix(len(queries), len(job.corpus))
    if client is None and checkpoint is None:
        matrix = _band(job, range(len(queries)), n_jobs)
    else:
        matrix = _in_bands(job, n_jobs, client, checkpoint)
    for row in range(len(matrix) if job.symmetric else 0):
        matrix[row, row], matrix[row, :row] = 0, matrix[:row, row]
    return matrix


def _band(job: _Job, rows: range, n_jobs: int | None) -> NDArray[Any]:
    band = np.full((len(rows), len(job.corpus)), farthest(job.queries, job.corpus), job.dtype)

    def record(query: int, documents: NDArray[np.int64], distances: NDArray[np.float64]) -> None:
        band[query, documents] = distances

    later = Wanted(among=lambda query: np.arange(rows[query] + 1, len(job.corpus)))
    queries = job.queries if len(rows) == len(job.queries) else job.queries.take(rows)
    sweep(queries, job.corpus, later if job.symmetric else Wanted(), record, n_jobs, "Measuring distances")
    return band


def _in_bands(
    job: _Job, n_jobs: int | None, client: Any, checkpoint: storage.PathLike | None
) -> NDArray[Any]:
    matrix = np.empty((len(job.queries), len(job.corpus)), job.dtype)
    size = max(min(len(matrix) // _BANDS, _BAND_CELLS // max(len(job.corpus), 1)), 8)
    bands = threads.blocks(range(len(matrix)), size)
    files = {}
    if checkpoint is not None:
        Path(checkpoint).mkdir(parents=True, exist_ok=True)
        digest = _digest(job)
        files = {rows: Path(checkpoint, f"{digest}-{rows.start}-{rows.stop}.band") for rows in bands}
    saved = set()
    for rows, file in files.items():
        with suppress(FileNotFoundError, InputError), storage.reading_state(file, "band") as state:
            matrix[rows.start : rows.stop] = state["distances"]
            saved.add(rows)
    left = [rows for rows in bands if rows not in saved]
    for rows, band in spread(_band, job, left, n_jobs, client, "Measuring distances"):
        matrix[rows.start : rows.stop] = band
        if files:
            storage.write_state(files[rows], "band", {"distances": band})
    return matrix


def _digest(job: _Job) -> str:
    """Of all that the distances depend on, so that another job's bands are never taken for these."""
    digest = hashlib.sha256(ascii(job[2:]).encode())
    for side in job[:2]:
        for array in (*side.bags, *side.points):
            digest.update(ascii(array.shape).encode())
            digest.update(array.ravel().data)
    digest.update(job.corpus.find(job.queries).data)
    return digest.hexdigest()[:16]


def typical_distance(corpus: Corpus, n_jobs: int | None) -> float:
    """The median distance between different documents, from an even sample."""
    filled = np.flatnonzero(corpus.sizes)
    distances = distance_matrix(corpus.take(filled[:: len(filled) // 64 + 1]), None, n_jobs)
    return float(np.median(distances[distances > 0])) if distances.any() else 1.0
