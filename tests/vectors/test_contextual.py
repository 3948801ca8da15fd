import pickle
import shutil

import numpy as np
import ot
import pytest
from scipy.spatial.distance import cdist

import textemd as te
from textemd.distance.encoder import Encoder
from textemd.threads import NEVER
from textemd.vectors import contextual

pytest.importorskip("onnxruntime")


def test_the_distance_is_emd_between_token_vectors():
    a, b = "She sat on the river bank.", "The bank raised its rates"
    encoder = contextual.from_hub(contextual.ENCODER)
    x, y = (
        v / np.linalg.norm(v, axis=1, keepdims=True) for v in encoder.embed(encoder.pieces([a, b]), NEVER)
    )
    expected = ot.emd2([], [], cdist(x, y))
    assert te.wmd(a, b, "contextual") == pytest.approx(expected, abs=1e-6)
    explanation = te.explain(a, b, "contextual")
    assert explanation.distance == pytest.approx(expected, abs=1e-6)
    assert all(flow.distance > 0.3 for flow in explanation.flows if flow[:2] == ("bank", "bank"))


def test_word_order_counts():
    assert te.wmd("dog bites man", "man bites dog", "contextual") > 0.1
    assert te.wmd("dog bites man", "dog bites man", "contextual") == pytest.approx(0, abs=1e-6)


def test_emoji_differ():
    assert te.wmd("great film 😀", "great film 😡", "contextual") > 0.1


def test_text_past_the_window_is_covered(sample):
    long = ". ".join(sample[0])
    flows = te.explain(long + ". A tiger", "zoo", "contextual").flows
    assert len(flows) > 512
    assert "tiger" in {flow.source for flow in flows}


def test_pooling_keeps_the_mass_and_the_centroid(sample):
    whole, pooled = (
        Encoder.choose([], "contextual", "tf", None, True, size).encode([". ".join(sample[0])])
        for size in (None, 32)
    )
    assert pooled.sizes.tolist() == [32]
    assert pooled.bags.weights.sum() == pytest.approx(1)
    np.testing.assert_allclose(
        *(each.bags.weights @ each.points.vectors for each in (whole, pooled)), atol=1e-6
    )


@pytest.mark.parametrize("kind", [te.EMDKernelClassifier, te.EMDNeighborsClassifier])
def test_both_classifiers(kind, sample, tmp_path):
    X, y, test, truth = sample
    model = kind(vectors="contextual").fit(X, y)
    assert model.score(test, truth) >= 0.9
    te.save(model, tmp_path / "model")
    for copy in (te.load(tmp_path / "model"), pickle.loads(pickle.dumps(model))):
        np.testing.assert_array_equal(copy.predict_proba(test), model.predict_proba(test))
    assert model.explain(test[0]).neighbors[0].flows
    with pytest.warns(te.TextEMDWarning, match="row 0: no words"):
        assert model.predict_proba(["?!"]).tolist() == [[0.25] * 4]


def test_an_encoder_from_a_folder_is_saved_whole(tmp_path):
    (tmp_path / "mine").mkdir()
    for name in ("tokenizer.json", "onnx/model.onnx"):
        shutil.copy(contextual.ENCODER.download(name), tmp_path / "mine")
    te.save(te.EMDDistances(f"contextual:{tmp_path / 'mine'}").fit(["a cat"]), tmp_path / "model")
    shutil.rmtree(tmp_path / "mine")
    assert te.load(tmp_path / "model").transform(["a dog"])[0, 0] == pytest.approx(
        te.wmd("a cat", "a dog", "contextual"), abs=1e-6
    )
