"""PAN's measures of detected passages (Potthast et al. 2010)."""

import math
from collections.abc import Iterable, Sequence
from typing import NamedTuple

Case = tuple[int, int, int, int]
"""Start and end in the text, then in the source."""


class Scores(NamedTuple):
    plagdet: float
    precision: float
    recall: float
    granularity: float


def score(pairs: Iterable[tuple[Sequence[Case], Sequence[Case]]]) -> Scores:
    """From each pair of documents' true cases and detections, pooled."""
    recalls: list[float] = []
    precisions: list[float] = []
    splits: list[int] = []
    for cases, detections in pairs:
        recalls += [_covered(case, detections) for case in cases]
        precisions += [_covered(detection, cases) for detection in detections]
        splits += filter(None, (sum(_overlap(case, found) for found in detections) for case in cases))
    recall, precision = (sum(shares) / len(shares) if shares else 0.0 for shares in (recalls, precisions))
    granularity = sum(splits) / len(splits) if splits else 1.0
    f1 = 2 * precision * recall / (precision + recall) if recall else 0.0
    return Scores(f1 / math.log2(1 + granularity), precision, recall, granularity)


def _overlap(a: Case, b: Case) -> bool:
    return max(a[0], b[0]) < min(a[1], b[1]) and max(a[2], b[2]) < min(a[3], b[3])


def _covered(case: Case, others: Sequence[Case]) -> float:
    """The share of its characters, both sides together, in those `others` that overlap it in both."""
    touching, covered = [other for other in others if _overlap(case, other)], 0
    for side in (0, 2):
        reached = case[side]
        for start, end in sorted(other[side : side + 2] for other in touching):
            covered += max(min(end, case[side + 1]) - max(start, reached), 0)
            reached = max(reached, end)
    return covered / (case[1] - case[0] + case[3] - case[2])
