"""The report as one HTML page. The overview is markup, and a script draws an essay when it is opened."""

import base64
import hashlib
from collections.abc import Sequence
from importlib import resources
from typing import Any

import jinja2
import numpy as np

from textemd.plagiarism.findings import Match, Report
from textemd.storage import PathLike, replacing

_BINS = 10


def write_page(report: Report, path: PathLike) -> None:
    files = resources.files(__package__) / "templates"
    template, style, script = ((files / f"report.{end}").read_text("utf-8") for end in ("html", "css", "js"))
    environment = jinja2.Environment(autoescape=True, trim_blocks=True, undefined=jinja2.StrictUndefined)
    environment.policies["json.dumps_kwargs"] = {"separators": (",", ":"), "ensure_ascii": False}
    environment.filters["percent"] = percent
    scores = [finding.score for finding in report.documents if finding.score is not None]
    page = environment.from_string(template).render(
        report=report,
        places={finding.name: place for place, finding in enumerate(report.documents)},
        histogram=np.histogram(scores, _BINS, (0, 1))[0].tolist(),
        data=_data(report),
        style=style,
        script=script,
        script_digest=base64.b64encode(hashlib.sha256(script.encode()).digest()).decode(),
    )
    with replacing(path) as file:
        file.write(page.encode(errors="replace"))


def percent(share: float) -> str:
    """Never 0% for something, or 100% for less than all."""
    return f"{min(max(share, 0.01 * (share > 0)), 0.99 + 0.01 * (share >= 1)):.0%}"


def _data(report: Report) -> dict[str, Any]:
    """Each distinct text is stored once, and a source only if something matches it."""
    texts: dict[str, int] = {}
    essays = {finding.name: finding.text for finding in report.documents}

    def number(text: str) -> int:
        return texts.setdefault(text, len(texts))

    def plain(match: Match) -> dict[str, Any]:
        return {
            "name": match.name,
            "kind": match.kind,
            "score": percent(match.score),
            "text": number((essays if match.kind == "essay" else report.sources)[match.name]),
            "passages": [
                {"parts": each.parts, "runs": each.runs, "changes": _flat(each.changes)}
                for each in match.passages
            ],
        }

    documents = [
        {"name": f.name, "text": number(f.text), "marks": f.marks, "matches": [*map(plain, f.matches)]}
        for f in report.documents
    ]
    return {"documents": documents, "texts": list(texts)}


def _flat(spans: Sequence[Sequence[int]]) -> list[int]:
    return [offset for span in spans for offset in span]
