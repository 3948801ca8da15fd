"""Reworded stretches, from the transport plan between two windows of content words.

A word weighs its surprise. Moving it gains up to 1: most where it goes to the same or a close word,
among neighbours that have counterparts there too. The ground distance is 1 minus that gain, so it
is capped, and the lighter window moves. A stretch is the part of each window whose words gain more
than they would by chance.
"""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from textemd.jit.compiler import entry
from textemd.plagiarism.prose import Mask, Places, Prose, surprise
from textemd.transport.solving import solve
from textemd.vectors.table import Singles

Floats = NDArray[np.float64]
Range = tuple[int, int]

# docs/plagiarism.md says how these were chosen.
SIMILAR, VERY_SIMILAR = 0.35, 0.7  # cosines between sentences' mean vectors
PATIENCE = 3  # windows around merely similar sentences that may come to nothing
UNRELATED, SYNONYMOUS = 0.25, 0.7  # cosines between words, for a gain of 0 and of 1
ALONE = 0.5  # the share of its gain that a word keeps with no matched neighbours
IN_COMPANY = 3.0  # matched neighbours for the whole gain
DILUTION = 1000  # words, so that a repeat in two short texts is not yet their subject
CHANCE, SOURCE_CHANCE = 0.2, 0.15  # gains that a piece must beat; a source may be condensed
FALL_OFF = 0.3  # a piece also ends where gains fall below this share of its own
MID_SENTENCE = 4.0  # nats for a border inside a sentence
LEAST_EVIDENCE = 8.0  # nats
IN_ORDER, ORDERLY = 0.32, 0.7  # shares of words in order: for full evidence, and to rule out chance
LONG_RUN = 12  # words; such a run's ends are as good a border as a sentence's
RUN_ALONE = 20  # words that are a passage without further evidence

_NEIGHBOURS = 4
_MARGIN = 36  # content words around a stretch in its window
_SHOWN_GAIN = 0.15  # a weaker flow may be chance
_WIDEST = 200
_SIMILARITY_CELLS = 4_000_000


@dataclass(frozen=True, eq=False)
class Piece:
    """Ranges of words that correspond."""

    text: Range
    source: Range
    evidence: float  # nats
    gain: float  # of its average word
    flows: Places  # (flows, 2): a word of the text, and the one in the source where most of it went


