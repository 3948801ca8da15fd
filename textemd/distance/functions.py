"""Word Mover's Distance as plain functions."""

from collections.abc import Iterable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from textemd import threads
from textemd.distance.corpus import Bags, Corpus
from textemd.distance.encoder import Encoder, Weighting
from textemd.distance.explanation import Explanation, explain_pair
from textemd.distance.matrix import check_matrix, distance_matrix
from textemd.distance.scan import Scanner
from textemd.errors import InputError
from textemd.storage import PathLike
from textemd.text.documents import Document, as_document, as_documents
from textemd.text.stop_words import StopWords
from textemd.transport.limits import is_within_limit
from textemd.vectors.sources import VectorSource

_FIRST = np.zeros(1, np.int64)


def wmd(
    a: Document,
    b: Document,
    vectors: VectorSource = None,
    *,
    weighting: Weighting = "tf",
    stop_words: StopWords = "auto",
    norm: bool = True,
) -> float:
    """The exact Word Mover's Distance between two documents.

    A document is a string, or a list of tokens that is used as given.

    `vectors` is None (English or multilingual, as the text needs), `WordVectors`, gensim
    `KeyedVectors`, a path, "hf:owner/name[@revision]" or "contextual". They are scaled to unit length unless
    `norm` is false. `weighting` is "tf" (normalised frequency) or "tfidf".

    `stop_words` are left out of strings, never out of token lists: None, "english", a list, or
    "auto", which is "english" except with the multilingual or contextual vectors.
    """
    return pair_distance(_encode_pair(a, b, vectors, weighting, stop_words, norm)[1])


def explain(
    a: Document,
    b: Document,
    vectors: VectorSource = None,
    *,
    weighting: Weighting = "tf",
    stop_words: StopWords = "auto",
    norm: bool = True,
) -> Explanation:
    """`wmd`, with which word of `a` moved to which of `b`, how much, and at what cost."""
    encoder, pair = _encode_pair(a, b, vectors, weighting, stop_words, norm)
    return explain_pair(pair.take([0]), pair.take([1]), encoder.vectors.name)


def pairwise_wmd(
    X: Iterable[Document],
    Y: Iterable[Document] | None = None,
    vectors: VectorSource = None,
    n_jobs: int | None = None,
    *,
    weighting: Weighting = "tf",
    stop_words: StopWords = "auto",
    norm: bool = True,
    client: Any = None,
    checkpoint: PathLike | None = None,
) -> NDArray[np.float64]:
    """The (len(X), len(Y)) matrix of `wmd`, or X against itself. All cores by default.

    TF-IDF weights are fitted on Y, or on X if there is no Y. With a Dask `client`, its workers do
    the solving. With a `checkpoint` folder, finished rows are kept there, and the same call resumes.
    """
    rows = as_documents(X, "X")
    columns = None if Y is None else as_documents(Y, "Y")
    check_matrix(len(rows), len(rows if columns is None else columns))
    encoder = Encoder.choose([rows, columns or []], vectors, weighting, stop_words, norm)
    corpus = None if columns is None else encoder.encode_batch(columns, "Y", n_jobs, fit=True)
    queries = encoder.encode_batch(rows, "X", n_jobs, fit=corpus is None)
    return distance_matrix(queries, corpus, n_jobs, client=client, checkpoint=checkpoint)


def _encode_pair(
    a: Document,
    b: Document,
    vectors: VectorSource,
    weighting: Weighting,
    stop_words: StopWords,
    norm: bool,
) -> tuple[Encoder, Corpus]:
    documents = [as_document(a, "a"), as_document(b, "b")]
    encoder = Encoder.choose([documents], vectors, weighting, stop_words, norm)
    if vectors is not None:
        encoder.check_language(documents, "the pair")
    pair = encoder.encode(documents, fit=True)
    _, middle, end = pair.bags.starts.tolist()
    if middle in (0, end):
        raise InputError(f"the {'second document (b)' if middle else 'first document (a)'} has no words")
    return encoder, pair


def pair_distance(pair: Corpus) -> float:
    """The distance between a corpus's two documents: `sweep`, without its batching."""
    starts, words, weights = pair.bags
    _, first, end = starts.tolist()
    second = end - first
    if not is_within_limit(first, second):  # what is left once shared mass is set aside may be
        return explain_pair(pair.take([0]), pair.take([1]), "").distance
    matches = np.arange(len(pair.vocabulary), dtype=np.int32)
    scanner = Scanner(Bags(starts[:2], words, weights), pair.points, first, second)
    _, distances = threads.interruptible(
        lambda stop: scanner.scan(pair.points, words[first:], weights[first:], matches, _FIRST, stop),
        first * second,
    )
    return float(distances[0])
