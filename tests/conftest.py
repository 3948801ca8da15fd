import csv
from pathlib import Path

import numpy as np
import pytest
from hypothesis import settings

import textemd as te

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=60, database=None)
settings.load_profile("seeded")

SAMPLE = Path(__file__).parents[1] / "corpora" / "sample"


@pytest.fixture(scope="session")
def abc():
    return te.WordVectors(["a", "b", "c"], [[1, 0], [0, 1], [3, 4]])


@pytest.fixture(scope="session")
def sample():
    """Training texts and labels, then test texts and labels."""
    columns = []
    for part in ("train", "test"):
        with (SAMPLE / f"{part}.csv").open(encoding="utf-8") as file:
            columns += [list(column) for column in zip(*list(csv.reader(file))[1:], strict=True)]
    return columns


@pytest.fixture(scope="session")
def keyed_vectors():
    """gensim vectors for the words w0 to w299, of uneven lengths and awkward width."""
    models = pytest.importorskip("gensim.models")
    keyed = models.KeyedVectors(37)
    random = np.random.default_rng(0)
    keyed.add_vectors(
        [f"w{k}" for k in range(300)], random.normal(size=(300, 37)) * random.uniform(0.05, 0.4, (300, 1))
    )
    return keyed


@pytest.fixture(scope="session")
def random_documents():
    """Token lists with Zipf's frequencies. Words past w299 have no vector."""

    def make(seed, count, longest=60, words=300):
        random = np.random.default_rng(seed)
        lengths = random.integers(1, longest, count)
        return [[f"w{k % words}" for k in random.zipf(1.2, length)] for length in lengths]

    return make
