import math

import numpy as np
import pytest

gensim = pytest.importorskip("gensim")

from textemd.gensim import WmdSimilarity, wmdistance  # noqa: E402


@pytest.fixture(scope="module")
def corpus(random_documents):
    """gensim gives infinity for one word against itself, so each has two."""
    return [[*words, f"w{k}", "w299"] for k, words in enumerate(random_documents(0, 21, 15, 330))] + [
        [],
        ["?"],
    ]


def both(corpus, vectors, **options):
    return WmdSimilarity(corpus, vectors, **options), gensim.similarities.WmdSimilarity(
        corpus, vectors, **options
    )


@pytest.mark.parametrize("norm", [True, False])
def test_wmdistance(keyed_vectors, corpus, norm):
    for other in corpus:
        expected = keyed_vectors.wmdistance(corpus[0], other, norm=norm)
        assert wmdistance(keyed_vectors, corpus[0], other, norm=norm) == pytest.approx(expected, abs=1e-6)


@pytest.mark.parametrize("num_best", [None, 3, 100])
def test_queries_batches_and_iteration(keyed_vectors, corpus, num_best):
    ours, theirs = both(corpus, keyed_vectors, num_best=num_best, chunksize=5)
    assert (len(ours), str(ours)) == (len(theirs), str(theirs))
    for query in (corpus[3], corpus[3:6], corpus[3:4], np.array([1, 4]), [], ["?"]):
        found, expected = ours[query], theirs[query]
        assert (type(found), np.shape(found)) == (type(expected), np.shape(expected))
        np.testing.assert_allclose(found, expected, atol=1e-6)
        np.testing.assert_allclose(ours.get_similarities(query), theirs.get_similarities(query), atol=1e-6)
    for found, expected in zip(ours, theirs, strict=True):
        np.testing.assert_allclose(found, expected, atol=1e-6)


def test_fasttext_knows_every_word(corpus, tmp_path):
    vectors = gensim.models.FastText(corpus, vector_size=8, min_count=1, bucket=500, workers=1, epochs=1).wv
    ours, theirs = both(corpus, vectors)
    ours.save(str(tmp_path / "index"))
    query = ["unseen", "w1x"]
    np.testing.assert_allclose(WmdSimilarity.load(str(tmp_path / "index"))[query], theirs[query], atol=1e-6)


def test_its_wrong_answers_are_not_copied():
    vectors = gensim.models.KeyedVectors(2)
    vectors.add_vectors(["cat", "puss", "dog", "void"], [[1, 0], [1, 0], [0, 1], [0, 0]])
    assert wmdistance(vectors, ["cat"], ["puss"]) == 0
    assert wmdistance(vectors, ["cat"], ["void"]) == pytest.approx(math.sqrt(2))
    assert wmdistance(vectors, "The cat", "A dog") == pytest.approx(math.sqrt(2))


def test_an_index_that_gensim_saved_is_taken_over(keyed_vectors, corpus, tmp_path):
    ours, theirs = both(corpus, keyed_vectors, num_best=3)
    theirs.save(str(tmp_path / "index"))
    loaded = WmdSimilarity.load(str(tmp_path / "index"))
    assert (type(loaded), loaded[corpus[3]]) == (WmdSimilarity, ours[corpus[3]])
