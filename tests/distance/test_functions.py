import unicodedata

import numpy as np
import pandas as pd
import pytest
from sklearn.feature_extraction.text import TfidfVectorizer

import textemd as te
from textemd.vectors import pieces


@pytest.mark.parametrize(
    ("a", "b", "norm", "expected"),
    [
        ("a", "b", True, 1.414214),
        ("a", "c", True, 0.894427),
        ("a", "c", False, 4.472136),
        ("aab", "bc", True, 0.682916),
        ("a", "a", True, 0),
        ("abc", "cba", True, 0),
    ],
)
def test_known_values(abc, a, b, norm, expected):
    a, b = list(a), list(b)
    assert te.wmd(a, b, abc, norm=norm) == pytest.approx(expected, abs=1e-6)
    assert te.explain(a, b, abc, norm=norm).distance == pytest.approx(expected, abs=1e-6)
    assert te.pairwise_wmd([a], [b], abc, norm=norm)[0, 0] == pytest.approx(expected, abs=1e-6)


@pytest.mark.parametrize("norm", [True, False])
def test_agrees_with_gensim(keyed_vectors, random_documents, norm):
    X, Y = random_documents(0, 8, longest=200), random_documents(1, 9)
    expected = [[keyed_vectors.wmdistance(x, y, norm=norm) for y in Y] for x in X]
    matrix = te.pairwise_wmd(X, Y, keyed_vectors, norm=norm)
    np.testing.assert_allclose(matrix, expected, rtol=0, atol=1e-6)
    assert matrix.tolist() == [[te.wmd(x, y, keyed_vectors, norm=norm) for y in Y] for x in X]


def test_agrees_with_gensim_on_real_vectors(sample):
    models = pytest.importorskip("gensim.models")
    documents = [[token.word for token in te.tokenize(text)] for text in sample[0]]
    vocabulary = sorted({word for document in documents for word in document})
    keyed = models.KeyedVectors(384)
    keyed.add_vectors(vocabulary, te.WordVectors.load("english").lookup(vocabulary))
    for a, b in zip(documents[::2], documents[1::2], strict=True):
        assert te.wmd(a, b) == pytest.approx(keyed.wmdistance(a, b), abs=1e-6)


def test_an_explanation_is_a_plan_with_that_distance(keyed_vectors, random_documents):
    a, b = random_documents(2, 2, longest=100, words=400)
    explanation = te.explain(a, b, keyed_vectors)
    assert explanation.distance == pytest.approx(te.wmd(a, b, keyed_vectors), abs=1e-9)
    flows = pd.DataFrame(explanation.flows)
    for side, document in (("source", a), ("target", b)):
        moved = flows.groupby(side)["mass"].sum().to_dict()
        assert moved == pytest.approx(pd.Series(document).value_counts(normalize=True).to_dict())


def test_tfidf_is_fitted_on_the_reference_documents_only():
    vectors = te.WordVectors(["unused"], [[1.0]])  # so distance is L1 distance over √2
    X, Y = [["p", "p", "q", "r"]], [["p", "q"], ["p", "r", "r", "r"], ["p"]]
    tfidf = TfidfVectorizer(analyzer=list, norm="l1", sublinear_tf=True).fit(Y)
    expected = abs(tfidf.transform(X).toarray() - tfidf.transform(Y).toarray()).sum(axis=1) / 2**0.5
    np.testing.assert_allclose(te.pairwise_wmd(X, Y, vectors, weighting="tfidf")[0], expected, rtol=1e-6)


def test_equal_vectors_are_at_zero_and_unusable_ones_are_not():
    vectors = te.WordVectors(
        ["x", "twin", "zero", "nil", "nan"], [[1, 2], [1, 2], [0, 0], [0, 0], [np.nan, 1]]
    )
    assert te.wmd(["x"], ["twin"], vectors) == 0
    words = [["x"], ["zero"], ["nil"], ["nan"], ["unknown"]]
    np.testing.assert_allclose(te.pairwise_wmd(words, vectors=vectors), 2**0.5 * (1 - np.eye(5)), rtol=1e-6)
    assert te.wmd(["zero"], ["nil"], vectors, norm=False) == pytest.approx(10**0.5)
    assert te.wmd(["unknown"], ["unknown"], vectors) == 0


