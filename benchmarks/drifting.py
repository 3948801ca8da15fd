"""How often the drift test alarms, with and without a new topic, at 1,000 documents a side."""

import random
import warnings

from clock import timed
from harness import texts

import textemd as te

TOPICS = {"r8": "crude", "20news": "sci.space", "classic": "med", "banking77": "transfer", "ohsumed": "C06"}
SAME, MIXED = 40, 10


def report() -> None:
    warnings.simplefilter("ignore", te.TextEMDWarning)
    print(
        "\n| Corpus, new topic | Random halves: alarms at 0.05 | At 0.01 | With 10% of the topic: at 0.01 ",
        end="",
    )
    print("| Seconds |\n|---|--:|--:|--:|--:|")
    for corpus, topic in TOPICS.items():
        rows = dict(texts(corpus, "train") + texts(corpus, "test")).items()
        new, old = (
            [text for text, label in rows if (topic in label.lower() or topic == label) == side]
            for side in (True, False)
        )

        def p_value(
            seed: int, mixed: int, permutations: int = 99, old: list[str] = old, new: list[str] = new
        ) -> float:
            sample = random.Random(seed).sample(old, 2000 - mixed) + random.Random(seed).sample(new, mixed)
            return te.measure_drift(sample[:1000], sample[1000:], permutations=permutations).p_value

        same = [p_value(seed, 0) for seed in range(SAME)]
        caught = sum(p_value(seed, 100) <= 0.01 for seed in range(MIXED))
        alarms = " | ".join(f"{sum(p <= alpha for p in same)} of {SAME}" for alpha in (0.05, 0.01))
        seconds, _ = timed(lambda: p_value(0, 100, 999))
        print(f"| {corpus}, {topic} | {alarms} | {caught} of {MIXED} | {seconds:.1f} |", flush=True)
