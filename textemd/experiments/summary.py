"""Runs averaged over seeds, with confidence intervals and paired tests."""

from collections import defaultdict
from dataclasses import dataclass

import numpy as np
from scipy import stats

from textemd.experiments.runner import Run


@dataclass(frozen=True)
class Cell:
    corpus: str
    method: str
    per_class: int | None
    k: int | None
    error: float
    low: float
    high: float
    p: float | None  # that the baseline is as good, two-sided
    seconds: float


def summarize(runs: list[Run], baseline: str | None) -> list[Cell]:
    groups: dict[tuple[str, str, int | None, int | None], list[Run]] = defaultdict(list)
    for run in runs:
        groups[run.corpus, run.method, run.per_class, run.k].append(run)
    cells = []
    for (corpus, method, per_class, k), group in groups.items():
        rival = groups.get((corpus, baseline or "", per_class, k)) or groups.get(
            (corpus, baseline or "", per_class, None)
        )
        p = _paired_test(group, rival) if rival and method != baseline else None
        error, seconds = np.mean([(run.error, run.seconds) for run in group], axis=0).tolist()
        cells.append(Cell(corpus, method, per_class, k, error, *_interval(group), p, seconds))
    return cells


def _interval(runs: list[Run]) -> tuple[float, float]:
    """95%: Wilson's for the test set's size or, where it is wider, Student's over the seeds."""
    errors = np.array([run.error for run in runs])
    wrong = round(errors.mean() / 100 * runs[0].documents)
    low, high = 100 * np.array(stats.binomtest(wrong, runs[0].documents).proportion_ci(method="wilson"))
    spread = stats.t.ppf(0.975, len(runs) - 1) * stats.sem(errors) if len(runs) > 1 else 0
    return float(max(min(low, errors.mean() - spread), 0)), float(min(max(high, errors.mean() + spread), 100))


def _paired_test(ours: list[Run], theirs: list[Run]) -> float:
    """McNemar's exact test, on the mean over seeds of the documents that only one side got wrong."""
    pairs = [(a.mistakes(), b.mistakes()) for a, b in zip(ours, theirs, strict=True)]
    only_ours, only_theirs = np.rint(np.mean([((a & ~b).sum(), (b & ~a).sum()) for a, b in pairs], axis=0))
    disagreements = int(only_ours + only_theirs)
    return float(stats.binomtest(int(only_ours), disagreements).pvalue) if disagreements else 1.0
