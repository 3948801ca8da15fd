"""Run textemd beside its peers, check that the answers agree, and print the ratios.

    TEXTEMD_CORPORA=folder python benchmarks/run.py [SECTION ...]

docs/performance.md has the method.
"""

import argparse
import os
from pkgutil import resolve_name

# One core on both sides. These are read when the libraries load.
os.environ |= dict.fromkeys(["OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"], "1")

import tokenizers

import textemd as te

# Modules are imported when their turn comes, so that child processes do not carry the peers.
SECTIONS = {
    "solve": "solving:documents",
    "points": "solving:points",
    "pairs": "comparing:pairs",
    "signatures": "comparing:signatures",
    "start": "comparing:start_up",
    "classify": "searching:classifying",
    "search": "searching:neighbours",
    "20news": "searching:newsgroups",
}
# These have no peer, and print tables of their own.
REPORTS = {
    "scale": "scaling:report",
    "index": "indexing:report",
    "dask": "indexing:cluster",
    "drift": "drifting:report",
}


def duration(seconds: float) -> str:
    unit, size = next((unit, size) for unit, size in (("s", 1), ("ms", 1e-3), ("µs", 0)) if seconds >= size)
    return f"{float(f'{seconds / (size or 1e-6):.3g}'):,g} {unit}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("sections", nargs="*", help=f"any of {', '.join(SECTIONS | REPORTS)}; by default all")
    chosen = parser.parse_args().sections or [*SECTIONS, *REPORTS]
    if unknown := {*chosen} - {*SECTIONS, *REPORTS}:
        parser.error(f"no section called {unknown.pop()}")
    if "TEXTEMD_CORPORA" not in os.environ:
        parser.error("set TEXTEMD_CORPORA to the folder of corpora")
    tokenizers.set_max_threads(1)
    te.EMDNeighborsClassifier(1).fit(["compile", "first"], [0, 1]).explain("first compile now")

    print("| Work | Peer | Peer's time | Ours | Ratio | Largest difference |\n|---|---|--:|--:|--:|---|")
    for section in filter(SECTIONS.__contains__, chosen):
        for row in resolve_name(SECTIONS[section])():
            ratio = row.theirs / row.ours
            agreement = [
                "" if row.difference is None else f"{row.difference:.0e}".replace("0e+00", "0"),
                row.note,
            ]
            cells = [row.work, row.peer, duration(row.theirs), duration(row.ours)]
            cells += [
                f"{ratio:,.0f}x" if ratio >= 100 else f"{ratio:.1f}x",
                "; ".join(filter(None, agreement)),
            ]
            print(f"| {' | '.join(cells)} |", flush=True)
    for section in filter(REPORTS.__contains__, chosen):
        resolve_name(REPORTS[section])()


if __name__ == "__main__":
    main()