@pytest.mark.parametrize(
    ("a", "b"), [("great film 😀", "great film 😡"), ("año", "ano"), ("not good", "good")]
)
def test_small_differences_count(a, b):
    assert te.wmd(a, b) > 0.2


def test_stop_words_leave_strings_only():
    assert te.wmd("the cat", "a cat") == 0
    assert te.wmd("the cat", "a cat", stop_words=None) == te.wmd(["the", "cat"], ["a", "cat"]) > 0
    assert te.wmd("big cat", "cat", stop_words=["Big"]) == 0
    assert te.wmd("to be", "it is") > 0


@pytest.mark.parametrize(
    ("text", "close", "far"),
    [
        ("猫が好きです", "犬が好きです", "明日は雨が降る"),
        ("我喜欢小猫", "我喜欢小狗", "股票市场下跌"),
        ("मुझे बिल्ली पसंद है", "मुझे कुत्ता पसंद है", "कल बारिश होगी"),
        ("Der Hund schläft im Garten", "Die Katze schläft im Hof", "Die Aktien fallen heute stark"),
    ],
)
def test_other_languages_get_the_multilingual_table(text, close, far):
    assert te.explain(text, close).vectors == f"hf:{pieces.MULTILINGUAL.repository}"
    assert 0 < te.wmd(text, close) < te.wmd(text, far)
    assert te.wmd(text, unicodedata.normalize("NFD", text)) == 0


def test_english_vectors_never_score_another_language_silently(sample):
    with pytest.warns(te.TextEMDWarning, match="row 60: not English"):
        te.pairwise_wmd([*sample[0], "Где моя посылка?"])
    with pytest.warns(te.TextEMDWarning, match="not English"):
        te.wmd("Le chat est sur la table", "cat", "english")


@pytest.mark.parametrize("empty", ["", "?!", []])
def test_an_empty_side_is_named(abc, empty):
    with pytest.raises(te.InputError, match="first document"):
        te.wmd(empty, ["a"], abc)
    with pytest.raises(te.InputError, match="second document"):
        te.explain(["a"], empty, abc)


def test_empty_documents_in_a_batch_are_far_from_everything(abc):
    with pytest.warns(te.TextEMDWarning, match="rows 1, 3: no words") as caught:
        matrix = te.pairwise_wmd([["a"], [], ["b"], "..."], vectors=abc)
    assert len(caught) == 1
    assert matrix[1].tolist() == matrix[:, 1].tolist() == [2, 0, 2, 2]


@pytest.mark.parametrize("wrap", [tuple, iter, pd.Series, np.array, pd.DataFrame, lambda x: np.c_[x]])
def test_any_sequence_of_documents(abc, wrap):
    texts = ["b c", "c", "b b c"]
    np.testing.assert_array_equal(
        te.pairwise_wmd(wrap(texts), vectors=abc), te.pairwise_wmd(texts, vectors=abc)
    )


@pytest.mark.parametrize(
    ("documents", "message"),
    [
        ("one string", "not one string"),
        (["b", None], "row 1 of X.*None"),
        (pd.Series(["b", np.nan]), "row 1 of X.*nan"),
        ([["b", 7]], "document 0 holds 7"),
        (pd.DataFrame({"text": ["b"], "label": ["c"]}), "one column"),
    ],
)
def test_bad_documents_are_named(abc, documents, message):
    with pytest.raises(te.InputError, match=message):
        te.pairwise_wmd(documents, vectors=abc)


def test_long_documents_are_whole_and_too_long_ones_refused(abc):
    a, b = ([f"{side}{k}" for k in range(700)] for side in "xy")
    assert te.wmd([*a, "a"], [*b, "c"], abc) == pytest.approx((700 * 2**0.5 + 0.8**0.5) / 701)
    huge = [f"w{k}" for k in range(30_000)]
    assert te.wmd([*huge, "a"], [*huge, "c"], abc) == pytest.approx(0.8**0.5 / 30_001)
    with pytest.raises(te.LimitError, match="distinct words"):
        te.wmd(huge, [word.upper() for word in huge], abc)
