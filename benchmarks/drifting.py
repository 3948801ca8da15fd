"""How often the drift test alarms, with and without a new topic, at 1,000 documents a side."""

import random
import warnings
from unittest.mock import patch

from clock import timed
from harness import texts

import textemd as te

TOPICS = {"r8": "crude", "20news": "sci.space", "classic": "med", "banking77": "transfer", "ohsumed": "C06"}
SAME, MIXED = 40, 10


def _row(corpus: str, topic: str) -> str:
    rows = dict(texts(corpus, "train") + texts(corpus, "test")).items()
    new = [text for text, label in rows if topic.lower() in label.lower()]
    old = [text for text, label in rows if topic.lower() not in label.lower()]

    def p_value(seed: int, mixed: int, permutations: int) -> float:
        sample = random.Random(seed).sample(old, 2000 - mixed) + random.Random(seed).sample(new, mixed)
        return te.measure_drift(sample[:1000], sample[1000:], permutations=permutations).p_value

    seconds, _ = timed(lambda: p_value(0, 100, 999))
    # The reported distance takes most of the time, and plays no part in the p-value.
    with patch("textemd.drift.EXACT_WORDS", 10):
        same = [p_value(seed, 0, 199) for seed in range(SAME)]
        caught = sum(p_value(seed, 100, 199) <= 0.01 for seed in range(MIXED))
    alarms = " | ".join(f"{sum(p <= alpha for p in same)} of {SAME}" for alpha in (0.05, 0.01))
    return f"| {corpus}, {topic} | {alarms} | {caught} of {MIXED} | {seconds:.1f} s |"


def report() -> None:
    warnings.simplefilter("ignore", te.TextEMDWarning)
    print("\n| Corpus, new topic | Random halves: alarms at 0.05 | At 0.01 ", end="")
    print("| With 10% of the topic, at 0.01 | One test |\n|---|--:|--:|--:|--:|")
    for corpus, topic in TOPICS.items():
        print(_row(corpus, topic), flush=True)
