"""`Encoder`: everything that decides how a document becomes a signature."""

import warnings
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import repeat
from typing import Literal, Self

import numpy as np

from textemd.distance.corpus import Bags, Corpus, Points
from textemd.distance.counting import count_words, normalize_weights
from textemd.errors import InputError, RowsWarning
from textemd.storage import State
from textemd.text.documents import Document
from textemd.text.stop_words import StopWords, stop_list
from textemd.vectors import sources
from textemd.vectors.language import foreign_rows, mostly_english
from textemd.vectors.pieces import is_english_only, is_multilingual
from textemd.vectors.table import WordVectors

Weighting = Literal["tf", "tfidf"]


@dataclass(eq=False)
class Encoder:
    vectors: WordVectors
    weighting: Weighting
    stop_words: frozenset[str]
    norm: bool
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
    ) -> Self:
        """An encoder for these lists of documents. With no `vectors`, their language decides."""
        if weighting not in ("tf", "tfidf"):
            raise InputError(f"weighting must be 'tf' or 'tfidf', not {weighting!r}")
        if vectors is None:
            vectors = "english" if all(map(mostly_english, documents)) else "multilingual"
        table = sources.resolve(vectors)
        if isinstance(stop_words, str) and stop_words == "auto":
            stop_words = None if is_multilingual(table) else "english"
        return cls(table, weighting, stop_list(stop_words), norm)

    def encode(self, documents: Sequence[Document], *, fit: bool = False) -> Corpus:
        """The documents' signatures. With `fit`, they also set the document frequencies."""
        vocabulary, bags = count_words(documents, self.vectors.spelling, self.stop_words)
        if self.weighting == "tfidf":
            if fit:
                self.documents = len(documents)
                self.frequencies = dict(zip(vocabulary, np.bincount(bags.words).tolist(), strict=True))
            frequencies = np.fromiter(map(self.frequencies.get, vocabulary, repeat(0)), float)
            rarity = 1 + np.log((1 + self.documents) / (1 + frequencies))
            bags = bags._replace(weights=(1 + np.log(bags.weights)) * rarity[bags.words])
        normalize_weights(bags.starts, bags.weights)
        return self.embed(vocabulary, bags)

    def encode_batch(self, documents: Sequence[Document], name: str, *, fit: bool = False) -> Corpus:
        """`encode`, with warnings about the rows of `name` that cannot be scored well."""
        corpus = self.encode(documents, fit=fit)
        if empty := np.flatnonzero(corpus.sizes == 0).tolist():
            warnings.warn(
                RowsWarning("no words, so as far as can be from everything", empty, name),
                stacklevel=3,
            )
        self.check_language(documents, name)
        return corpus

    def check_language(self, documents: Sequence[Document], name: str) -> None:
        if is_english_only(self.vectors) and (foreign := foreign_rows(documents)):
            problem = "not English, which is all that these vectors know; choose the 'multilingual' vectors"
            warnings.warn(RowsWarning(problem, foreign, name), stacklevel=4)

    def embed(self, vocabulary: list[str], bags: Bags) -> Corpus:
        return Corpus(vocabulary, Points(*self.vectors.embed(vocabulary, self.norm)), bags)

    def corpus_state(self, corpus: Corpus) -> State:
        """What to save of a corpus. Its vectors come back from the table."""
        return {"vocabulary": corpus.vocabulary, **corpus.bags._asdict()}

    def restore_corpus(self, state: State) -> Corpus:
        bags = Bags(state["starts"], state["words"], state["weights"])
        bags.check(len(state["vocabulary"]))
        return self.embed(state["vocabulary"], bags)

    def state(self) -> State:
        return {
            "vectors": self.vectors.state(),
            "weighting": self.weighting,
            "stop_words": sorted(self.stop_words),
            "norm": self.norm,
            "documents": self.documents,
            "frequencies": list(self.frequencies.items()),
        }

    @classmethod
    def from_state(cls, state: State) -> Self:
        return cls(
            sources.restore(state["vectors"]),
            state["weighting"],
            frozenset(state["stop_words"]),
            state["norm"],
            state["documents"],
            dict(state["frequencies"]),
        )
