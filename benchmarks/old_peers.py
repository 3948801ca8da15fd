"""Peers that need NumPy 1, run in an environment of their own. Arrays arrive as lists."""

import json
import logging
import pickle
import sys
from pathlib import Path

import numpy as np
from clock import timed


def wasserstein(problems):
    from wasserstein import EMD

    solver = EMD(norm=False, external_dists=True, n_iter_max=10**8)
    problems = [[np.array(part) for part in problem] for problem in problems]
    return timed(lambda: [solver(*problem) for problem in problems], 3)


def wmd_relax(vectors, shape, documents, queries):
    from wmd import WMD

    def bag(words):
        distinct, counts = np.unique(words, return_counts=True)
        return distinct.tolist(), (counts / counts.sum()).astype(np.float32)

    bags = {row: (row, *bag(words)) for row, words in enumerate(documents)}
    search = WMD(np.frombuffer(vectors, np.float32).reshape(shape), bags, 1, verbosity=logging.ERROR)
    search.cache_centroids()
    return timed(lambda: [[float(d) for _, d in search.nearest_neighbors(bag(q), 10)] for q in queries])


if __name__ == "__main__":
    job = {"wasserstein": wasserstein, "wmd-relax": wmd_relax}[sys.argv[1]]
    Path(sys.argv[2]).write_text(json.dumps(job(*pickle.load(sys.stdin.buffer))))
