"""The ways in which the kernel classifier looks at documents."""

import functools
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import chain, pairwise
from typing import Any

import numpy as np
from scipy import sparse
from sklearn.feature_extraction import FeatureHasher

from textemd.distance.corpus import Corpus
from textemd.distance.ground import Singles
from textemd.text.tokens import FIRST_IDEOGRAPH

SIGNATURE_WORDS = 32  # beyond this, more words cost time and add no accuracy
_OPENING = 0.2  # the share of a document over which the opening's weights fall by e


def centroids(corpus: Corpus, *, opening: bool = False) -> Singles:
    """Each document's mean vector at unit length. With `opening`, early words count for most."""
    starts, words, weights = corpus.bags
    if opening:  # a document's words are in order of first use
        place = np.arange(len(words)) - np.repeat(starts[:-1], corpus.sizes)
        weights = weights * np.exp(-place / (_OPENING * np.repeat(corpus.sizes, corpus.sizes)))
    shape = len(corpus), len(corpus.vocabulary)
    means: Singles = (
        sparse.csr_array((weights.astype(np.float32), words, starts), shape) @ corpus.points.vectors
    )
    means /= np.linalg.norm(means, axis=1, keepdims=True).clip(1e-30)
    return means


def phrases(documents: Sequence[Sequence[str]]) -> Any:
    """Counts of words and of pairs of neighbours, the text's two ends among them."""
    return _count(documents, lambda words: chain(words, map(" ".join, pairwise(["", *words, ""]))))


def spellings(documents: Sequence[Sequence[str]]) -> Any:
    """Counts of words and of runs of their letters."""
    runs = functools.cache(lambda word: (word, *_runs(word)))
    return _count(documents, lambda words: chain.from_iterable(map(runs, words)))


def _runs(word: str) -> Iterator[str]:
    marked = f"<{word}>"
    for size in (1, 2) if word >= FIRST_IDEOGRAPH else (4,):
        yield from ("#" + marked[at : at + size] for at in range(size == 1, len(marked) - max(size - 1, 1)))


def _count(documents: Sequence[Sequence[str]], features: Callable[[Sequence[str]], Iterable[str]]) -> Any:
    hasher = FeatureHasher(2**30, input_type="string", dtype=np.float32, alternate_sign=False)
    return sparse.csr_array(hasher.transform(features(words) if words else () for words in documents))
