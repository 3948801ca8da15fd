"""What a plagiarism config can measure. Each runs the checker's defaults, and gives rows for a table."""

import csv
import json
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from itertools import islice
from pathlib import Path
from typing import Annotated, Any, Literal

import numpy as np
from pydantic import Field, PositiveInt
from threadpoolctl import threadpool_limits

from textemd import progress
from textemd.errors import InputError
from textemd.experiments.corpora import locate, read_corpus
from textemd.experiments.plagiarism import classroom, pan, plagdet
from textemd.experiments.settings import ExistingPath, Strict
from textemd.plagiarism import align, check
from textemd.plagiarism.lexicon import Lexicon
from textemd.plagiarism.passages import find_passages
from textemd.plagiarism.prose import Prose
from textemd.readers.datasets import Layout
from textemd.vectors.table import WordVectors

Rows = Iterator[dict[str, Any]]


class Alignment(Strict):
    """plagdet of `align`, called once for each pair of a PAN corpus on one core."""

    kind: Literal["pan"]
    corpus: ExistingPath
    words: Literal["vectors", "identity"] = "vectors"

    def run(self, n_jobs: int | None) -> Rows:
        pairs = pan.read_pairs(locate(Path(self.corpus)))
        plain = Lexicon(WordVectors.load("english"), identity=True)
        align(pairs[0].text, pairs[0].text[::2] + pairs[0].text[:500])  # so that compiling is not timed
        found, seconds, advance = [], [], progress.begin("Aligning", len(pairs))
        with threadpool_limits(1):
            for pair in pairs:
                start = time.perf_counter()
                if self.words == "vectors":
                    passages = align(pair.text, pair.source)
                else:
                    passages = find_passages(Prose.read(pair.text, plain), Prose.read(pair.source, plain))
                seconds.append(time.perf_counter() - start)
                found.append(
                    [(each.start, each.end, each.source_start, each.source_end) for each in passages]
                )
                advance(1)
        kinds = dict.fromkeys(pair.kind for pair in pairs if pair.cases)
        for part, kind in [
            ("both", "all"),
            ("tuning", "all"),
            *(("held-out", kind) for kind in ("all", *kinds)),
        ]:
            rows = [
                k
                for k, pair in enumerate(pairs)
                if part in ("both", pair.part) and kind in ("all", pair.kind)
            ]
            scores = plagdet.score((pairs[k].cases, found[k]) for k in rows)
            took = round(sum(seconds[k] for k in rows), 1)
            yield {"part": part, "kind": kind, "pairs": len(rows), **scores._asdict(), "seconds": took}


class ShortAnswers(Strict):
    """Clough and Stevenson's answers in one run, against their sources."""

    kind: Literal["short-answers"]
    corpus: ExistingPath

    def run(self, n_jobs: int | None) -> Rows:
        folder = locate(Path(self.corpus))
        with (folder / "file_information.csv").open(encoding="utf-8", newline="") as file:
            kinds = {row["File"]: row["Category"] for row in csv.DictReader(file)}
        sources = [folder / name for name, kind in kinds.items() if kind == "orig"]
        report = check(
            [folder / name for name, kind in kinds.items() if kind != "orig"], sources, n_jobs=n_jobs
        )
        for kind in ("cut", "light", "heavy", "non"):
            findings = [finding for finding in report.documents if kinds[finding.name] == kind]
            wrong = sorted(finding.name for finding in findings if finding.flagged == (kind == "non"))
            flagged = sum(finding.flagged for finding in findings)
            yield {
                "label": kind,
                "answers": len(findings),
                "flagged": flagged,
                "against the label": ", ".join(wrong),
            }


class OneTopic(Strict):
    """The distinct documents of one class of a labelled corpus, against each other."""

    kind: Literal["one-topic"]
    corpus: ExistingPath
    label: str

    def run(self, n_jobs: int | None) -> Rows:
        texts = [*dict.fromkeys(_texts(self.corpus, self.label))]
        report = check({str(number): text for number, text in enumerate(texts)}, n_jobs=n_jobs)
        flagged = [finding for finding in report.documents if finding.flagged]
        yield {
            "documents": len(texts),
            "with a passage": sum(bool(finding.matches) for finding in report.documents),
            "flagged": len(flagged),
            "of those, mostly verbatim": sum((f.verbatim or 0) > (f.reworded or 0) for f in flagged),
            "groups": len(report.groups),
        }


class Scale(Strict):
    """The whole command on classes of each size, with as many sources as essays."""

    kind: Literal["scale"]
    corpora: list[ExistingPath]
    essays: list[PositiveInt]
    words: int = Field(2000, ge=200)
    text: Literal["real", "chained"] = "chained"

    def run(self, n_jobs: int | None) -> Rows:
        documents = [text for corpus in self.corpora for text in _texts(corpus)]
        for essays in self.essays:
            random = np.random.default_rng(0)
            supply = (
                classroom.real_texts(documents, self.words)
                if self.text == "real"
                else classroom.chained_texts(documents, self.words, random)
            )
            if len(texts := list(islice(supply, 2 * essays))) < 2 * essays:
                raise InputError(
                    f"the corpora have words for only {len(texts) // 2} essays and their sources"
                )
            with tempfile.TemporaryDirectory() as folder:
                planted = classroom.write_class(Path(folder), texts, essays, random)
                findings, costs = _timed_command(Path(folder), n_jobs)
            matches = {
                finding["name"]: [match["name"] for match in finding["matches"]] for finding in findings
            }
            found = sum(lender in matches[essay] for essay, lender in planted.items())
            flagged = sum(finding["flagged"] for finding in findings)
            yield {"essays": essays, "planted": len(planted), "found": found, "flagged": flagged, **costs}


Measure = Annotated[Alignment | ShortAnswers | OneTopic | Scale, Field(discriminator="kind")]


def _texts(path: str, label: str | None = None) -> list[str]:
    corpus = read_corpus(Path(path).stem, Path(path), None, Layout())
    rows = (row for part in (corpus.train, corpus.test) for row in zip(part.texts, part.labels, strict=True))
    return [text for text, own in rows if label in (None, own)]


def _timed_command(folder: Path, n_jobs: int | None) -> tuple[list[dict[str, Any]], dict[str, Any]]:
    command = [
        sys.executable,
        "-m",
        "textemd",
        "plagiarism",
        "essays",
        "--sources",
        "sources",
        "-o",
        "report.html",
    ]
    command += ["--format", "json", *(["--jobs", str(n_jobs)] if n_jobs else [])]
    start = time.perf_counter()
    with subprocess.Popen(command, cwd=folder, stdout=subprocess.PIPE) as process:
        assert process.stdout is not None
        printed, (_, status, usage) = process.stdout.read(), os.wait4(process.pid, 0)
    if status:
        raise InputError(f"the timed command failed with status {status}")
    return json.loads(printed)["documents"], {
        "seconds": round(time.perf_counter() - start, 1),
        "peak MB": usage.ru_maxrss // (1024**2 if sys.platform == "darwin" else 1024),
        "report MB": round((folder / "report.html").stat().st_size / 1e6, 1),
    }
