import csv
import io
import json
import subprocess
import sys
from pathlib import Path

import pytest

import textemd as te

pytestmark = pytest.mark.filterwarnings("default::textemd.errors.TextEMDWarning")


@pytest.mark.parametrize(
    ("method", "kind"), [([], te.EMDKernelClassifier), (["--method", "knn"], te.EMDNeighborsClassifier)]
)
def test_train_predict_and_evaluate_agree(run, sample, method, kind):
    assert run("train", "sample/train.csv", "-o", "model", *method).status == 0
    assert isinstance(te.load("model"), kind)
    rows = list(
        csv.DictReader(io.StringIO(run("predict", "model", "sample/test.csv", "--format", "csv").out))
    )
    assert [row["text"] for row in rows] == sample[2]
    accuracy = sum(row["label"] == label for row, label in zip(rows, sample[3], strict=True)) / len(rows)
    assert accuracy >= 0.9
    for arguments in (
        ["sample", *method],
        ["sample/train.csv", "sample/test.csv", *method],
        ["model", "sample/test.csv"],
    ):
        assert json.loads(run("evaluate", *arguments, "--format", "json").out)["accuracy"] == accuracy


def test_evaluate_cross_validates_and_draws(run):
    result = run("evaluate", "sample/train.csv", "--plot", "confusion.png")
    assert "60 documents, by 5-fold cross-validation" in result.out
    assert Path("confusion.png").read_bytes().startswith(b"\x89PNG")


def test_labels_come_back_as_typed_and_formulas_do_not_run(run):
    Path("data.csv").write_text("text,label\ngood film,+1\nbad film,-1\n=1+1,=A1\n")
    run("train", "data.csv", "-o", "model")
    rows = list(csv.reader(io.StringIO(run("predict", "model", "data.csv", "--format", "csv").out)))
    assert [(row[0], row[2]) for row in rows[1:]] == [
        ("+1", "good film"),
        ("-1", "bad film"),
        ("'=A1", "'=1+1"),
    ]


def test_several_labels_in_a_cell(run, sample):
    pairs = list(zip(*sample[:2], strict=True))
    rows = [(f"{a}. {b}", f"{x}|{y}") for (a, x), (b, y) in zip(pairs, pairs[5:], strict=False)] + pairs
    with Path("data.csv").open("w", newline="") as file:
        csv.writer(file).writerows([("text", "label"), *rows])
    run("train", "data.csv", "-o", "model", "--label-separator", "|")
    Path("new.txt").write_text("My parcel never arrived and I want a refund of the payment\n")
    assert json.loads(run("predict", "model", "new.txt", "--format", "json").out)[0]["label"] == [
        "billing",
        "delivery",
    ]
    scores = json.loads(run("evaluate", "data.csv", "--label-separator", "|", "--format", "json").out)
    assert [row["label"] for row in scores["classes"]] == sorted(set(sample[1]))


def test_an_empty_row_is_named_and_keeps_its_place(run):
    run("train", "sample", "-o", "model")
    Path("new.csv").write_text("id,text\n1,lost parcel\n2,\n3,forgot my password\n")
    result = run("predict", "model", "new.csv", "--format", "json")
    assert [row["label"] for row in json.loads(result.out)][::2] == ["delivery", "account"]
    assert "new.csv, line 3: no words" in result.err


def test_compare_takes_files_and_texts(run):
    Path("a.txt").write_text("The $x^{ doctor spoke")
    result = json.loads(
        run("compare", "a.txt", "A physician talked", "--format", "json", "--plot", "flows.svg").out
    )
    assert result["distance"] == pytest.approx(te.wmd("The $x^{ doctor spoke", "A physician talked"))
    assert ("doctor", "physician") in [(flow["source"], flow["target"]) for flow in result["flows"]]
    assert "<svg" in Path("flows.svg").read_text()


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("train missing.csv -o model", "missing.csv: No such file"),
        ("train sample -o nowhere/model", "cannot write nowhere/model"),
        ("train sample/train.csv -o sample/train.csv", "will not write over"),
        ("train sample -o model --text-column body", "no column 'body'"),
        ("train sample -o model --vectors typo.bin", "no vectors at typo.bin"),
        ("train sample -o model --encoding klingon", "klingon"),
        ("train sample -o model --jobs 0", "--jobs"),
        ("train sample", "--output"),
        ("train sample -o model --method kernel -k 3", "--method knn"),
        ("predict sample/train.csv sample/test.csv", "not a textemd model"),
        ("evaluate sample --plot picture.doc", "must end in"),
        ("compare missing.txt words", "missing.txt: no such file"),
        ("compare words ?!", "second document"),
    ],
)
def test_bad_input_gets_one_line(run, arguments, message):
    result = run(*arguments.split())
    assert result.status != 0
    assert result.out == ""
    assert message in result.err
    assert result.err.count("\n") == 1
    assert [path.name for path in Path().iterdir()] == ["sample"]


def test_help_imports_nothing_heavy():
    command = [sys.executable, "-X", "importtime", "-m", "textemd", "--help"]
    result = subprocess.run(command, capture_output=True, text=True, check=True)
    imported = {line.rpartition("|")[2].strip() for line in result.stderr.splitlines()}
    assert "typer" in imported
    assert not imported & {"numpy", "numba", "scipy", "sklearn", "gensim"}


def test_labels_spelled_another_way_are_not_scored_as_errors(run):
    for name, labels in (("a.csv", ("1", "2")), ("b.csv", ("1.0", "2.0"))):
        Path(name).write_text("text,label\nlate parcel,{}\nrefund me,{}\n".format(*labels))
    result = run("evaluate", "a.csv", "b.csv")
    assert (result.status, result.out) == (1, "")
    assert "1.0, 2.0, but training had only 1, 2" in result.err


def test_a_path_is_not_taken_for_text_silently(run):
    assert "no file 'my essay.txt'" in run("compare", "my essay.txt", "cat").err
    assert "is a folder" in run("compare", "./sample", "cat").err
