"""Signatures of token vectors, one row for each token or for each cluster of them."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from textemd import threads
from textemd.distance.corpus import Bags, Corpus, Points
from textemd.distance.ground import Singles, word_distances
from textemd.vectors.contextual import ContextualVectors

Floats = NDArray[np.float64]

_DOCUMENTS_PER_TASK = 64


def contextual_corpus(
    encoder: ContextualVectors,
    pieces: Sequence[Sequence[int]],
    weights: Sequence[Floats],
    *,
    longest: int | None,
    norm: bool,
    n_jobs: int | None,
) -> Corpus:
    """Encode documents and pool each to at most `longest` rows. Pieces of no weight are context only."""
    sizes = [min(int(np.count_nonzero(each)), longest or len(each)) for each in weights]
    starts = np.cumsum([0, *sizes], dtype=np.int64)
    vectors, masses = np.empty((starts[-1], encoder.dimensions), np.float32), np.empty(starts[-1])
    named = np.empty(starts[-1], np.int64)
    by_length = np.argsort([len(each) for each in pieces], kind="stable")  # so that batches fill

    def encode(documents: NDArray[np.intp], stop: threads.Stop) -> None:
        for document, tokens in zip(
            documents, encoder.embed([pieces[k] for k in documents], stop), strict=True
        ):
            kept = np.flatnonzero(weights[document])
            if len(kept) and not stop[0]:
                rows, tokens = slice(starts[document], starts[document + 1]), tokens[kept]
                if norm:
                    tokens /= np.linalg.norm(tokens, axis=1, keepdims=True)
                shares = weights[document][kept] / weights[document].sum()
                seeds, vectors[rows], masses[rows] = _pool(tokens, shares, sizes[document], stop)
                named[rows] = np.take(pieces[document], kept[seeds])

    tasks = [by_length[at : at + _DOCUMENTS_PER_TASK] for at in range(0, len(pieces), _DOCUMENTS_PER_TASK)]
    threads.run(encode, tasks[::-1], n_jobs, "Encoding")
    points = Points(vectors, np.zeros(len(vectors), np.float32))
    bags = Bags(starts, np.arange(len(vectors), dtype=np.int32), masses)
    return Corpus(encoder.spell(named.tolist()), points, bags, shared_words=False)


def _pool(
    tokens: Singles, shares: Floats, size: int, stop: threads.Stop
) -> tuple[NDArray[np.intp], Singles, Floats]:
    """`size` seed tokens, and the mean and mass of the tokens nearest each. The centroid is kept.

    Each seed in turn is the token with the most mass times distance to the seeds so far.
    """
    if len(tokens) <= size:
        return np.arange(size), tokens, shares
    points, everyone = (
        Points(tokens, np.zeros(len(tokens), np.float32)),
        np.arange(len(tokens), dtype=np.int32),
    )
    # Seeds come from an even sample, so that the work grows only linearly with the length.
    candidates = everyone[:: max(len(tokens) // (8 * size), 1)].copy()
    distances = word_distances(points, candidates, points, everyone, stop)
    need, chosen = np.full(len(candidates), np.inf), []
    pick = int(shares[candidates].argmax())
    for _ in range(size):
        chosen.append(pick)
        np.minimum(need, shares[candidates] * distances[pick, candidates], out=need)
        need[pick] = -1
        pick = int(need.argmax())
    chosen.sort()
    cluster = distances[chosen].argmin(axis=0)
    cluster[candidates[chosen]] = np.arange(size)
    members = sparse.csr_array((shares, (cluster, everyone)))
    masses = members.sum(axis=1)
    return candidates[chosen].astype(np.intp), members @ tokens / masses[:, None], masses
