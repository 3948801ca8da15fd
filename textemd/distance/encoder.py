"""`Encoder`: everything that decides how a document becomes a signature."""

import warnings
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import chain, repeat
from typing import Literal, Self

import numpy as np
from numpy.typing import NDArray

from textemd.distance.corpus import Bags, Corpus, Points
from textemd.distance.counting import count_words, normalize_weights
from textemd.errors import InputError, RowsWarning
from textemd.storage import State
from textemd.text.documents import Document, check_tokens
from textemd.text.stop_words import StopWords, stop_list
from textemd.text.tokens import has_words
from textemd.vectors import cooccurrence, sources
from textemd.vectors.contextual import ContextualVectors
from textemd.vectors.language import foreign_rows, mostly_english
from textemd.vectors.pieces import MULTILINGUAL
from textemd.vectors.table import WordVectors

Weighting = Literal["tf", "tfidf"]


@dataclass(eq=False)
class Encoder:
    vectors: sources.Vectors
    weighting: Weighting
    stop_words: frozenset[str]
    norm: bool
    pooled_to: int | None = None  # the most contextual vectors that a document keeps
    # For TF-IDF: how many documents were fitted on, and how many of them hold each word.
    documents: int = 0
    frequencies: dict[str, int] = field(default_factory=dict, repr=False)

    @classmethod
    def choose(
        cls,
        documents: Sequence[Sequence[Document]],
        vectors: sources.VectorSource,
        weighting: Weighting,
        stop_words: StopWords,
        norm: bool,
        pooled_to: int | None = None,
    ) -> Self:
        """An encoder for these lists of documents. With no `vectors`, their language decides."""
        cls.check_weighting(weighting)
        if vectors is None:
            vectors = "english" if all(map(mostly_english, documents)) else "multilingual"
        elif isinstance(vectors, str) and vectors == sources.COOCCURRENCE:
            vectors = cooccurrence.learn(list(chain.from_iterable(documents)))
        chosen = sources.resolve(vectors)
        if isinstance(stop_words, str) and stop_words == "auto":
            stop_words = isinstance(chosen, WordVectors) and chosen.name != MULTILINGUAL.name
        return cls(chosen, weighting, stop_list(stop_words), norm, pooled_to)

    @staticmethod
    def check_weighting(weighting: Weighting) -> None:
        if weighting not in ("tf", "tfidf"):
            raise InputError(f"weighting must be 'tf' or 'tfidf', not {weighting!r}")

    def document_frequencies(self, documents: Sequence[Document]) -> dict[str, int]:
        if isinstance(self.vectors, WordVectors):
            return _holders(*count_words(documents, self.vectors.spelling, self.stop_words))
        spell = self.vectors.spell
        return Counter(chain.from_iterable(spell([*{*each}]) for each in _pieces(self.vectors, documents)))

    def encode(self, documents: Sequence[Document], *, fit: bool = False, n_jobs: int | None = 1) -> Corpus:
        """The documents' signatures. With `fit`, they also set the document frequencies."""
        if not isinstance(self.vectors, WordVectors):
            return self._encode_in_context(self.vectors, documents, fit, n_jobs)
        vocabulary, bags = count_words(documents, self.vectors.spelling, self.stop_words)
        if self.weighting == "tfidf":
            if fit:
                self.documents = len(documents)
                self.frequencies = _holders(vocabulary, bags)
            bags = bags._replace(weights=(1 + np.log(bags.weights)) * self._rarity(vocabulary)[bags.words])
        normalize_weights(bags.starts, bags.weights)
        return Corpus(vocabulary, Points(*self.vectors.embed(vocabulary, self.norm)), bags)

    def encode_batch(
        self, documents: Sequence[Document], name: str, n_jobs: int | None, *, fit: bool = False
    ) -> Corpus:
        """`encode`, with warnings about the rows of `name` that cannot be scored well."""
        self.check_language(documents, name)
        corpus = self.encode(documents, fit=fit, n_jobs=n_jobs)
        if empty := np.flatnonzero(corpus.sizes == 0).tolist():
            warnings.warn(
                RowsWarning("no words, so as far as can be from everything", empty, name), stacklevel=3
            )
        return corpus

    def check_language(self, documents: Sequence[Document], name: str) -> None:
        if self.vectors.name in sources.ENGLISH_ONLY and (foreign := foreign_rows(documents)):
            problem = "not English, which is all that these vectors know; choose the 'multilingual' vectors"
            warnings.warn(RowsWarning(problem, foreign, name), stacklevel=4)

    def _rarity(self, words: Sequence[str]) -> NDArray[np.float64]:
        return inverse_frequency(
            np.fromiter(map(self.frequencies.get, words, repeat(0)), float), self.documents
        )

    def _encode_in_context(
        self, vectors: ContextualVectors, documents: Sequence[Document], fit: bool, n_jobs: int | None
    ) -> Corpus:
        from textemd.distance.pooling import contextual_corpus

        pieces = _pieces(vectors, documents)
        if fit and self.weighting == "tfidf":
            self.documents = len(documents)
            self.frequencies = self.document_frequencies(documents)
        weights = []
        for document, spelled in zip(documents, map(vectors.spell, pieces), strict=True):
            weight = self._rarity(spelled) if self.weighting == "tfidf" else np.ones(len(spelled))
            counted = [piece not in self.stop_words for piece in spelled]
            weights.append(weight * counted if isinstance(document, str) and any(counted) else weight)
        return contextual_corpus(
            vectors, pieces, weights, longest=self.pooled_to, norm=self.norm, n_jobs=n_jobs
        )

    def corpus_state(self, corpus: Corpus) -> State:
        """What to save of a corpus. Static vectors come back from their table."""
        vectors = None if corpus.shared_words else corpus.points.vectors
        return {"vocabulary": corpus.vocabulary, "vectors": vectors, **corpus.bags._asdict()}

    def restore_corpus(self, state: State) -> Corpus:
        vocabulary, bags = state["vocabulary"], Bags(state["starts"], state["words"], state["weights"])
        bags.check(len(vocabulary))
        if isinstance(self.vectors, WordVectors):
            return Corpus(vocabulary, Points(*self.vectors.embed(vocabulary, self.norm)), bags)
        vectors = np.asarray_chkfinite(state["vectors"], np.float32, "C").reshape(
            len(vocabulary), self.vectors.dimensions
        )
        return Corpus(
            vocabulary, Points(vectors, np.zeros(len(vectors), np.float32)), bags, shared_words=False
        )

    def state(self) -> State:
        return vars(self) | {
            "vectors": self.vectors.state(),
            "stop_words": sorted(self.stop_words),
            "frequencies": list(self.frequencies.items()),
        }

    @classmethod
    def from_state(cls, state: State) -> Self:
        restored: State = {
            "vectors": sources.restore(state["vectors"]),
            "stop_words": frozenset(state["stop_words"]),
            "frequencies": dict(state["frequencies"]),
        }
        return cls(**state | restored)


def _holders(vocabulary: list[str], bags: Bags) -> dict[str, int]:
    return dict(zip(vocabulary, np.bincount(bags.words).tolist(), strict=True))


def _pieces(vectors: ContextualVectors, documents: Sequence[Document]) -> list[list[int]]:
    texts = [
        (document if has_words(document) else "")
        if isinstance(document, str)
        else " ".join(check_tokens(document, row))
        for row, document in enumerate(documents)
    ]
    return vectors.pieces(texts)


def inverse_frequency(frequencies: NDArray[np.float64], documents: int) -> NDArray[np.float64]:
    """Smoothed IDF, as scikit-learn's."""
    return 1 + np.log((1 + documents) / (1 + frequencies))
