import json
from pathlib import Path

import numpy as np

import textemd as te


def test_an_index_from_start_to_end(run):
    Path("more.csv").write_text("id;text\n007;My parcel is late\n8;my parcel is late!\n")
    assert run("index", "add", "i", "sample/train.csv", "more.csv").status == 0
    hits = json.loads(run("search", "i", "My package is late", "-k", 2, "--format", "json").out)
    assert [(hit["id"], hit["words"]) for hit in hits] == [
        (id, ["late", "package -> parcel"]) for id in ("007", "8")
    ]
    assert run("index", "duplicates", "i", "--format", "csv").out.split() == [
        "first,second,distance",
        "007,8,0.0",
    ]
    assert "already has the id '007'" in run("index", "add", "i", "more.csv").err
    assert run("index", "add", "i", "more.csv", "--replace").status == 0
    assert (
        run("index", "remove", "i", "007", "sample/train.csv:2").status
        == run("index", "compact", "i").status
        == 0
    )
    found = json.loads(run("search", "i", "--queries", "more.csv", "--radius", 0, "--format", "json").out)
    assert [(hit["query"], hit["id"]) for hit in found] == [("007", "8"), ("8", "8")]
    assert json.loads(run("index", "info", "i", "--format", "json").out)["documents"] == len(
        te.Index.open("i")
    )


def test_a_failed_first_add_can_be_run_again(run):
    Path("twice.csv").write_text("id,text\n1,One\n1,Two\n")
    assert run("index", "add", "i", "twice.csv", "--weighting", "tfidf").status == 1
    assert run("index", "add", "i", "sample/train.csv", "--weighting", "tfidf").status == 0
    assert "already exists" in run("index", "add", "sample", "sample/train.csv").err
    assert "is not a textemd index" in run("search", "sample", "late").err


def test_matrix(run):
    Path("lines.txt").write_text("One cat\nTwo dogs\n")
    assert run("matrix", "lines.txt", "-o", "d.npy").status == 0
    assert np.array_equal(np.load("d.npy"), te.pairwise_wmd(["One cat", "Two dogs"]))
    assert not Path("d.npy.partial").exists()


def test_drift_has_an_exit_status_and_a_picture(run):
    assert run("drift", "sample/train.csv", "sample/test.csv").status == 0
    Path("new.txt").write_text(
        "".join(f"The referee showed {k} yellow cards in the match\n" for k in range(20))
    )
    result = run("drift", "sample/train.csv", "new.txt", "--plot", "drift.png", "--format", "json")
    assert (result.status, json.loads(result.out)["p_value"]) == (3, 0.001)
    assert "referee" in [shift["word"] for shift in json.loads(result.out)["rising"]]
    assert Path("drift.png").stat().st_size > 1000


def test_monthly_exports_with_one_name_and_the_same_options(run):
    for month in ("jan", "feb"):
        Path(month).mkdir()
        Path(month, "tickets.csv").write_text(f"text\nLate in {month}\nLost in {month}\n")
        assert run("index", "add", "i", month, "--vectors", "english", "--stop-words", "none").status == 0
    assert list(te.Index.open("i")) == [
        f"{month}/tickets.csv:{line}" for month in ("jan", "feb") for line in (2, 3)
    ]
    assert "another --vectors" in run("index", "add", "i", "sample/test.csv", "--vectors", "multilingual").err
    assert "another --stop-words" in run("index", "add", "i", "sample/test.csv", "--stop-words", "auto").err
    assert run("matrix", "jan", "-o", "d.npy").status == 0
    assert np.load("d.npy").shape == (2, 2)
