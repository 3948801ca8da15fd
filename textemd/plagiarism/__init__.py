"""Matched passages between two texts (`align`), and across a class and its sources (`check`).

Between two texts, `runs` finds exact runs of words. `rewording` solves a transport problem between
the windows around each run and each pair of similar sentences, and keeps the stretch where far more
mass moves cheaply than chance allows. `passages` joins those pieces.

For a class, `exclusions` sets aside what is fair to share, `candidates` picks the few documents
worth aligning with each essay, and `checking` turns the passages into `findings`.
"""

from textemd.plagiarism.checking import check
from textemd.plagiarism.findings import Finding, Match, Report
from textemd.plagiarism.passages import Passage, align

__all__ = ["Finding", "Match", "Passage", "Report", "align", "check"]
