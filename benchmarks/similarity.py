"""Rank correlation of `wmd` with people's scores, for CSV files of sentence, sentence, score."""

import csv
import sys
from pathlib import Path

from scipy.stats import spearmanr

import textemd as te

for path in map(Path, sys.argv[1:]):
    with path.open(encoding="utf-8", newline="") as file:
        pairs = list(csv.reader(file))
    for stop_words in (None, "auto"):
        closeness = [-te.wmd(a, b, stop_words=stop_words) for a, b, _ in pairs]
        correlation = spearmanr(closeness, [float(score) for *_, score in pairs]).statistic
        print(f"{path.name}, stop_words={stop_words!r}: {correlation:.3f}")
