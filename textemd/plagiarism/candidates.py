"""Which documents are worth aligning with each essay, from an inverted index.

Documents are cut into overlapping windows. A window's features are its words' stems, alone and
paired with their neighbours in either order, so they outlast rewording. A feature lists only its
first few windows, which keeps the work linear even where hundreds of essays are alike: they all
find the same few, and so form one group.
"""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from textemd import threads
from textemd.plagiarism.prose import Prose, surprise

_STEM = 5  # letters
_WINDOW = 16  # content words; an essay's windows are two of these
_PAIRED = 2
_LISTED = 24
_LIKELIEST, _STEADIEST = 6, 3  # documents, by their best window and by all their windows
_FAINT, _WEAK, _STRONG = 12.5, 25.0, 60.0


def partners(documents: Sequence[Prose], people: NDArray[np.int64], n_jobs: int | None) -> list[list[int]]:
    """For each essay, the documents to align it with. `people` has each one's author, or -1 for a source.

    Sources come first in `documents`, so that they are the last to drop off a feature's list.
    """
    essays = np.flatnonzero(people >= 0).tolist()
    sizes = [-(-len(prose.terms) // _WINDOW) for prose in documents]
    firsts, owners = np.cumsum([0, *sizes]), np.repeat(np.arange(len(documents)), sizes)
    features, listed = _index(documents, firsts)

    def choose(essay: int, _: threads.Stop) -> list[int]:
        allowed = people != people[essay]
        if np.count_nonzero(allowed) <= _LIKELIEST:
            return [*map(int, np.flatnonzero(allowed))]
        own = features[firsts[essay] : firsts[essay + 1]]
        votes = ((own[:-1] + own[1:] if sizes[essay] > 1 else own) @ listed).tocoo()
        totals = np.bincount(owners[votes.col], (votes.data - _FAINT).clip(0), len(documents)).round(2)
        kept = (votes.data >= _WEAK) & allowed[owners[votes.col]]
        windows, others, strength = votes.row[kept], owners[votes.col[kept]], votes.data[kept].round(2)
        order = np.lexsort((others, -strength))
        windows, others, strength = windows[order], others[order], strength[order]
        # However many documents an essay draws on, each window's best source and best essay count.
        best = np.unique(2 * windows + (people[others] >= 0), return_index=True)[1]
        sure = {*others[best[strength[best] >= _STRONG]].tolist()}
        likely = [other for other in dict.fromkeys(others.tolist()) if other not in sure]
        # In a large class some window matches well by chance, but only a passage matches several.
        steady = sorted(likely, key=lambda other: -totals[other])
        return sorted({*sure, *likely[:_LIKELIEST], *steady[:_STEADIEST]})

    return threads.run(choose, essays, n_jobs, "Finding candidates")


def _index(
    documents: Sequence[Prose], firsts: NDArray[np.int64]
) -> tuple[sparse.csr_array, sparse.csr_array]:
    """Windows by features, weighted, and features by the windows that they list."""
    lexicon = documents[0].lexicon
    stems = np.unique([word[:_STEM] for word in lexicon.words] or [""], return_inverse=True)[1]
    keys, windows, weights = [], [], []
    for prose, first in zip(documents, firsts, strict=False):
        own, window = stems[prose.terms], (first + np.arange(len(prose.terms)) // _WINDOW).astype(np.int32)
        weight = surprise(lexicon.frequency[prose.terms])
        for gap in range(_PAIRED + 1):
            left, right = slice(max(len(own) - gap, 0)), slice(gap, None)
            keys.append(np.minimum(own[left], own[right]) * len(stems) + np.maximum(own[left], own[right]))
            windows.append(window[left])
            weights.append(np.minimum(weight[left], weight[right]))
    key, window, weight = map(np.concatenate, (keys, windows, weights))
    key, window, weight = _by_key_and_window(key, window, weight)

    starts = np.flatnonzero(np.diff(key, prepend=-1))
    counts = np.diff(starts, append=len(key))
    feature = np.repeat(np.arange(len(starts), dtype=np.int32), counts)
    shape = (int(firsts[-1]), len(starts))
    # What many windows hold says less about any two of them.
    weight *= (1 / (1 + np.log(np.maximum(counts / _LISTED, 1)))).astype(np.float32)[feature]
    shared = counts[feature] > 1
    early = shared & (np.arange(len(key)) - starts[feature] < _LISTED)
    return (
        sparse.csr_array((weight[shared], (window[shared], feature[shared])), shape),
        sparse.csr_array((np.ones(early.sum(), np.float32), (feature[early], window[early])), shape[::-1]),
    )


def _by_key_and_window(
    key: NDArray[np.int64], window: NDArray[np.int32], weight: NDArray[np.float32]
) -> tuple[NDArray[np.int64], NDArray[np.int32], NDArray[np.float32]]:
    """In order, and each pair once."""
    order = np.lexsort((window, key))
    key, window = key[order], window[order]
    new = (np.diff(key, prepend=-1) != 0) | (np.diff(window, prepend=-1) != 0)
    return key[new], window[new], weight[order[new]]
