"""Corpora and result rows for the benchmarks."""

import functools
import gzip
import json
import multiprocessing
import os
import pickle
import random
import resource
import subprocess
import tempfile
from collections.abc import Callable, Iterator
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import textemd as te
from textemd.text.stop_words import ENGLISH
from textemd.text.tokens import words


@dataclass
class Row:
    work: str
    peer: str
    theirs: float  # seconds for one unit of the work
    ours: float
    difference: float | None = None  # the largest between the two sides' answers
    note: str = ""


@functools.cache
def texts(corpus: str, part: str) -> list[tuple[str, str]]:
    """Texts and labels, shuffled."""
    with gzip.open(
        Path(os.environ["TEXTEMD_CORPORA"].split(os.pathsep)[0], corpus, f"{part}.jsonl.gz")
    ) as file:
        rows = [(row["text"], row["label"]) for row in map(json.loads, file)]
    random.Random(0).shuffle(rows)
    return rows


def raw(corpus: str, part: str) -> list[str]:
    return [text for text, _ in texts(corpus, part)]


def spliced(documents: list[str], count: int) -> Iterator[str]:
    """New documents: the first half of one and the second half of another."""
    for a, b in (random.Random(seed).sample(documents, 2) for seed in range(count)):
        yield a[: len(a) // 2].rpartition(" ")[0] + " " + b[len(b) // 2 :].partition(" ")[2]


@functools.lru_cache(maxsize=2)
def token_lists(corpus: str) -> tuple[list[list[str]], list[list[str]], Any]:
    """Training and test documents without stop words, and their default vectors as gensim's."""
    from gensim.models import KeyedVectors

    default = te.WordVectors.load("english")
    parts = [[words(text) for text, _ in texts(corpus, part)] for part in ("train", "test")]
    vocabulary = sorted({word for part in parts for document in part for word in document} - ENGLISH)
    matrix = default.lookup(vocabulary)
    known = matrix.any(axis=1)
    keyed = KeyedVectors(default.dimensions)
    keyed.add_vectors([word for word, kept in zip(vocabulary, known, strict=True) if kept], matrix[known])
    keyed.fill_norms()
    train, test = (
        [kept for document in part if (kept := [word for word in document if word in keyed.key_to_index])]
        for part in parts
    )
    return train, test, keyed


def check(ours: Any, theirs: Any, tolerance: float) -> float:
    """The largest difference between two lists of answers, which must be within `tolerance`."""
    difference = max(abs(float(a) - float(b)) for a, b in zip(ours, theirs, strict=True))
    if not difference <= tolerance:
        raise SystemExit(f"the answers differ by {difference}, more than {tolerance}")
    return difference


def ask_old_peer(job: str, *arguments: Any) -> Any:
    """Run a job of old_peers.py in the environment that TEXTEMD_OLD_PEERS names, or give None."""
    if "TEXTEMD_OLD_PEERS" not in os.environ:
        print(f"Skipping {job}: TEXTEMD_OLD_PEERS is not set.")
        return None
    with tempfile.NamedTemporaryFile() as file:
        command = [os.environ["TEXTEMD_OLD_PEERS"], Path(__file__).with_name("old_peers.py"), job, file.name]
        subprocess.run(command, input=pickle.dumps(arguments), check=True, stdout=subprocess.DEVNULL)
        return json.load(file)


def _with_peak_memory(work: Callable[..., Any], *arguments: Any) -> tuple[Any, float]:
    return work(*arguments), resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024


def in_new_process(work: Callable[..., Any], *arguments: Any) -> tuple[Any, float]:
    """The result of `work`, and the peak megabytes of the process that did it."""
    with ProcessPoolExecutor(1, multiprocessing.get_context("forkserver")) as pool:
        return pool.submit(_with_peak_memory, work, *arguments).result()
