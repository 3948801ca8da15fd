"""Time and peak memory as the input grows, from raw text on all cores, each in a fresh process."""

import os
import random
import tempfile

from clock import timed
from harness import in_new_process, raw, spliced, texts

import textemd as te


def _joined(documents: list[str], count: int, times: int) -> list[str]:
    return [" ".join(random.Random(seed).sample(documents, times)) for seed in range(count)]


def _search(documents: list[str], queries: list[str]) -> float:
    return timed(lambda: te.EMDNeighborsTransformer(9).fit(documents).transform(queries))[0]


def _matrix(documents: list[str]) -> float:
    return timed(lambda: te.pairwise_wmd(documents))[0]


def _predict_one() -> float:
    with tempfile.NamedTemporaryFile() as file:
        te.save(te.EMDKernelClassifier().fit(*zip(*texts("r8", "train"), strict=True)), file.name)
        model = te.load(file.name)
    return timed(lambda: [model.predict([text]) for text in raw("r8", "test")[:100]])[0] / 100


JOBS = {
    "First call, compiling": lambda: timed(lambda: te.wmd("cat", "dog"))[0],
    "10 nearest, r8: 5,485 documents, 1,000 queries": lambda: _search(
        raw("r8", "train"), raw("r8", "test")[:1000]
    ),
    "The same, 54,850 documents (spliced from halves)": lambda: _search(
        [*spliced(raw("r8", "train"), 54_850)], raw("r8", "test")[:1000]
    ),
    "5,485 documents and 100 queries, each 10 of r8's joined": lambda: _search(
        _joined(raw("r8", "train"), 5485, 10), _joined(raw("r8", "test"), 100, 10)
    ),
    "pairwise_wmd, r8: 200 documents": lambda: _matrix(raw("r8", "train")[:200]),
    "The same, each 10 of r8's joined": lambda: _matrix(_joined(raw("r8", "train"), 200, 10)),
    "pairwise_wmd, banking77: 500 documents (2 MB result)": lambda: _matrix(raw("banking77", "train")[:500]),
    "The same, 5,000 documents (200 MB result)": lambda: _matrix(raw("banking77", "train")[:5000]),
    "Kernel classifier on r8, loaded: one prediction (memory is that of fitting)": _predict_one,
}


def _measure(name: str) -> float:
    with tempfile.TemporaryDirectory() as empty:
        if name.startswith("First call"):
            os.environ["NUMBA_CACHE_DIR"] = empty
        else:
            _search(["warm up"] * 10, ["now"])
        return JOBS[name]()


def report() -> None:
    print("\n| Work | Time | Peak memory of the process |\n|---|--:|--:|")
    for name in JOBS:
        seconds, megabytes = in_new_process(_measure, name)
        print(f"| {name} | {seconds:,.3g} s | {megabytes:,.0f} MB |", flush=True)
