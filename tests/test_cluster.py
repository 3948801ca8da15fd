"""On a real cluster of worker processes."""

import json
import os
import signal
from pathlib import Path

import numpy as np
import pytest

import textemd as te
from textemd import progress
from textemd.cli.main import main
from textemd.distance import matrix


@pytest.fixture(scope="module")
def client():
    distributed = pytest.importorskip("distributed")
    te.EMDNeighborsClassifier(1).fit(["compile", "once"], [0, 1]).predict(["here"])
    with (
        distributed.LocalCluster(
            n_workers=2,
            threads_per_worker=1,
            host="127.0.0.1",
            dashboard_address="127.0.0.1:0",
            worker_dashboard_address="127.0.0.1:0",
        ) as cluster,
        distributed.Client(cluster, set_as_default=False) as client,
    ):
        yield client


def after_blocks(count, action):
    """Do `action` once so many blocks are done."""
    steps = iter(range(1, 10**6))
    return progress.reporting(lambda *_: lambda _: next(steps) == count and action())


def test_search_equals_the_local_one(client, tmp_path, keyed_vectors, random_documents):
    index = te.Index.create(tmp_path, keyed_vectors)
    index.add(random_documents(0, 200))
    queries = random_documents(1, 50)
    assert index.search(queries, 5, client=client) == index.search(queries, 5)


def test_commands_take_a_scheduler(client, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    sample = Path(__file__).parents[1] / "corpora" / "sample"
    Path("e.toml").write_text(f"corpora.s = '{sample}'\nseeds = [0, 1]\nmethods.m.kind = 'emd-knn'")
    for name, extra in (("here", []), ("there", ["--scheduler", client.scheduler.address])):
        for command in (
            ["experiment", "e.toml", "-o", name],
            ["matrix", str(sample / "train.csv"), "-o", f"{name}.npy"],
        ):
            with pytest.raises(SystemExit, match=r"^0$"):
                main(command + extra)
    here, there = (
        [run["wrong"] for run in json.loads(Path(name, "e.json").read_text())["runs"]]
        for name in ("here", "there")
    )
    assert here == there
    assert np.array_equal(np.load("here.npy"), np.load("there.npy"))


@pytest.mark.parametrize("symmetric", [True, False])
def test_a_matrix_resumes(tmp_path, monkeypatch, keyed_vectors, random_documents, symmetric):
    X, Y = [*random_documents(0, 79), []], None if symmetric else random_documents(1, 30)

    def interrupt():
        raise KeyboardInterrupt

    def solve(X, **options):
        with pytest.warns(te.TextEMDWarning, match="no words"):
            return te.pairwise_wmd(X, Y, keyed_vectors, norm=False, **options)

    with pytest.raises(KeyboardInterrupt), after_blocks(4, interrupt), pytest.warns(te.TextEMDWarning):
        te.pairwise_wmd(X, Y, keyed_vectors, norm=False, checkpoint=tmp_path)
    expected, solved, band = solve(X), [], matrix._band
    monkeypatch.setattr(matrix, "_band", lambda *arguments: solved.append(arguments[1]) or band(*arguments))
    assert np.array_equal(solve(X, checkpoint=tmp_path), expected)
    assert [rows.start for rows in solved] == list(range(32, 80, 8))
    assert np.array_equal(solve(X[::-1], checkpoint=tmp_path), solve(X[::-1]))


def test_a_worker_killed_midway(client, keyed_vectors, random_documents):
    documents, workers = random_documents(0, 600, 200), client.run(os.getpid)
    with after_blocks(3, lambda: os.kill(workers.popitem()[1], signal.SIGKILL)):
        found = te.pairwise_wmd(documents, vectors=keyed_vectors, client=client)
    assert len(workers) == 1
    assert np.array_equal(found, te.pairwise_wmd(documents, vectors=keyed_vectors))
