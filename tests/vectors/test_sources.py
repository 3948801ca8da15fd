import gzip
import os
import pickle
import subprocess
import sys

import numpy as np
import pytest
from safetensors.numpy import save_file

import textemd as te
from textemd.vectors import pieces, sources

ROWS = b"cat 1 0\ndog 0.5 -2e-1\n"


def load(tmp_path, content, name="vectors.txt"):
    (tmp_path / name).write_bytes(content)
    return te.WordVectors.load(tmp_path / name)


@pytest.mark.parametrize(
    ("content", "name"),
    [
        (ROWS, "glove.txt"),
        (b"2 2\n" + ROWS, "word2vec.txt"),
        (b"\xef\xbb\xbf2 2\r\n" + ROWS.replace(b"\n", b" \r\n") + b"\r\n", "fasttext.vec"),
        (gzip.compress(ROWS), "glove.txt.gz"),
        (ROWS + b"dog 9 9\n", "duplicates.txt"),
        (
            b"3 2\ncat %b\ndog %b\ndog %b\n" % tuple(map(bytes, np.float32([[1, 0], [0.5, -0.2], [9, 9]]))),
            "w.bin",
        ),
    ],
)
def test_file_formats(tmp_path, content, name):
    if ".bin" in name:
        pytest.importorskip("gensim")
    np.testing.assert_allclose(load(tmp_path, content, name).lookup(["cat", "dog"]), [[1, 0], [0.5, -0.2]])


@pytest.mark.parametrize("header", [b"", b"4 2\n"])
def test_awkward_words(tmp_path, header):
    vectors = load(tmp_path, header + b"new york 1 2\n1\xc2\xa01/2 3 4\nbad\xff 5 6\n. . . 7 8\n")
    found = vectors.lookup(["new york", "1\u00a01/2", "bad\ufffd", ". . ."])
    np.testing.assert_array_equal(found.ravel(), range(1, 9))


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (ROWS + b"bird 1\n", "line 3.*'bird'"),
        (b"2 2\nbird 1\ncat 1 0\n", "line 2.*'bird'"),
        (ROWS + b"bird 0.1 0.2 0.3\n", "line 3"),
        (ROWS + b"bird nan 1\n", "'bird'.*NaN"),
        (b"3 2\n" + ROWS, "announces 3 words but has 2"),
        (b"2 2\ncat \x00\x00\x80", "not a whole word2vec file"),
        (b"", "no vectors"),
        (pickle.dumps([]), "pickle"),
    ],
)
def test_bad_files_are_named(tmp_path, content, message):
    if "word2vec" in message:
        pytest.importorskip("gensim")
    with pytest.raises(te.InputError, match=message):
        load(tmp_path, content)


def test_fasttext_models_know_words_they_never_saw(tmp_path, sample):
    fasttext = pytest.importorskip("gensim.models.fasttext")
    model = fasttext.FastText([text.split() for text in sample[0]], vector_size=8, min_count=1, bucket=500)
    fasttext.save_facebook_model(model, str(tmp_path / "model.bin"))
    expected = model.wv.wmdistance(["parcel"], ["order"])
    for vectors in map(te.WordVectors.load, (model, tmp_path / "model.bin")):
        np.testing.assert_allclose(
            sources.restore(vectors.state())["parcelled"], model.wv["parcelled"], atol=1e-7
        )
        assert te.wmd(["parcel"], ["order"], vectors) == pytest.approx(expected, abs=1e-6)


def test_training_is_repeatable(sample):
    pytest.importorskip("gensim")
    first, second = (te.WordVectors.train(sample[0], dimensions=12) for _ in range(2))
    assert first["parcel"].shape == (12,)
    np.testing.assert_array_equal(first["parcel"], second["parcel"])


def test_a_model2vec_folder(tmp_path):
    (tmp_path / "tokenizer.json").write_bytes(pieces.ENGLISH.download("tokenizer.json").read_bytes())
    random = np.random.default_rng(0)
    table, mapping, weights = (
        random.random((50, 4), np.float32),
        random.integers(50, size=30522),
        random.random(30522),
    )
    save_file({"embeddings": table, "mapping": mapping, "weights": weights}, tmp_path / "model.safetensors")
    vectors = pickle.loads(pickle.dumps(te.WordVectors.load(tmp_path)))
    cat, plural = 4937, 2015  # the pieces "cat" and "##s"
    parts = vectors._tokenizer.encode("parcelss", add_special_tokens=False).ids
    assert parts[-1] == plural
    np.testing.assert_allclose(vectors["cat"], table[mapping[cat]] * weights[cat], rtol=1e-6)
    np.testing.assert_allclose(vectors["parcelss"], weights[parts] @ table[mapping[parts]], rtol=1e-6)


def test_a_hub_model_is_pinned_when_stored():
    assert te.WordVectors.load("english").state() == {"kind": "hub", "model": str(pieces.ENGLISH)}
    assert len(te.WordVectors.load(f"hf:{pieces.ENGLISH.repository}").model.revision) == 40


def test_a_mistyped_path_is_not_downloaded():
    with pytest.raises(te.InputError, match="no such file"):
        te.WordVectors.load("owner/name")


@pytest.mark.parametrize("cached", [True, False])
def test_without_a_network(tmp_path, cached):
    te.WordVectors.load("english")
    offline = os.environ | {"HF_HUB_OFFLINE": "1"} | ({} if cached else {"HF_HUB_CACHE": str(tmp_path)})
    run = subprocess.run(
        [sys.executable, "-m", "textemd", "compare", "cat", "dog"],
        env=offline,
        capture_output=True,
        text=True,
    )
    assert run.returncode == (0 if cached else 1)
    assert ("pass your own vectors" in run.stderr) != cached


def test_raw_text_finds_capitalised_words_but_token_lists_are_as_given():
    vectors = te.WordVectors(["Paris", "iPhone"], [[1, 0], [1, 1]])
    assert te.wmd("PARIS", "iphone", vectors) == pytest.approx(0.765367)
    assert te.wmd(["paris"], ["iPhone"], vectors) == pytest.approx(2**0.5)


def test_cooccurrence_vectors_come_from_the_training_documents():
    X = ["tea milk", "tea milk sugar", "oil gas", "gas oil sugar"]
    model = te.EMDDistances("cooccurrence").fit(X)
    assert te.wmd("tea", "milk", model.vectors_) == pytest.approx(0, abs=1e-6)
    assert te.wmd("tea", "oil", model.vectors_) == pytest.approx(2**0.5)
    assert 0.5 < te.wmd("tea", "sugar", model.vectors_) < 1.3
