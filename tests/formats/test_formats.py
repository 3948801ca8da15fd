"""What each release stored still opens, and gives the answers that it gave then.

Run this file to add the folder for a new format version. Never change an old one.
"""

import json
import shutil
from pathlib import Path

import numpy as np
import pytest

import textemd as te
from textemd.storage import FORMAT_VERSION

HERE = Path(__file__).parent
TEXTS = ["My parcel is late", "The courier lost it", "I was charged twice", "Please refund me"]
LABELS = ["delivery", "delivery", "007", "007"]
QUERIES = ["the parcel was lost", "refund the charge"]


def answers(folder):
    found = {}
    for path in folder.glob("*.textemd"):
        model = te.load(path)
        found[path.name] = getattr(model, "predict_proba", getattr(model, "transform", None))(
            QUERIES
        ).tolist()
        found[f"{path.name} classes"] = list(getattr(model, "classes_", []))
    for path in folder.glob("*-index"):
        index = te.Index.open(path)
        found[path.name] = [[hit.distance for hit in hits] for hits in index.search(QUERIES)]
        found[f"{path.name} documents"] = [[id, index[id]] for id in index]
    return found


@pytest.mark.parametrize("version", range(1, FORMAT_VERSION + 1))
def test_stored_models_and_indexes_open(version, tmp_path):
    folder = shutil.copytree(HERE / str(version), tmp_path / "stored")
    expected, found = json.loads((folder / "answers.json").read_text("utf-8")), answers(folder)
    assert found.keys() == expected.keys()
    for name, value in expected.items():
        assert found[name] == (value if " " in name else pytest.approx(np.array(value), abs=1e-5)), name
    index = te.Index.open(folder / "own-index")
    index.add([QUERIES[0]], ["new"])
    assert index.search(QUERIES[:1], k=1)[0][0].id == "new"


if __name__ == "__main__":
    folder = HERE / str(FORMAT_VERSION)
    folder.mkdir()
    words = sorted({token.word for text in TEXTS + QUERIES for token in te.tokenize(text)})
    own = te.WordVectors(words, np.random.default_rng(0).normal(size=(len(words), 4)))
    models = {
        "kernel": te.EMDKernelClassifier(),
        "landmarks": te.EMDKernelClassifier(own, landmarks=2),
        "neighbours": te.EMDNeighborsClassifier(3, vectors=own),
        "transformer": te.EMDKernel(own),
    }
    for name, model in models.items():
        te.save(model.fit(TEXTS, LABELS), folder / f"{name}.textemd")
    for name, vectors, weighting in (("own", own, "tfidf"), ("default", None, "tf")):
        index = te.Index.create(folder / f"{name}-index", vectors, weighting)
        index.add([*TEXTS, ["parcel", "refund"]], ["a", "b", 3, "d", "tokens"])
        index.remove(["b"])
        (index.path / "lock").unlink(missing_ok=True)
    (folder / "answers.json").write_text(json.dumps(answers(folder), sort_keys=True), "utf-8")
