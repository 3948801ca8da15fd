"""Distances between documents, from token lists or raw text."""

import subprocess
import sys
from collections.abc import Iterator
from itertools import pairwise

from clock import timed
from harness import Row, check, texts, token_lists
from sklearn.feature_extraction.text import CountVectorizer

import textemd as te

CORPORA = ("banking77", "r8", "ohsumed", "bbcsport", "trec", "amazon")


def _one_call(corpus: str) -> Row:
    train, _, keyed = token_lists(corpus)
    pairs = list(pairwise(train[:301]))
    theirs, expected = timed(lambda: [keyed.wmdistance(a, b) for a, b in pairs], 2)
    ours, found = timed(lambda: [te.wmd(a, b, keyed) for a, b in pairs], 2)
    return Row(f"one wmd call, {corpus}", "gensim", theirs / 300, ours / 300, check(found, expected, 1e-6))


def _matrix(corpus: str) -> Iterator[Row]:
    train, test, keyed = token_lists(corpus)
    X, Y = test[:200], train[:400]
    # gensim meets every row and every column, but not every pair.
    cells = [(cell % len(X), (cell + cell // len(Y)) % len(Y)) for cell in range(1200)]
    theirs, expected = timed(lambda: [keyed.wmdistance(X[row], Y[column]) for row, column in cells])
    one, matrix = timed(lambda: te.pairwise_wmd(X, Y, keyed, n_jobs=1))
    difference = check([matrix[cell] for cell in cells], expected, 1e-6)
    yield Row(f"pairwise_wmd, {corpus}, a pair", "gensim", theirs / len(cells), one / matrix.size, difference)
    if corpus in ("r8", "ohsumed"):
        two, again = timed(lambda: te.pairwise_wmd(X, Y, keyed, n_jobs=2))
        work = f"pairwise_wmd on two cores, {corpus}, a pair"
        yield Row(work, "one core", one / matrix.size, two / matrix.size, check(matrix.flat, again.flat, 0))


def pairs() -> Iterator[Row]:
    for corpus in CORPORA:
        yield _one_call(corpus)
        yield from _matrix(corpus)


def _signatures(corpus: str) -> Row:
    raw = [text for text, _ in texts(corpus, "train")]
    theirs, _ = timed(lambda: CountVectorizer().fit_transform(raw), 3)
    ours, _ = timed(lambda: te.EMDDistances().fit(raw), 3)
    return Row(f"text to signatures, vectors included, {corpus}", "CountVectorizer", theirs, ours)


def signatures() -> Iterator[Row]:
    return map(_signatures, ("banking77", "r8", "ohsumed", "amazon", "20news"))


def start_up() -> Iterator[Row]:
    def python(*arguments: str) -> float:
        return timed(
            lambda: subprocess.run([sys.executable, *arguments], check=True, capture_output=True), 4
        )[0]

    ours = python("-m", "textemd", "compare", "A man plays a guitar", "The president greets the press")
    yield Row("textemd compare, whole process", "import gensim, ot", python("-c", "import gensim, ot"), ours)