def reworded_pieces(text: Prose, source: Prose, runs: Places) -> Iterator[Piece]:
    if not len(text.terms) or not len(source.terms):
        return
    long = runs[runs[:, 2] >= LONG_RUN]
    sides = _Side(text, long[:, 0], long[:, 2]), _Side(source, long[:, 1], long[:, 2])
    patience = PATIENCE + len(text.terms) // 1000
    for own, other, promising in _seeds(text, source, runs):
        free = np.flatnonzero(~sides[0].taken[own[0] : own[1]])
        if 2 * len(free) <= own[1] - own[0]:
            continue
        if not promising and patience <= 0:
            return
        piece = _grow(sides, own[0] + int(free[len(free) // 2]), (other[0] + other[1]) // 2)
        patience -= not promising and piece is None
        if piece:
            sides[0].taken[slice(*piece.text)] = True
            flows = np.column_stack([text.content[piece.flows[:, 0]], source.content[piece.flows[:, 1]]])
            yield replace(
                piece, text=sides[0].tokens(piece.text), source=sides[1].tokens(piece.source), flows=flows
            )


def _seeds(text: Prose, source: Prose, runs: Places) -> Iterator[tuple[Range, Range, bool]]:
    """Where to look, likeliest first: at the ends of exact runs, then at similar sentences."""
    runs = runs[np.argsort(-runs[:, 2], kind="stable")]
    firsts, lasts = (text.content.searchsorted(runs[:, 0] + shift).tolist() for shift in (0, runs[:, 2]))
    verbatim = np.zeros(len(text.terms), np.bool_)
    for first, last, length in zip(firsts, lasts, runs[:, 2], strict=True):
        verbatim[first:last] = length >= RUN_ALONE
    if verbatim.all():
        return
    for first, last, other in zip(
        firsts, lasts, source.content.searchsorted(runs[:, 1]).tolist(), strict=True
    ):
        ends = (first + _NEIGHBOURS, last - _NEIGHBOURS) if last - first > _MARGIN else [(first + last) // 2]
        for at in ends if last - first >= 3 else ():
            if not verbatim[max(at - _MARGIN, 0) : at + _MARGIN].all():
                yield (at, at + 1), (other + at - first, other + at - first + 1), True

    (borders, means), (source_borders, source_means) = text.sentences, source.sentences
    step = max(_SIMILARITY_CELLS // len(source_means), 1)
    blocks = (means[at : at + step] @ source_means.T for at in range(0, len(means), step))
    best = ((block.argmax(axis=1), block.max(axis=1)) for block in blocks)
    nearest, cosines = map(np.concatenate, zip(*best, strict=True))
    for sentence in np.argsort(-cosines, kind="stable")[: np.count_nonzero(cosines >= SIMILAR)]:
        start, end = borders[sentence : sentence + 2].tolist()
        if not verbatim[start:end].all():
            other = tuple(source_borders[nearest[sentence] :][:2].tolist())
            yield (start, end), other, cosines[sentence] >= VERY_SIMILAR


class _Side:
    """One text's content words: what a border costs before each, and which a piece has taken."""

    def __init__(self, prose: Prose, run_starts: Places, run_lengths: Places) -> None:
        self.prose = prose
        self.taken = np.zeros(len(prose.terms), np.bool_)
        self.border = np.where(prose.opens, 0.0, MID_SENTENCE)
        self.run_ends = prose.content.searchsorted(np.concatenate([run_starts, run_starts + run_lengths]))
        self.border[self.run_ends] = 0.0

    def around(self, stretch: Range, margin: int) -> Range:
        """The stretch with the free words on either side of it, up to `margin`."""
        start, end = stretch
        before, after = self.taken[max(start - margin, 0) : start][::-1], self.taken[end : end + margin]
        return start - _leading_free(before), end + _leading_free(after)

    def tokens(self, stretch: Range) -> Range:
        """A border between sentences takes in the function words up to it, unless a run ends there."""
        prose, (first, last) = self.prose, stretch
        start, end = prose.content[first], prose.content[last - 1] + 1
        if prose.opens[first] and first not in self.run_ends:
            start = prose.sentence.searchsorted(prose.sentence[start])
        if prose.opens[last] and last not in self.run_ends:
            end = prose.sentence.searchsorted(prose.sentence[end - 1], "right")
        return int(start), int(end)


def _leading_free(taken: Mask) -> int:
    return len(taken.tobytes().partition(b"\1")[0])


def hull(a: Range, b: Range) -> Range:
    return min(a[0], b[0]), max(a[1], b[1])


def _grow(sides: tuple[_Side, _Side], *seed: int) -> Piece | None:
    """The best piece at a seed, with the windows widened for as long as it nears their edges."""
    best = None
    windows = [side.around((at, at + 1), _MARGIN) for side, at in zip(sides, seed, strict=True)]

    def widened(piece: Piece, margin: int) -> list[Range]:
        parts = zip(sides, (piece.text, piece.source), windows, strict=True)
        return [hull(side.around(part, margin), window) for side, part, window in parts]

    while piece := _best_piece(sides, windows, seed[0]):
        best = piece
        if widened(best, _MARGIN // 3) == windows or max(end - start for start, end in windows) > _WIDEST:
            break
        windows = widened(best, _MARGIN)
    return best


def _best_piece(sides: tuple[_Side, _Side], windows: list[Range], seed: int) -> Piece | None:
    """In content words."""
    (text, source), ((top, bottom), (left, right)) = (side.prose for side in sides), windows
    lexicon, a, b = text.lexicon, text.terms[top:bottom], source.terms[left:right]
    # A word that either text keeps using is its subject, and no surprise.
    both = np.concatenate([a, b])
    topical = (text.repeats(both) + source.repeats(both)) / (len(text) + len(source) + DILUTION)
    weights = surprise(lexicon.frequency[both] + topical).astype(np.float64)
    supply, demand = weights[: len(a)], weights[len(a) :]

    gains = np.empty((len(a), len(b)))
    cosines = lexicon.vectors[a] @ lexicon.vectors[b].T
    _fill_gains(gains, cosines, a, b, lexicon.known, UNRELATED, SYNONYMOUS, ALONE, IN_COMPANY)
    border, source_border = sides[0].border[top : bottom + 1], sides[1].border[left : right + 1]

    # The relaxed bound: no word gains more than with its best counterpart.
    most = gains.max(axis=1)
    if _best_range((most - CHANCE) * supply, border, seed - top)[2] < LEAST_EVIDENCE:
        return None
    senders, receivers = np.flatnonzero(most), np.flatnonzero(gains.max(axis=0))
    rows, columns, moved = solve(supply[senders], demand[receivers], 1 - gains[senders][:, receivers]).arcs
    rows, columns = senders[rows], receivers[columns]
    gained = moved * gains[rows, columns]

    inside, floor = gained > 0, CHANCE
    for _ in range(3):  # each side's range limits the flows that count for the other
        sent = np.bincount(rows, gained * inside, len(a))
        start, end, _ = _best_range(sent - floor * supply, border, seed - top)
        floor = max(CHANCE, FALL_OFF * sent[start:end].sum() / supply[start:end].sum())
        received = np.bincount(columns, gained * ((start <= rows) & (rows < end)), len(b))
        first, last, _ = _best_range(received - floor * SOURCE_CHANCE / CHANCE * demand, source_border, -1)
        inside = (first <= columns) & (columns < last)
    inside &= (start <= rows) & (rows < end)
    total, weight = float(gained[inside].sum()), float(supply[start:end].sum())
    if total - CHANCE * weight < LEAST_EVIDENCE:
        return None
    main = np.flatnonzero(inside & (gained > 0) & (2 * moved > np.minimum(supply[rows], demand[columns])))
    main = main[np.lexsort((columns[main], rows[main]))]
    flows = np.column_stack([top + rows[main], left + columns[main]])
    # Independent writing on one subject shares many words, but not their order.
    steps = np.diff(flows[:, 1])
    in_order = np.count_nonzero((steps > 0) & (steps <= _NEIGHBOURS)) / (end - start)
    evidence = (total - CHANCE * weight * max(1 - in_order / ORDERLY, 0)) * min(in_order / IN_ORDER, 1)
    shown = flows[gained[main] > _SHOWN_GAIN * moved[main]]
    return Piece((top + start, top + end), (left + first, left + last), evidence, total / weight, shown)


@entry(writes="gains cosines")
def _fill_gains(
    gains: Floats, cosines: Singles, a: NDArray[np.int32], b: NDArray[np.int32], known: Mask,
    unrelated: float, synonymous: float, alone: float, in_company: float,
) -> None:  # fmt: skip
    closeness = cosines
    for i in range(len(a)):
        for j in range(len(b)):
            close = min(max((cosines[i, j] - unrelated) / (synonymous - unrelated), 0.0), 1.0)
            closeness[i, j] = 1.0 if a[i] == b[j] else close * (known[a[i]] & known[b[j]])
    for i in range(len(a)):
        for j in range(len(b)):
            gains[i, j] = 0.0
            if closeness[i, j] > 0:
                company = 0.0
                for near in range(max(i - _NEIGHBOURS, 0), min(i + _NEIGHBOURS + 1, len(a))):
                    best = np.float32(0)
                    for other in range(max(j - _NEIGHBOURS, 0), min(j + _NEIGHBOURS + 1, len(b))):
                        if near != i and other != j:
                            best = max(best, closeness[np.uintp(near), np.uintp(other)])
                    company += float(best)
                gains[i, j] = closeness[i, j] * (alone + (1 - alone) * min(company / in_company, 1.0))


@entry(writes="")
def _best_range(scores: Floats, border: Floats, anchor: int) -> tuple[int, int, float]:
    """The range with the greatest sum less its borders' costs, holding `anchor` unless that is -1."""
    best, best_start, best_end = -np.inf, 0, 0
    running, start = -np.inf, 0
    for at in range(len(scores)):
        if (anchor < 0 or at <= anchor) and -border[at] >= running:
            running, start = -border[at], at
        running += scores[at]
        if at >= anchor and running - border[at + 1] > best:
            best, best_start, best_end = running - border[at + 1], start, at + 1
    return best_start, best_end, best
