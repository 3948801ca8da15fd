"""A list of documents, as one sparse matrix over their words."""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray


class Bags(NamedTuple):
    """What kernels see of a corpus. Document d holds the entries from starts[d] to starts[d + 1]."""

    starts: NDArray[np.int64]
    words: NDArray[np.int32]  # rows of the corpus's vectors
    weights: NDArray[np.float64]  # each document's total 1

    def check(self, vocabulary: int) -> None:
        """Make sure that arrays from a file are safe for kernels, which check no index."""
        starts, words, weights = self
        if not (
            [array.dtype for array in self] == [np.int64, np.int32, np.float64]
            and all(array.ndim == 1 for array in self)
            and starts[0] == 0
            and starts[-1] == len(words) == len(weights)
            and (starts[1:] >= starts[:-1]).all()
            and ((words >= 0) & (words < vocabulary) & (weights > 0) & (weights <= 1)).all()
        ):
            raise ValueError("its documents are inconsistent")


class Points(NamedTuple):
    """Where words lie: see `WordVectors.embed`."""

    vectors: NDArray[np.float32]
    apart: NDArray[np.float32]


@dataclass(frozen=True, eq=False)
class Corpus:
    vocabulary: list[str]
    points: Points
    bags: Bags
    shared_words: bool = True  # false where a word has another vector wherever it stands

    def __len__(self) -> int:
        return len(self.bags.starts) - 1

    @cached_property
    def sizes(self) -> NDArray[np.int64]:
        """The number of distinct words in each document."""
        return np.diff(self.bags.starts)

    @cached_property
    def longest(self) -> int:
        return int(self.sizes.max(initial=0))

    @cached_property
    def radius(self) -> float:
        """How far from the origin the farthest word is."""
        vectors, apart = self.points
        return float(np.sqrt((np.einsum("ij,ij->i", vectors, vectors) + apart).max(initial=0)))

    def entries(self, document: int) -> slice:
        return slice(*self.bags.starts[document : document + 2])

    def find(self, other: "Corpus") -> NDArray[np.int32]:
        """For each of `other`'s words, its place in this vocabulary, or -1."""
        if not self.shared_words:
            return np.full(len(other.vocabulary), -1, np.int32)
        return np.array([self._places.get(word, -1) for word in other.vocabulary], np.int32)

    def take(self, documents: ArrayLike) -> Self:
        """These documents, with only their own words."""
        documents = np.asarray(documents, np.intp)
        sizes = self.sizes[documents]
        starts = np.concatenate([[0], np.cumsum(sizes)])
        entries = np.arange(starts[-1]) + np.repeat(self.bags.starts[documents] - starts[:-1], sizes)
        return self._part(starts, entries)

    def heaviest(self, most: int) -> Self:
        """Each document with only its `most` heaviest words, reweighted to total 1."""
        if self.longest <= most:
            return self
        owners = np.repeat(np.arange(len(self)), self.sizes)
        by_weight = np.lexsort((-self.bags.weights, owners))
        entries = by_weight[np.arange(len(owners)) - self.bags.starts[owners] < most]
        short = self._part(np.concatenate([[0], np.cumsum(self.sizes.clip(max=most))]), entries)
        short.bags.weights[:] /= np.bincount(owners[entries], short.bags.weights)[owners[entries]]
        return short

    def _part(self, starts: NDArray[np.int64], entries: NDArray[np.intp]) -> Self:
        kept, words = np.unique(self.bags.words[entries], return_inverse=True)
        return type(self)(
            [self.vocabulary[word] for word in kept.tolist()],
            Points(self.points.vectors[kept], self.points.apart[kept]),
            Bags(starts, words.astype(np.int32), self.bags.weights[entries]),
            self.shared_words,
        )

    @cached_property
    def _places(self) -> dict[str, int]:
        return {word: place for place, word in enumerate(self.vocabulary)}


def farthest(queries: Corpus, corpus: Corpus) -> float:
    """A distance that no two documents exceed. It stands for that of a document with no words."""
    radius = max(queries.radius, corpus.radius)
    return 2.0 if radius == 0 or abs(radius - 1) < 1e-5 else 2 * radius
