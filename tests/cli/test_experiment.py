import json
from pathlib import Path

import pytest

from textemd.experiments import methods
from textemd.experiments.config import read_config

EXPERIMENTS = Path(__file__).parents[2] / "experiments"
CONFIG = """
corpora.mine = "sample/train.csv"
baseline = "svm"
seeds = [0, 1]
methods.svm = {kind = "svm"}
methods.emd = {kind = "emd-knn", n_neighbors = [1, 5]}
"""


def errors(path):
    return [
        (run["method"], run["seed"], run["k"], run["wrong"])
        for run in json.loads(Path(path).read_text())["runs"]
    ]


def test_the_quick_config_gives_the_same_errors_twice(run):
    pytest.importorskip("onnxruntime")
    for folder in ("first", "second"):
        assert run("experiment", EXPERIMENTS / "quick.toml", "-o", folder).status == 0
    assert errors("first/quick.json") == errors("second/quick.json")
    assert sorted(path.name for path in Path("first").iterdir()) == ["quick.json", "quick.md", "quick.png"]
    assert "all-MiniLM-L6-v2@1110a243" in Path("first/quick.md").read_text()


def test_an_interrupted_run_resumes(run, monkeypatch):
    Path("mine.toml").write_text(CONFIG)
    run("experiment", "mine.toml", "-o", "whole")
    real, calls = methods.LinearSVM.run, []

    def interrupted_once(method, task):
        calls.append(task.seed)
        if len(calls) == 2:
            raise KeyboardInterrupt
        return real(method, task)

    monkeypatch.setattr(methods.LinearSVM, "run", interrupted_once)
    assert run("experiment", "mine.toml").status == 130
    assert not Path("results/mine.json").exists()
    assert run("experiment", "mine.toml").status == 0
    assert calls == [0, 1, 1]
    assert errors("results/mine.json") == errors("whole/mine.json")

    run("experiment", "mine.toml", "--reuse")
    assert len(calls) == 3
    with Path("sample/train.csv").open("a") as file:
        file.write("One more broken thing,product\n")
    run("experiment", "mine.toml", "--reuse")
    assert len(calls) == 5


def test_all_mistakes_are_reported_at_once(run):
    Path("bad.toml").write_text(
        CONFIG.replace("train", "typo").replace("[0, 1]", "'one'").replace('"svm"}', '"svm", c = 1}')
        + "methods.x = {kind = 'magic'}"
    )
    result = run("experiment", "bad.toml")
    assert result.status == 1
    for key in ("4 mistakes", "corpora.mine.path:", "seeds:", "methods.svm.c:", "methods.x:"):
        assert key in result.err


@pytest.mark.parametrize("path", sorted(EXPERIMENTS.glob("*.toml")), ids=lambda path: path.stem)
def test_shipped_configs_match_their_results(path):
    config = read_config(path)
    results = json.loads((EXPERIMENTS / "results" / f"{path.stem}.json").read_text("utf-8"))
    if "results" in results:
        assert results["results"].keys() == config.measures.keys()
        return
    assert results["methods"] == {name: method.model_dump() for name, method in config.methods.items()}
    assert {run["corpus"] for run in results["runs"]} == set(config.corpora)
