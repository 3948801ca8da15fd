"""`align`: exact runs and reworded pieces, joined into passages."""

import functools
import math
import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from textemd.errors import InputError
from textemd.plagiarism.lexicon import Lexicon, choose_vectors
from textemd.plagiarism.prose import Places, Prose
from textemd.plagiarism.rewording import RUN_ALONE, Piece, Range, hull, reworded_pieces
from textemd.plagiarism.runs import shared_runs
from textemd.vectors.sources import VectorSource
from textemd.vectors.table import WordVectors

# docs/plagiarism.md says how these were chosen.
EVIDENCE, PER_SIZE = 50.0, 3.0  # nats for two texts of 1,000 words, and more for each e times the pairs
SENTENCE_ALONE = 8  # words of whole sentences that are a passage without further evidence
NEAR = 25  # tokens between two pieces of one passage
COMPARABLE = 0.6  # the share of its neighbour's gain that a weak piece needs to join it
CONDENSED, CONDENSED_GAP = 20, 35  # how much longer than a summary its source may be; tokens in its gaps
STANDS_ALONE = 150.0  # nats; two such neighbours are two passages, not one summary

_CLOSING_MARKS = re.compile(r"""[.!?…。！？]+["'”’)」]?|""")
_KEPT_WORDS = 200_000


class Span(NamedTuple):
    """Corresponding text on the two sides, in code points."""

    start: int
    end: int
    source_start: int
    source_end: int


@dataclass(frozen=True)
class Passage:
    """`text[start:end]` matches `source_text[source_start:source_end]`."""

    start: int
    end: int
    source_start: int
    source_end: int
    closeness: float
    """1 for a copy, and about 0.5 where most words are changed."""
    parts: list[Span] = field(repr=False)
    """What is matched. Between these, a few words of a passage may be the writer's own."""
    runs: list[Span] = field(repr=False)
    """What is word for word. The rest of `parts` is reworded."""
    changes: list[Span] = field(repr=False)
    """Outside the runs, which word became which, from the transport plan."""


def align(text: str, source_text: str, vectors: VectorSource = None) -> list[Passage]:
    """The passages of `text` that match `source_text`, word for word or reworded, in order."""
    for name, value in (("text", text), ("source_text", source_text)):
        if not isinstance(value, str):
            raise InputError(f"{name} must be a string, not {type(value).__name__}")
    table = choose_vectors([text, source_text], vectors)
    if len(_reader(table)[0].words) > _KEPT_WORDS:
        _reader.cache_clear()
    _, read = _reader(table)
    return find_passages(read(text), read(source_text))


@functools.lru_cache(maxsize=2)
def _reader(vectors: WordVectors) -> tuple[Lexicon, Callable[[str], Prose]]:
    """Calls share their words and last few texts, since one text is usually aligned with many."""
    lexicon = Lexicon(vectors)
    return lexicon, functools.lru_cache(maxsize=4)(functools.partial(Prose.read, lexicon=lexicon))


@dataclass
class _Chain:
    pieces: list[Piece]
    text: Range
    source: Range
    evidence: float
    gain: float

    def take(self, other: "_Chain") -> None:
        new = max(other.text[1] - self.text[1], 0) / (other.text[1] - other.text[0])
        self.gain = self.gain if self.evidence > other.evidence else other.gain
        self.evidence = max(self.evidence + new * other.evidence, other.evidence)
        self.pieces += other.pieces
        self.text, self.source = hull(self.text, other.text), hull(self.source, other.source)

    def fades_beside(self, other: "_Chain") -> bool:
        """Whether this is only the shared subject of the words around a real match."""
        return self.evidence < min(other.evidence, EVIDENCE) and self.gain < COMPARABLE * other.gain


def find_passages(text: Prose, source: Prose, caution: float = 1.0) -> list[Passage]:
    """`caution` multiplies the evidence that rewording needs."""
    least = caution * (EVIDENCE + PER_SIZE * math.log(max(len(text) * len(source), 10_000) / 1e6))
    runs = shared_runs(text, source)
    if not len(runs) and len(text) and np.array_equal(text.words, source.words):
        runs = np.array([[0, 0, len(text)]])
    pieces = [*reworded_pieces(text, source, runs), *_run_pieces(text, source, runs, least)]
    chains = [_Chain([piece], piece.text, piece.source, piece.evidence, piece.gain) for piece in pieces]
    chains = _joined(_strongest(_joined(chains, _adjoin), len(text)), _condense)
    return [_passage(text, source, chain, runs) for chain in chains if chain.evidence >= least]


