"""`textemd plagiarism`."""

from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from textemd.cli import options, output
from textemd.cli.messages import say

_TABLE_COLUMNS = ("name", "score", "verbatim", "reworded", "quoted", "flagged", "group", "nearest", "reason")


class People(StrEnum):
    AUTO = "auto"
    FILES = "files"
    FOLDERS = "folders"


def plagiarism(
    submissions: Annotated[list[Path], typer.Argument(help="Essays: files, folders or zips.")],
    sources: Annotated[
        list[Path] | None,
        typer.Option(help="What they might draw on: a file, folder or zip. May be repeated."),
    ] = None,
    template: Annotated[
        list[Path] | None, typer.Option(help="Text that every essay may hold, such as the prompt.")
    ] = None,
    page: Annotated[
        Path | None, typer.Option("--output", "-o", help="Where to write the HTML report.")
    ] = None,
    people: Annotated[
        People, typer.Option(help="Whether each file, or each folder, is one person's.")
    ] = People.AUTO,
    anonymize: Annotated[
        bool,
        typer.Option(
            "--anonymize", "--anonymise", help="Use numbers for names. The key goes to standard error."
        ),
    ] = False,
    vectors: options.Vectors = None,
    encoding: options.Encoding = None,
    jobs: options.Jobs = None,
    format: options.OutputFormat = output.Format.TABLE,
) -> None:
    """Find passages that essays share with sources or each other, word for word or reworded."""
    from textemd.plagiarism import check

    inputs = [*submissions, *(sources or []), *(template or [])]
    if page:
        options.check_output(page, *inputs)
    report = check(
        submissions, sources, template, people=people.value, vectors=vectors, encoding=encoding, n_jobs=jobs
    )
    for name, reason in report.unread_sources.items():
        say(f"warning: the source {name} {reason}")
    if anonymize:
        report, key = report.anonymized()
        say("\n".join(f"{number} is {name}" for number, name in key.items()))
    if page:
        report.write_html(page)
        say(f"The report is in {page}.")
    rows = [finding.summary() for finding in report.documents]
    checked = sum(row["score"] is not None for row in rows)
    summary = (
        f"{checked:,} checked, {sum(row['flagged'] for row in rows):,} worth reading, "
        f"{len(rows) - checked:,} not checked. {report.settings['people']}"
    )
    if format is output.Format.TABLE:
        rows = [
            {name: row[name] for name in _TABLE_COLUMNS} | {"flagged": "yes" * row["flagged"]} for row in rows
        ]
    output.write(format, rows, report.to_json(), summary)
