from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pytest

from textemd.vectors.pieces import english_tokenizer

CLASS = Path(__file__).parents[2] / "corpora" / "sample-class"


@pytest.fixture(scope="session")
def texts():
    """Model-written paragraphs. `reworded` says what `original` does; the rest are unrelated in wording."""

    def paragraphs(name):
        return (CLASS / name).read_text("utf-8").strip().split("\n\n")

    return SimpleNamespace(
        folder=CLASS,
        source="\n\n".join(paragraphs("readings/sanitation.txt")),
        original=paragraphs("readings/sanitation.txt")[0],
        reworded=paragraphs("essays/essay-1.txt")[2],
        prompt=paragraphs("prompt.txt")[1],
        nurses=paragraphs("essays/essay-3.txt")[1],
        counting=paragraphs("essays/essay-5.txt")[1],
        railways=paragraphs("readings/railways.txt")[0],
    )


@pytest.fixture(scope="session")
def filler():
    """Sentences of random English words, a different text for each seed."""
    words = [word for word in english_tokenizer().decode_tokens(list(range(2500, 12_000))) if word.isalpha()]

    def make(seed, sentences=10):
        rows = np.random.default_rng(seed).choice(words, (sentences, 8))
        return " ".join("The {} {} of the {} {} and {} {} with a {} {}.".format(*row) for row in rows)

    return make
