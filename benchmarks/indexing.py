"""The stored index as it grows, and the throughput of Dask workers."""

import random
import re
import statistics
import tempfile
import warnings
from itertools import chain, islice
from pathlib import Path

from clock import timed
from harness import check, in_new_process, raw, spliced

import textemd as te
from textemd.vectors.language import in_another_script, mostly_english

CORPORA = ("20news", "amazon", "ohsumed", "ohsumed10", "classic", "bbcsport", "mr", "banking77", "trec")
QUERIES = 100


def _texts(unit: str) -> list[str]:
    """Distinct sentences of 5 to 40 words, or runs of four of them, shuffled."""
    documents = (text for corpus in CORPORA for part in ("train", "test") for text in raw(corpus, part))
    sentences = (" ".join(part.split()) for text in documents for part in re.split(r"(?<=[.?!])\s", text))
    kept = [*dict.fromkeys(s for s in sentences if 5 <= s.count(" ") + 1 <= 40 and not in_another_script(s))]
    if unit == "paragraphs":
        kept = [" ".join(kept[at : at + 4]) for at in range(0, len(kept), 4)]
    random.Random(0).shuffle(kept)
    return kept


def _build(folder: str, texts: list[str], count: int) -> float:
    """Past the real texts, documents are spliced from halves of them."""
    warnings.simplefilter("ignore", te.TextEMDWarning)
    documents = islice(chain(texts, spliced(texts, count)), count)
    return timed(lambda: te.Index.create(folder, "english").add(documents))[0]


def _use(folder: str, queries: list[str], small: bool) -> list[str]:
    warnings.simplefilter("ignore", te.TextEMDWarning)
    opening, index = timed(lambda open=te.Index.open: open(folder))
    first, _ = timed(lambda: index.search(queries[:1]))
    times, found = zip(
        *(timed(lambda query=query: index.search([query])[0]) for query in queries), strict=True
    )
    batch, _ = timed(lambda: index.search(queries))
    if len(index) <= 10_000:
        everything = te.pairwise_wmd(queries[:10], [index[id] for id in index], "english")
        check([hits[9].distance for hits in found[:10]], [sorted(row)[9] for row in everything], 0)
    duplicates = f"{timed(index.duplicates)[0]:.0f} s" if small else ""
    adding, _ = timed(lambda: index.add(queries[:1]))
    median, slow = statistics.median(times), statistics.quantiles(times, n=20)[-1]
    cells = [opening, first, median, slow, batch / len(queries), adding]
    return [*(f"{1000 * seconds:,.{seconds < 0.01:d}f} ms" for seconds in cells), duplicates]


def report() -> None:
    print("\n| Documents | Build | Its memory | Disk | Open | First query | Query | 95th percentile ", end="")
    print("| In a batch | Add one | Duplicates |\n|---" + "|--:" * 10 + "|")
    for unit in ("sentences", "paragraphs"):
        texts = _texts(unit)
        queries = [text for text in texts[:200] if mostly_english([text])][:QUERIES]
        for count in (10_000, 100_000, 1_000_000):
            with tempfile.TemporaryDirectory() as folder:
                seconds, megabytes = in_new_process(_build, folder, texts[200:], count)
                disk = sum(path.stat().st_size for path in Path(folder).iterdir()) / 1e6
                cells, _ = in_new_process(
                    _use, folder, queries, count <= (100_000 if unit == "sentences" else 10_000)
                )
            name = f"{count:,} {unit}" + f" ({len(texts) - 200:,} real)" * (count > len(texts))
            print(
                f"| {name} | {seconds:.1f} s | {megabytes:,.0f} MB | {disk:,.0f} MB | {' | '.join(cells)} |",
                flush=True,
            )


def cluster() -> None:
    from distributed import Client, LocalCluster

    print("\n| Work, on two worker processes | A core, on Dask | A core, on threads |\n|---|--:|--:|")
    sentences, r8 = _texts("sentences"), raw("r8", "train")
    queries = [text for text in sentences[:2000] if mostly_english([text])]
    addresses = {
        "host": "127.0.0.1",
        "dashboard_address": "127.0.0.1:0",
        "worker_dashboard_address": "127.0.0.1:0",
    }
    with (
        LocalCluster(n_workers=2, threads_per_worker=1, **addresses) as workers,
        Client(workers) as client,
        tempfile.TemporaryDirectory() as folder,
    ):
        _build(folder, sentences[2000:], 100_000)
        index = te.Index.open(folder, 2)
        jobs = {
            "Matrix, r8: pairs a second": (
                1000 * 1000,
                lambda c: te.pairwise_wmd(r8[:1000], r8[1000:2000], n_jobs=2, client=c).ravel(),
            ),
            "10 nearest of 100,000 sentences: queries a second": (
                len(queries),
                lambda c: [hits[9].distance for hits in index.search(queries, client=c)],
            ),
        }
        index.search(queries[:100], client=client)  # workers load the kernels
        for name, (units, work) in jobs.items():
            (there, found), (here, expected) = (
                timed(lambda work=work: work(client)),
                timed(lambda work=work: work(None)),
            )
            check(found, expected, 0)
            print(f"| {name} | {units / there / 2:,.0f} | {units / here / 2:,.0f} |", flush=True)
