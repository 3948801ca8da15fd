"""`solve` on ready cost matrices."""

from collections import Counter
from collections.abc import Iterator

import numpy as np
import ot
from clock import timed
from harness import Row, ask_old_peer, check, token_lists
from scipy.spatial.distance import cdist

import textemd as te


def _beside_pot(work: str, problems: list, repeats: int) -> Row:
    theirs, expected = timed(lambda: [ot.emd2(*problem, numItermax=10**9) for problem in problems], repeats)
    ours, found = timed(lambda: [te.solve(*problem).distance for problem in problems], repeats)
    return Row(work, "ot.emd2", theirs / len(problems), ours / len(problems), check(found, expected, 1e-9))


def documents() -> Iterator[Row]:
    random = np.random.default_rng(1)
    for size, corpus in ((8, "mr"), (20, "r8"), (45, "classic"), (75, "r8"), (150, "20news")):
        train, _, keyed = token_lists(corpus)
        bags = [bag for bag in map(Counter, train) if 0.8 * size <= len(bag) <= 1.2 * size][:400]
        sides = [
            (
                np.array([*bag.values()]) / bag.total(),
                keyed[bag] / keyed.norms[[*map(keyed.get_index, bag)], None],
            )
            for bag in bags
        ]
        pairs = [random.choice(len(sides), 2, replace=False) for _ in range(30_000 // size)]
        problems = [(sides[a][0], sides[b][0], cdist(sides[a][1], sides[b][1])) for a, b in pairs]
        work = f"solve, about {size} words ({corpus})"
        yield (row := _beside_pot(work, problems, 3))
        if size >= 45 and (
            answer := ask_old_peer("wasserstein", [[x.tolist() for x in p] for p in problems])
        ):
            difference = check([te.solve(*problem).distance for problem in problems], answer[1], 1e-9)
            yield Row(work, "wasserstein", answer[0] / len(problems), row.ours, difference)


def points() -> Iterator[Row]:
    random = np.random.default_rng(1)
    squares = [(n, n, dimensions) for n in (500, 1000, 3000) for dimensions in (1, 2, 100)]
    lopsided = [(5, 960, 3), (5000, 5, 3), (20_000, 20, 3), (40, 4000, 3), (3000, 200, 2), (2000, 10, 1)]
    for n, m, dimensions in squares + lopsided:
        cost = cdist(random.random((n, dimensions)), random.random((m, dimensions)))
        problem = (random.dirichlet(np.ones(n)), random.dirichlet(np.ones(m)), cost)
        yield _beside_pot(f"solve, {n:,} by {m:,} points in {dimensions}-D", [problem], 2)
