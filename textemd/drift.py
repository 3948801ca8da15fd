"""Whether one collection's words have moved away from another's."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from textemd import threads
from textemd.distance.corpus import Bags, Corpus, Points
from textemd.distance.encoder import Encoder
from textemd.distance.explanation import WordFlow, explain_pair
from textemd.distance.functions import pair_distance
from textemd.errors import InputError, check_count
from textemd.text.documents import Document, as_documents
from textemd.text.stop_words import StopWords
from textemd.text.tokens import has_words
from textemd.vectors.sources import VectorSource

Floats = NDArray[np.float64]

EXACT_WORDS = 8000
TESTED_WORDS = 300  # the test solves a problem for each permutation
_BEYOND_DOUBT = 7.0  # a squared standard score
_LISTED = 50


class Shift(NamedTuple):
    """The share of documents that hold a word."""

    word: str
    before: float
    after: float


@dataclass(frozen=True)
class Drift:
    distance: float
    """The EMD between the collections' word distributions. Sampling alone keeps it above 0."""
    p_value: float
    """How often documents dealt to the two sides at random differ as much."""
    drifted: bool
    rising: list[Shift]
    """The words whose use grew most surely; `falling` is the reverse."""
    falling: list[Shift]
    flows: list[WordFlow]
    """The costliest moves of the transport plan."""
    statistic: float
    """How much the sides differ, in standard deviations; `permuted` has it for each random deal."""
    permuted: Floats = field(repr=False)
    vectors: str


def measure_drift(
    before: Iterable[Document],
    after: Iterable[Document],
    vectors: VectorSource = None,
    *,
    alpha: float = 0.01,
    permutations: int = 999,
    stop_words: StopWords = "auto",
    random_state: int | None = 0,
    n_jobs: int | None = None,
) -> Drift:
    """Test whether two collections come from one source. It has `drifted` if the p-value is at most `alpha`.

    Every document weighs the same, and a blank one counts as the word "(blank)".
    The other options are those of `textemd.wmd`.
    """
    if not 1 / (check_count(permutations, "permutations") + 1) <= alpha < 1:
        raise InputError(
            f"alpha must be below 1 and, with {permutations} permutations, at least 1/{permutations + 1}"
        )
    sides = [_marking_blanks(before, "before"), _marking_blanks(after, "after")]
    encoder = Encoder.choose(sides, vectors, "tf", stop_words, True, pooled_to=32)
    corpus = encoder.encode_batch(sides[0] + sides[1], "before and after", n_jobs)
    later = np.arange(len(corpus)) >= len(sides[0])
    starts, words, weights = corpus.bags
    shares = sparse.csr_array((weights, words, starts), (len(corpus), len(corpus.vocabulary)))

    fine = _Quantised(corpus, shares, EXACT_WORDS).pair(later)
    plan = explain_pair(fine.take([0]), fine.take([1]), encoder.vectors.name)
    coarse, usage = _Quantised(corpus, shares, TESTED_WORDS), _Usage(corpus.vocabulary, shares)

    seed = np.random.SeedSequence(random_state)

    def differences(deal: int, _: threads.Stop) -> tuple[float, float]:
        random = np.random.default_rng(np.random.SeedSequence(seed.entropy, spawn_key=[deal]))
        dealt = random.permutation(later) if deal else later
        return pair_distance(coarse.pair(dealt)), usage.surge(dealt)

    # The larger of two standard scores. All deals set the scale alike, so the test stays exact.
    found = np.array(threads.run(differences, range(permutations + 1), n_jobs, "Permuting"))
    scores = ((found - found.mean(axis=0)) / found.std(axis=0).clip(1e-9)).max(axis=1)
    p_value = float(np.mean(scores >= scores[0] - 1e-6))
    flows = [flow for flow in plan.flows[:_LISTED] if flow.cost]
    rising, falling = usage.shifts(later, 1), usage.shifts(later, -1)
    return Drift(
        plan.distance,
        p_value,
        p_value <= alpha,
        rising,
        falling,
        flows,
        float(scores[0]),
        scores[1:],
        plan.vectors,
    )


def _marking_blanks(documents: Iterable[Document], name: str) -> list[Document]:
    """A feed that goes blank has drifted too."""
    if not (listed := as_documents(documents, name)):
        raise InputError(f"{name} has no documents")
    return [each if (has_words(each) if isinstance(each, str) else each) else ["(blank)"] for each in listed]


class _Quantised:
    """The documents over their `most` heaviest words, each other word moved to the nearest of those.

    The words are chosen without regard to sides, which keeps the permutation test exact.
    """

    def __init__(self, corpus: Corpus, shares: Any, most: int) -> None:
        vectors, apart = corpus.points
        kept = np.argsort(-shares.sum(axis=0), kind="stable")[:most]
        homes, moving = np.zeros(len(apart), np.int64), np.setdiff1d(np.arange(len(apart)), kept)
        # A word with no vector is no nearer to one word than to another, so all such go to the last.
        homes[kept], centres = np.arange(len(kept)), vectors[kept]
        for part in np.array_split(moving, len(moving) // 2000 + 1):
            homes[part] = np.where(apart[part], len(kept) - 1, (vectors[part] @ centres.T).argmax(axis=1))
        self.by_word = _merged(shares, homes)
        self.vocabulary = [corpus.vocabulary[word] for word in kept]
        self.points, self.shared_words = Points(centres, apart[kept]), corpus.shared_words

    def pair(self, later: NDArray[np.bool_]) -> Corpus:
        """The two sides' distributions, as a corpus of two documents."""
        means = sparse.csr_array([self.by_word @ (side / side.sum()) for side in (~later, later)])
        bags = Bags(means.indptr.astype(np.int64), means.indices.astype(np.int32), means.data)
        return Corpus(self.vocabulary, self.points, bags, self.shared_words)


class _Usage:
    """Which documents hold each word."""

    def __init__(self, vocabulary: list[str], shares: Any) -> None:
        self.words, which = np.unique(
            np.array(vocabulary, object), return_inverse=True
        )  # contextual ones repeat
        self.holders = (_merged(shares, which) > 0).astype(np.float64)
        overall = self.holders.mean(axis=1)
        self.spread = np.sqrt((overall * (1 - overall)).clip(1e-12))

    def _scores(self, later: NDArray[np.bool_]) -> Floats:
        """Each word's change in use, over its standard error."""
        before, after = np.sum(~later), np.sum(later)
        change = self.holders @ np.where(later, 1 / after, -1 / before)
        scores: Floats = change.round(12) / (self.spread * np.sqrt(1 / before + 1 / after))
        return scores

    def surge(self, later: NDArray[np.bool_]) -> float:
        """Large where a few words changed beyond doubt, which moves too little mass to show in the EMD."""
        return float((self._scores(later) ** 2 - _BEYOND_DOUBT).clip(0).sum())

    def shifts(self, later: NDArray[np.bool_], sign: int) -> list[Shift]:
        scores = sign * self._scores(later)
        before, after = (self.holders @ side / side.sum() for side in (~later, later))
        surest = np.argsort(-scores, kind="stable")[:_LISTED]
        return [Shift(self.words[k], float(before[k]), float(after[k])) for k in surest if scores[k] > 0]


def _merged(shares: Any, homes: NDArray[np.int64]) -> Any:
    """From documents by words, to homes by documents."""
    return sparse.csr_array((np.ones(len(homes)), (homes, np.arange(len(homes))))) @ shares.T
