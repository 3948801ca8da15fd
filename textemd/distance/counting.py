"""From documents to word counts."""

import struct
from array import array
from collections.abc import Callable, Iterable, Sequence

import numpy as np
from numpy.typing import NDArray

from textemd.distance.corpus import Bags
from textemd.jit.compiler import entry
from textemd.text.documents import Document, check_tokens
from textemd.text.tokens import runs, words

_PACK = struct.Struct("i").pack


class _Memo(dict[str, bytes]):
    """Text, and the places in the vocabulary of its words as packed integers, which join quickly."""

    def __init__(self, work_out: Callable[[str], bytes]) -> None:
        self.work_out = work_out

    def __missing__(self, text: str) -> bytes:
        self[text] = places = self.work_out(text)
        return places


def count_words(
    documents: Sequence[Document], spelling: Callable[[str], str], stop_words: frozenset[str]
) -> tuple[list[str], Bags]:
    """The vocabulary, in order of first use, and bags whose weights are counts.

    `spelling` and `stop_words` apply to strings only. A text of nothing but stop words keeps them.
    """
    vocabulary: dict[str, int] = {}

    def pack(tokens: Iterable[str]) -> bytes:
        return array("i", [vocabulary.setdefault(token, len(vocabulary)) for token in tokens]).tobytes()

    def place(word: str) -> bytes:
        return b"" if word in stop_words else _PACK(vocabulary.setdefault(spelling(word), len(vocabulary)))

    # Runs of text repeat, so each is tokenised once.
    plain = _Memo(place)
    known = _Memo(lambda run: b"".join(map(plain.__getitem__, words(run))))
    tokens, ends = bytearray(), array("q", [0])
    for row, document in enumerate(documents):
        if isinstance(document, str):
            tokens += b"".join(map(known.__getitem__, runs(document))) or pack(map(spelling, words(document)))
        else:
            tokens += pack(check_tokens(document, row))
        ends.append(len(tokens) // 4)
    starts, places, counts = (
        np.frombuffer(ends, np.int64),
        np.frombuffer(tokens, np.int32),
        np.empty(ends[-1]),
    )
    entries = _merge_repeats(starts, places, counts, np.zeros(len(vocabulary), np.int64))
    return list(vocabulary), Bags(starts, places[:entries].copy(), counts[:entries].copy())


@entry(writes="starts places counts seen_at")
def _merge_repeats(
    starts: NDArray[np.int64],
    places: NDArray[np.int32],
    counts: NDArray[np.float64],
    seen_at: NDArray[np.int64],
) -> int:
    """Shrink each document's tokens, in place, to its distinct words. Returns how many remain."""
    entries = token = 0
    for document in range(len(starts) - 1):
        while token < starts[document + 1]:
            word = places[token]
            if seen_at[word] <= starts[document]:
                places[entries], counts[entries] = word, 0
                entries += 1
                seen_at[word] = entries
            counts[seen_at[word] - 1] += 1
            token += 1
        starts[document + 1] = entries
    return entries


@entry(writes="weights")
def normalize_weights(starts: NDArray[np.int64], weights: NDArray[np.float64]) -> None:
    """Make each document's weights total 1."""
    for document in range(len(starts) - 1):
        total = 0.0
        for at in range(starts[document], starts[document + 1]):
            total += weights[at]
        for at in range(starts[document], starts[document + 1]):
            weights[at] /= total
