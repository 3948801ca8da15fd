from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import textemd as te
from textemd.distance import proximity, sweep, table
from textemd.distance.encoder import Encoder
from textemd.distance.matrix import distance_matrix
from textemd.distance.search import nearest

seeds = st.integers(0, 2**32)


def corpora(vectors, queries, documents, weighting="tf", norm=True):
    encoder = Encoder.choose([], vectors, weighting, None, norm)
    corpus = encoder.encode(documents, fit=True)
    return encoder.encode(queries), corpus


@given(seeds, st.integers(1, 12), st.sampled_from(["tf", "tfidf"]), st.booleans(), st.sampled_from([3, 60]))
def test_pruned_search_equals_brute_force(keyed_vectors, random_documents, seed, k, weighting, norm, longest):
    documents = random_documents(seed, 60, longest, words=400)
    pair = corpora(keyed_vectors, documents[:8], documents[5:] + documents[5:15], weighting, norm)
    matrix = distance_matrix(*pair, 1)
    distances, rows = nearest(*pair, k, 1)
    np.testing.assert_array_equal(rows, np.argsort(matrix, kind="stable")[:, :k])
    np.testing.assert_array_equal(distances, np.sort(matrix)[:, :k])


@settings(max_examples=25)
@given(seeds, st.integers(1, 40), st.booleans())
def test_no_bound_is_above_the_distance(random_documents, seed, dimensions, norm):
    """With the cutoff at a document's own distance, any bound above it would lose the document."""
    matrix = np.random.default_rng(seed).normal(3 * (seed % 2), size=(40, dimensions))
    vectors = te.WordVectors([f"w{k}" for k in range(40)], matrix)
    documents = random_documents(seed, 21, 2 + seed % 30, words=45)
    query, corpus = corpora(vectors, documents[:1], documents[1:], norm=norm)
    (exact,) = distance_matrix(query, corpus, 1)
    found = []
    for cutoff in exact:
        sweep.sweep(
            query, corpus, sweep.Wanted(cutoff=cutoff), lambda _, rows, __: found.append(sorted(rows)), 1, ""
        )
    assert found == [np.flatnonzero(exact <= cutoff).tolist() for cutoff in exact]


@pytest.mark.parametrize(
    ("n_jobs", "block", "common", "cells"), [(2, 1, 0, 0), (3, 7, 3000, 10**6), (-1, 64, 10**9, 0)]
)
def test_threads_and_budgets_change_nothing(
    keyed_vectors, random_documents, monkeypatch, n_jobs, block, common, cells
):
    pair = corpora(keyed_vectors, random_documents(0, 200), random_documents(1, 50))
    matrix, neighbours = distance_matrix(*pair, 1), nearest(*pair, 5, 1)
    monkeypatch.setattr(sweep, "BLOCK_QUERIES", block)
    monkeypatch.setattr(proximity, "BATCH_BYTES", common)
    monkeypatch.setattr(table, "TABLE_CELLS", cells)
    np.testing.assert_array_equal(distance_matrix(*pair, n_jobs), matrix)
    np.testing.assert_array_equal(nearest(*pair, 5, n_jobs), neighbours)


def test_solving_each_pair_once_gives_the_same_matrix(keyed_vectors, random_documents):
    X = random_documents(3, 40)
    np.testing.assert_array_equal(
        te.pairwise_wmd(X, vectors=keyed_vectors), te.pairwise_wmd(X, X, keyed_vectors)
    )


def test_twins_can_be_skipped(abc):
    distances, rows = nearest(
        *corpora(abc, [["a"]], [["a"], ["b"], ["a", "a"], [], ["c"]]), 3, 1, skip_twins=True
    )
    assert rows.tolist() == [[4, 1, -1]]
    assert distances[0, 2] == np.inf


def test_concurrent_callers(keyed_vectors, random_documents):
    X = random_documents(4, 30)
    with ThreadPoolExecutor(4) as pool:
        first, *others = pool.map(lambda _: te.pairwise_wmd(X, vectors=keyed_vectors), range(8))
    np.testing.assert_array_equal(others, [first] * 7)
