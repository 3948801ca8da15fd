"""Which word moved where."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from textemd import threads
from textemd.distance.corpus import Corpus
from textemd.distance.ground import word_distances
from textemd.transport.limits import check_size
from textemd.transport.solving import solve


class WordFlow(NamedTuple):
    source: str
    target: str
    mass: float
    """The share of each document that moves this way."""
    distance: float
    """The ground distance between the two words."""

    @property
    def cost(self) -> float:
        return self.mass * self.distance


@dataclass(frozen=True)
class Explanation:
    """An optimal plan between two documents. Its flows' costs add up to its distance."""

    distance: float
    flows: list[WordFlow]
    """The costliest first. Shared words come last, flowing to themselves for nothing."""
    vectors: str
    """The name of the word vectors."""

    def __str__(self) -> str:
        width = max(len(word) for flow in self.flows for word in flow[:2])
        lines = [
            f"{flow.source:>{width}} -> {flow.target:<{width}}  {flow.mass:.3f} x {flow.distance:.3f}"
            for flow in self.flows
        ]
        return "\n".join([f"distance {self.distance:.4f} ({self.vectors})", *lines])


def explain_pair(a: Corpus, b: Corpus, vectors: str) -> Explanation:
    """The plan between two corpora of one document each, as `Corpus.take` gives them."""
    supply, demand = (np.bincount(side.bags.words, side.bags.weights) for side in (a, b))
    matches = b.find(a)
    shared = np.flatnonzero(matches >= 0)
    staying = np.minimum(supply[shared], demand[matches[shared]])
    flows = [
        WordFlow(a.vocabulary[word], a.vocabulary[word], mass, 0.0)
        for word, mass in zip(shared.tolist(), staying.tolist(), strict=True)
    ]
    supply[shared] -= staying
    demand[matches[shared]] -= staying
    senders, receivers = (np.flatnonzero(left > 1e-14).astype(np.int32) for left in (supply, demand))
    if len(senders) and len(receivers):
        check_size(len(senders), len(receivers), "distinct words left to move")
        costs = threads.interruptible(
            lambda stop: word_distances(a.points, senders, b.points, receivers, stop).astype(np.float64),
            len(senders) * len(receivers),
        )
        for row, column, mass in zip(*solve(supply[senders], demand[receivers], costs).arcs, strict=True):
            source, target = a.vocabulary[senders[row]], b.vocabulary[receivers[column]]
            flows.append(WordFlow(source, target, float(mass), float(costs[row, column])))
    flows.sort(key=lambda flow: (-flow.cost, -flow.mass))
    return Explanation(sum(flow.cost for flow in flows), flows, vectors)
