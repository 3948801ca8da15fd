"""A made-up class of any size, for timing: essays and sources, with some passages planted."""

from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np

_PLANTED_WORDS = 150
_CHAINS = 500


def real_texts(documents: Sequence[str], words: int) -> Iterator[list[str]]:
    """Distinct documents joined into texts of `words` words, until they run out."""
    running = [word for document in dict.fromkeys(documents) for word in document.split()]
    return (running[at - words : at] for at in range(words, len(running), words))


def chained_texts(documents: Sequence[str], words: int, random: np.random.Generator) -> Iterator[list[str]]:
    """Endless texts in which each word follows the last as it does somewhere in the documents."""
    vocabulary, running = np.unique(np.array(" ".join(documents).split(), object), return_inverse=True)
    places, counts = np.argsort(running, kind="stable"), np.bincount(running)
    firsts = np.cumsum(counts) - counts
    while True:
        chains = [random.choice(running, _CHAINS)]
        for _ in range(words - 1):
            occurrences = places[firsts[chains[-1]] + random.integers(counts[chains[-1]])]
            chains.append(running[(occurrences + 1) % len(running)])
        yield from vocabulary[np.transpose(chains)].tolist()


def write_class(
    folder: Path, texts: list[list[str]], essays: int, random: np.random.Generator
) -> dict[str, str]:
    """Write `essays` and `sources` folders. Returns which file each fifth essay took a passage from.

    Half of those are word for word. In the rest, every fourth word is replaced by one of the essay's own.
    """
    names = [f"essays/{k}.txt" if k < essays else f"sources/{k}.txt" for k in range(len(texts))]
    planted = {}
    for essay in range(0, essays, 5):
        lender = int(random.choice([k for k in random.integers(len(texts), size=50) if k % 5 or k >= essays]))
        own, other = random.integers(len(texts[essay]) - _PLANTED_WORDS, size=2)
        for k in range(_PLANTED_WORDS):
            if k % 4 or essay % 2:
                texts[essay][own + k] = texts[lender][other + k]
        planted[Path(names[essay]).name] = Path(names[lender]).name
    for name, words in zip(names, texts, strict=True):
        (folder / name).parent.mkdir(exist_ok=True)
        (folder / name).write_text(" ".join(words), "utf-8")
    return planted
