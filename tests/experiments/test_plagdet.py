import math

import pytest

from textemd.experiments.plagiarism.plagdet import score


def test_a_worked_example():
    cases = [(0, 100, 0, 100), (200, 300, 200, 300)]
    # Two overlapping parts of the first case, and one that meets the second in only one document.
    detections = [(0, 50, 0, 50), (40, 120, 40, 80), (200, 300, 400, 500)]
    precision, recall = (1 + 100 / 120 + 0) / 3, (180 / 200 + 0) / 2
    plagdet = 2 * precision * recall / (precision + recall) / math.log2(3)
    assert score([(cases, detections), ([], [])]) == pytest.approx((plagdet, precision, recall, 2))
