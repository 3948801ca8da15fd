"""Vectors that come through gensim: its objects, its binary readers and its trainer."""

from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any, Self
from weakref import WeakKeyDictionary

import numpy as np

from textemd.errors import InputError
from textemd.optional import require
from textemd.storage import State
from textemd.text.documents import Document, as_documents, as_words
from textemd.vectors.table import Singles, WordVectors

# Wrappers are kept, since each builds an index of spellings when it first meets raw text.
_wrappers: WeakKeyDictionary[Any, tuple[Any, WordVectors]] = WeakKeyDictionary()


class SubwordVectors(WordVectors):
    """fastText vectors: a word outside the table is the mean of its character n-grams' vectors."""

    ngrams: Singles
    ngram_sizes: tuple[int, int]

    def lookup(self, words: Sequence[str]) -> Singles:
        hashes = require("gensim.models.fasttext").ft_ngram_hashes
        found = super().lookup(words)
        for row, word in enumerate(words):
            if word not in self._rows and (buckets := hashes(word, *self.ngram_sizes, len(self.ngrams))):
                found[row] = self.ngrams[buckets].mean(axis=0)
        return found

    def state(self) -> State:
        return super().state() | {
            "kind": "subwords",
            "ngrams": self.ngrams,
            "ngram_sizes": self.ngram_sizes,
        }

    @classmethod
    def from_state(cls, state: State) -> Self:
        vectors = super().from_state(state)
        vectors.ngrams, vectors.ngram_sizes = state["ngrams"], tuple(state["ngram_sizes"])
        return vectors


def wrap(model: Any) -> WordVectors:
    keyed = getattr(model, "wv", model)
    if not hasattr(keyed, "key_to_index"):
        raise InputError(
            "vectors must be None, WordVectors, gensim KeyedVectors, a path or 'hf:owner/name', "
            f"not {type(model).__name__}"
        )
    matrix, vectors = _wrappers.get(keyed, (None, None))
    if vectors is None or matrix is not keyed.vectors or vectors._rows is not keyed.key_to_index:
        if getattr(keyed, "bucket", 0):
            vectors = SubwordVectors.sharing(keyed.key_to_index, keyed.vectors, "fastText vectors")
            vectors.ngrams, vectors.ngram_sizes = keyed.vectors_ngrams, (keyed.min_n, keyed.max_n)
        else:
            vectors = WordVectors.sharing(keyed.key_to_index, keyed.vectors, "gensim vectors")
        _wrappers[keyed] = keyed.vectors, vectors
    return vectors


def read_binary(path: Path) -> tuple[list[str], Singles]:
    reader = require("gensim.models").KeyedVectors.load_word2vec_format
    try:
        keyed = reader(str(path.resolve()), binary=True, unicode_errors="replace")
    except (EOFError, ValueError, MemoryError) as error:
        raise InputError(f"{path} is not a whole word2vec file: {error}") from None
    count = len(keyed.key_to_index)  # gensim leaves a blank row at the end for each duplicate
    return keyed.index_to_key[:count], keyed.vectors[:count]


def read_fasttext(path: Path) -> WordVectors:
    reader = require("gensim.models.fasttext").load_facebook_vectors
    try:
        vectors = wrap(reader(str(path.resolve())))
    except Exception as error:  # gensim's parser fails in many ways, assertions among them
        raise InputError(f"{path} is not a whole fastText model: {error}") from None
    vectors.name = path.name
    return vectors


def train(documents: Iterable[Document], dimensions: int, options: dict[str, Any]) -> WordVectors:
    longest = 10_000  # gensim ignores what comes after this many words in one sentence
    texts = (list(as_words(text)) for text in as_documents(documents))
    sentences = [text[at : at + longest] for text in texts for at in range(0, len(text), longest)]
    if not sentences:
        raise InputError("documents hold no words to train vectors on")
    # One worker gives the same vectors every time. Small corpora need many passes.
    epochs = int(np.clip(5_000_000 // sum(map(len, sentences)), 5, 50))
    defaults = {"sg": 1, "min_count": 1, "epochs": epochs, "workers": 1, "seed": 0}
    keyed = require("gensim.models").Word2Vec(sentences, vector_size=dimensions, **defaults | options).wv
    return WordVectors.sharing(keyed.key_to_index, keyed.vectors, "trained vectors")
