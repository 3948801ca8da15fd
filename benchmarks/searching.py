"""Exact nearest neighbours. Our time covers fitting and every test document; gensim's is scaled up."""

import random
import time
from collections.abc import Iterator

import numpy as np
from clock import timed
from harness import Row, ask_old_peer, check, in_new_process, texts, token_lists

import textemd as te

K = 10


def _gensim(corpus: str, distances: np.ndarray, rows: np.ndarray) -> tuple[float, float]:
    """gensim's time for one query, from 200 queries against 20 random documents each."""
    from gensim.similarities import WmdSimilarity

    train, test, keyed = token_lists(corpus)
    seconds, differences = 0.0, []
    for query in range(200):
        sample = random.Random(query).sample(range(len(train)), 20)
        index = WmdSimilarity([train[row] for row in sample], keyed)
        took, similarities = timed(lambda: index[test[query]])  # noqa: B023
        seconds += took
        for row, distance in zip(sample, 1 / similarities - 1, strict=True):
            if distance < distances[query, -1] - 1e-6 and row not in rows[query]:
                raise SystemExit(f"{corpus}: the search missed document {row} for query {query}")
        if query < 20:
            exact = [keyed.wmdistance(test[query], train[row]) for row in rows[query]]
            differences.append(check(distances[query], exact, 1e-6))
    return seconds / (200 * 20) * len(train), max(differences)


def _search(corpus: str) -> Iterator[Row]:
    train, test, keyed = token_lists(corpus)

    def fit(n_jobs: int) -> te.EMDNeighborsClassifier:
        classifier = te.EMDNeighborsClassifier(K, vectors=keyed, weighting="tf", n_jobs=n_jobs)
        return classifier.fit(train, np.zeros(len(train)))

    one, (distances, rows) = timed(lambda: fit(1).kneighbors(test))
    theirs, difference = _gensim(corpus, distances, rows)
    work = f"10 nearest for all test documents, {corpus}, a query"
    yield Row(work, "gensim", theirs, one / len(test), difference)
    if corpus not in ("r8", "ohsumed"):
        return
    two, (again, _) = timed(lambda: fit(2).kneighbors(test))
    yield Row(
        f"10 nearest on two cores, {corpus}, a query",
        "one core",
        one / len(test),
        two / len(test),
        check(distances.flat, again.flat, 0),
    )
    fitted = fit(1)
    alone, single = timed(lambda: [fitted.kneighbors([query])[0][0] for query in test[:200]])
    check(np.ravel(single), distances[:200].flat, 0)
    yield Row(f"one query at a time, {corpus}", "gensim", theirs, alone / 200, difference)

    numbered = [[[keyed.key_to_index[word] for word in text] for text in part] for part in (train, test[:8])]
    unit = keyed.get_normed_vectors()
    if answer := ask_old_peer("wmd-relax", unit.tobytes(), unit.shape, *numbered):
        # With its default settings it stops early, so it may miss neighbours, but cannot beat them.
        excess = np.array(answer[1]) - distances[:8]
        check(excess.clip(max=0).flat, np.zeros(excess.size), 1e-3)
        note = f"its distances match in {np.mean(excess < 1e-3):.0%} of places"
        yield Row(work, "wmd-relax", answer[0] / 8, one / len(test), note=note)


def neighbours() -> Iterator[Row]:
    for corpus in ("banking77", "r8", "ohsumed", "trec", "classic", "amazon"):
        yield from _search(corpus)


def _search_text(train: list[str], test: list[str]) -> tuple[float, tuple[np.ndarray, np.ndarray]]:
    classifier = te.EMDNeighborsClassifier(K, weighting="tf")
    start = time.process_time()
    found = classifier.fit(train, np.zeros(len(train))).kneighbors(test)
    return time.process_time() - start, found


def newsgroups() -> Iterator[Row]:
    """From text, in a process of its own to show the memory. Our time is that of all cores, added up."""
    train, test, _ = token_lists("20news")
    (ours, found), megabytes = in_new_process(
        _search_text, *([*map(" ".join, part)] for part in (train, test))
    )
    theirs, difference = _gensim("20news", *found)
    work = "10 nearest for all test documents, 20news, a query"
    yield Row(work, "gensim", theirs, ours / len(test), difference, f"peak memory {megabytes:,.0f} MB")


def classifying() -> Iterator[Row]:
    """r8 from raw text with every default, tuning included, against gensim's search alone."""
    (X, y), (test, truth) = (zip(*texts("r8", part), strict=True) for part in ("train", "test"))
    ours, accuracy = timed(lambda: te.EMDNeighborsClassifier(n_jobs=1).fit(X, y).score(test, truth))
    train, queries, keyed = token_lists("r8")
    plain = te.EMDNeighborsClassifier(K, vectors=keyed, weighting="tf").fit(train, np.zeros(len(train)))
    theirs, difference = _gensim("r8", *plain.kneighbors(queries[:200]))
    note = f"error {1 - accuracy:.2%}; Kusner et al. 2015 report 3.5%"
    yield Row("fit, tune and classify r8's test set", "gensim", theirs * len(test), ours, difference, note)
