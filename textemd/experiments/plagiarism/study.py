"""A plagiarism config, and its results as JSON and Markdown."""

import json
from pathlib import Path
from typing import Any, Literal

from pydantic import Field

from textemd.experiments.plagiarism.measures import Measure
from textemd.experiments.report import table, versions_line
from textemd.experiments.runner import environment
from textemd.experiments.settings import Strict
from textemd.storage import replacing


class Study(Strict):
    task: Literal["plagiarism"]
    title: str = "Results"
    notes: str = ""
    measures: dict[str, Measure] = Field(min_length=1)

    def run(self, results: Path, page: Path, n_jobs: int | None) -> dict[str, list[dict[str, Any]]]:
        found = {name: list(measure.run(n_jobs)) for name, measure in self.measures.items()}
        setting = environment(n_jobs)
        sections = [f"# {self.title}", self.notes.strip()]
        for name, rows in found.items():
            cells = [
                [f"{v:.3f}" if isinstance(v, float) and v != round(v, 1) else v for v in row.values()]
                for row in rows
            ]
            sections += [f"## {name}", table(list(rows[0]), cells)]
        sections.append(f"{versions_line(setting)}; {setting['threads']} threads")
        for path, text in (
            (results, json.dumps({"title": self.title, **setting, "results": found}, indent=1)),
            (page, "\n\n".join(filter(None, sections))),
        ):
            with replacing(path) as file:
                file.write(f"{text}\n".encode())
        return found
