"""Running every combination in a config, with a checkpoint after each."""

import base64
import hashlib
import json
import logging
import platform
import time
from dataclasses import asdict, dataclass
from importlib.metadata import version
from itertools import product
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from textemd import storage, threads
from textemd.cluster import spread
from textemd.errors import InputError
from textemd.experiments.config import Config
from textemd.experiments.corpora import LabelledCorpus, read_corpus
from textemd.experiments.methods import Task
from textemd.readers.datasets import Layout

_PACKAGES = ("textemd", "numpy", "scipy", "numba", "scikit-learn", "tokenizers")


@dataclass(frozen=True)
class Run:
    corpus: str
    method: str
    seed: int
    per_class: int | None
    k: int | None
    error: float  # percent
    documents: int
    seconds: float  # fitting, tuning and predicting; a sweep over k shares them
    tuned: dict[str, Any]
    vectors: str | None
    digest: str
    key: str  # of everything that the result depends on
    wrong: str  # a bit for each test document, in base 64

    def mistakes(self) -> NDArray[np.bool_]:
        return np.unpackbits(np.frombuffer(base64.b64decode(self.wrong), np.uint8), count=self.documents) > 0


def environment(n_jobs: int | None) -> dict[str, Any]:
    versions = {"python": platform.python_version()} | {package: version(package) for package in _PACKAGES}
    return {"versions": versions, "threads": threads.thread_count(n_jobs)}


def write_runs(path: Path, config: Config, runs: list[Run], n_jobs: int | None) -> None:
    methods = {name: method.model_dump() for name, method in config.methods.items()}
    document = {
        "title": config.title,
        **environment(n_jobs),
        "methods": methods,
        "runs": list(map(asdict, runs)),
    }
    with storage.replacing(path) as file:
        file.write(json.dumps(document, indent=1, ensure_ascii=False).encode() + b"\n")


def read_runs(path: Path) -> list[Run]:
    try:
        return [Run(**run) for run in json.loads(path.read_bytes())["runs"]] if path.exists() else []
    except (ValueError, KeyError, TypeError):
        raise InputError(f"{path} does not hold an experiment's results; move it away") from None


class _Trial(NamedTuple):
    corpus: int
    per_class: int | None
    seed: int
    method: str
    key: str


def run_experiment(
    config: Config, checkpoint: Path, earlier: list[Run], n_jobs: int | None, client: Any = None
) -> list[Run]:
    """All of the config's runs. Those in `earlier` or in the checkpoint are not done again."""
    corpora = [  # all are read first, so that a missing one stops the run at once
        read_corpus(
            name,
            Path(entry.path),
            Path(entry.test) if entry.test else None,
            Layout(entry.text_column, entry.label_column, entry.encoding),
        )
        for name, entry in config.corpora.items()
    ]
    done = list({(run.key, run.k): run for run in earlier + read_runs(checkpoint)}.values())
    trials = []
    sizes: list[int | None] = [*config.per_class] or [None]
    for (place, corpus), per_class, seed, method in product(
        enumerate(corpora), sizes, config.seeds, config.methods
    ):
        settings = config.methods[method].model_dump()
        inputs = [
            corpus.name,
            corpus.digest,
            per_class,
            seed,
            config.test_documents,
            method,
            settings,
            _stamp(settings),
        ]
        key = hashlib.sha256(json.dumps([inputs, environment(n_jobs)["versions"]]).encode()).hexdigest()[:16]
        trials.append(_Trial(place, per_class, seed, method, key))
    finished = {run.key for run in done}
    left = [trial for trial in trials if trial.key not in finished]
    for _, runs in spread(_run, (config, corpora), left, n_jobs, client):
        done += runs
        write_runs(checkpoint, config, done, n_jobs)
        for run in runs:
            setting = "".join(
                f", {name} {value}" for name, value in (("per class", run.per_class), ("k", run.k)) if value
            )
            logging.getLogger("textemd").info(
                "%s, %s%s, seed %d: %.1f%% in %.0f s",
                run.corpus,
                run.method,
                setting,
                run.seed,
                run.error,
                run.seconds,
            )
    return [run for trial in trials for run in done if run.key == trial.key]


def _stamp(settings: dict[str, Any]) -> int | None:
    """When the method's vector file, if it has one, last changed."""
    path = Path(settings.get("vectors") or "")
    return path.stat().st_mtime_ns if path.name and path.exists() else None


def _run(shared: tuple[Config, list[LabelledCorpus]], trial: _Trial, n_jobs: int | None) -> list[Run]:
    (config, corpora), (place, per_class, seed, method, key) = shared, trial
    corpus = corpora[place]
    # Samples depend on the seed alone, so every method gets the same documents.
    random = np.random.default_rng(seed)
    tested = np.sort(random.permutation(len(corpus.test.texts))[: config.test_documents])
    shuffled, labels = random.permutation(len(corpus.train.texts)), np.array(corpus.train.labels)
    chosen = np.concatenate([shuffled[labels[shuffled] == label][:per_class] for label in np.unique(labels)])
    train, test = (
        corpus.train.take(shuffled[np.isin(shuffled, chosen)].tolist()),
        corpus.test.take(tested.tolist()),
    )

    start = time.perf_counter()
    outcome = config.methods[method].run(Task(train.texts, np.array(train.labels), test.texts, seed, n_jobs))
    seconds = round(time.perf_counter() - start, 2)
    vectors = None
    if outcome.vectors is not None:
        vectors = str(getattr(outcome.vectors, "model", None) or outcome.vectors.name)
    runs = []
    for k, predicted in outcome.predictions.items():
        wrong = predicted != np.array(test.labels)
        error, bits = (
            round(100 * float(wrong.mean()), 4),
            base64.b64encode(np.packbits(wrong).tobytes()).decode(),
        )
        found = (error, len(wrong), seconds, outcome.tuned, vectors)
        runs.append(Run(corpus.name, method, seed, per_class, k, *found, corpus.digest, key, bits))
    return runs