def _run_pieces(text: Prose, source: Prose, runs: Places, least: float) -> Iterable[Piece]:
    """A run only helps to set a passage's borders, unless it is long or a whole sentence."""
    for start, source_start, length in runs.tolist():
        own, other = (start, start + length), (source_start, source_start + length)
        alone = length >= min(RUN_ALONE, len(text)) or (
            length >= SENTENCE_ALONE and _holds_sentence(text, own) and _holds_sentence(source, other)
        )
        if alone:
            yield Piece(own, other, max(least, 2.0 * length), 1.0, np.empty((0, 2), np.int64))


def _holds_sentence(prose: Prose, run: Range) -> bool:
    cut = [prose.sentence[at] for at in (run[0] - 1, run[1]) if 0 <= at < len(prose)]
    return sum(number not in cut for number in prose.sentence[run[0] : run[1]]) >= SENTENCE_ALONE


def _gap(a: Range, b: Range) -> int:
    return max(a[0], b[0]) - min(a[1], b[1])


def _adjoin(a: _Chain, b: _Chain) -> bool:
    return _gap(a.text, b.text) <= NEAR and _gap(a.source, b.source) <= NEAR


def _condense(a: _Chain, b: _Chain) -> bool:
    """Whether neighbours in the text could be a summary of all that lies between them in the source."""
    (start, end), (source_start, source_end) = hull(a.text, b.text), hull(a.source, b.source)
    brief = min(a.evidence, b.evidence) < STANDS_ALONE
    return (
        brief
        and _gap(a.text, b.text) <= CONDENSED_GAP
        and source_end - source_start <= CONDENSED * (end - start)
    )


def _joined(chains: list[_Chain], belong: Callable[[_Chain, _Chain], bool]) -> list[_Chain]:
    joined: list[_Chain] = []
    for chain in sorted(chains, key=lambda chain: (chain.text, chain.source)):
        for earlier in joined[:-5:-1]:
            if belong(earlier, chain) and not (chain.fades_beside(earlier) or earlier.fades_beside(chain)):
                earlier.take(chain)
                break
        else:
            joined.append(chain)
    return joined


def _strongest(chains: list[_Chain], tokens: int) -> list[_Chain]:
    """Text that matches several places in the source goes with the best of them."""
    taken, kept = np.zeros(tokens, np.bool_), []
    for chain in sorted(chains, key=lambda chain: -chain.evidence):
        if taken[slice(*chain.text)].mean() < 0.5:
            taken[slice(*chain.text)] = True
            kept.append(chain)
    return kept


def _passage(text: Prose, source: Prose, chain: _Chain, runs: Places) -> Passage:
    def span(own: Range, other: Range) -> Span:
        return Span(*_offsets(text, own), *_offsets(source, other))

    ends = runs[:, 0] + runs[:, 2]
    nearby = runs[ends.searchsorted(chain.text[0], "right") : runs[:, 0].searchsorted(chain.text[1])]
    exact = [
        ((start, start + length), (other, other + length))
        for start, other, length in nearby.tolist()
        if _gap((other, other + length), chain.source) < 0
    ]
    verbatim = {token for own, _ in exact for token in range(*own)}
    flows = {i: j for piece in chain.pieces for i, j in piece.flows.tolist() if i not in verbatim}
    runs_found = [span(*run) for run in exact]
    parts = sorted({*(span(piece.text, piece.source) for piece in chain.pieces), *runs_found})
    starts, stops, source_starts, source_stops = zip(*parts, strict=True)
    sizes = [piece.text[1] - piece.text[0] for piece in chain.pieces]
    return Passage(
        min(starts),
        _past_marks(text, max(stops)),
        min(source_starts),
        _past_marks(source, max(source_stops)),
        round(float(np.average([each.gain for each in chain.pieces], weights=sizes)), 3),
        parts,
        runs_found,
        [span((i, i + 1), (j, j + 1)) for i, j in sorted(flows.items())],
    )


def _offsets(prose: Prose, tokens: Range) -> Range:
    return int(prose.spans[tokens[0], 0]), int(prose.spans[tokens[1] - 1, 1])


def _past_marks(prose: Prose, end: int) -> int:
    marks = _CLOSING_MARKS.match(prose.text, end)
    return marks.end() if marks else end
