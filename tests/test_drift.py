import numpy as np
import pytest

import textemd as te
from textemd import drift


def test_the_distance_is_that_of_the_mean_documents(abc):
    found = te.measure_drift([["a"], ["a", "b"]], [["c"], ["b"]], abc, alpha=0.5, permutations=9)
    assert found.distance == pytest.approx(te.wmd(["a", "a", "a", "b"], ["b", "c"], abc))
    assert (found.falling, found.rising[0]) == ([("a", 1, 0)], ("c", 0, 0.5))


def test_one_source_alarms_at_the_stated_rate(keyed_vectors, random_documents, monkeypatch):
    monkeypatch.setattr(drift, "TESTED_WORDS", 20)
    found = [
        te.measure_drift(
            random_documents(seed, 30),
            random_documents(seed + 1000, 10),
            keyed_vectors,
            alpha=0.2,
            permutations=19,
        )
        for seed in range(200)
    ]
    assert 25 <= sum(each.drifted for each in found) <= 55
    assert np.mean([each.p_value for each in found]) == pytest.approx(0.525, abs=0.06)


def test_a_new_topic_is_caught_and_named(sample):
    texts, labels = sample[:2]
    billing = [text for text, label in zip(texts, labels, strict=True) if label == "billing"]
    others = [text for text in texts if text not in billing]
    billing += [f"Please refund invoice {number}" for number in range(8)]
    one, two = (te.measure_drift(others, billing, n_jobs=n_jobs) for n_jobs in (1, 2))
    assert one.drifted
    assert one.permuted.tolist() == two.permuted.tolist()
    assert {"refund", "invoice"} <= {shift.word for shift in one.rising[:3]}


def test_a_collection_has_not_drifted_from_itself(sample):
    found = te.measure_drift(sample[0], sample[0])
    assert (found.distance, found.p_value, found.rising, found.flows) == (0, 1, [], [])


def test_bad_input(abc):
    with pytest.raises(te.InputError, match="after has no documents"):
        te.measure_drift([["a"]], [], abc)
    with pytest.raises(te.InputError, match="at least 1/10"):
        te.measure_drift([["a"]], [["b"]], abc, permutations=9)


def test_a_feed_that_goes_blank(sample):
    drift = te.measure_drift(sample[0], sample[2] + [""] * 40, random_state=None)
    assert (drift.drifted, drift.rising[0].word) == (True, "(blank)")
