"""`textemd drift`."""

from pathlib import Path
from typing import Annotated

import typer

import textemd
from textemd.cli import options, output, pictures
from textemd.cli.messages import rows_named

DRIFTED = 3  # 1 and 2 are errors


def drift(
    before: Annotated[Path, typer.Argument(help="A table, a folder of texts, or a .txt file of lines.")],
    after: Annotated[Path, typer.Argument(help="Another.")],
    alpha: Annotated[float, typer.Option(help="The rate of false alarms to allow.")] = 0.01,
    permutations: Annotated[int, typer.Option(min=1, help="How many random deals to compare with.")] = 999,
    top: Annotated[int, typer.Option(min=0, max=50, help="How many rising and falling words to show.")] = 10,
    plot: Annotated[
        Path | None, typer.Option(help="Draw the test and the words to this .png, .svg or .pdf.")
    ] = None,
    vectors: options.Vectors = None,
    stop_words: options.StopWords = None,
    text_column: options.TextColumn = "text",
    encoding: options.Encoding = None,
    jobs: options.Jobs = None,
    format: options.OutputFormat = output.Format.TABLE,
) -> None:
    """Test whether AFTER's words have moved away from BEFORE's. The exit status is 3 if they have."""
    from textemd.readers.datasets import Layout, read_dataset

    pictures.check_picture(plot, before, after)
    sides = [
        read_dataset(path, Layout(text_column, encoding=encoding), labelled=False) for path in (before, after)
    ]
    settings = options.text_settings(vectors, None, stop_words)
    with rows_named("drift", [f"{side.name} {place}" for side in sides for place in side.places]):
        found = textemd.measure_drift(
            sides[0].texts, sides[1].texts, alpha=alpha, permutations=permutations, n_jobs=jobs, **settings
        )
    if plot:
        pictures.draw_drift(plot, found, top)
    verdict = {"drifted": found.drifted, "p_value": found.p_value, "distance": found.distance}
    shifts = {
        name: [shift._asdict() for shift in getattr(found, name)[:top]] for name in ("rising", "falling")
    }
    flows = [flow._asdict() for flow in found.flows[:top]]
    rows = [
        {
            "change": name,
            "word": shift["word"],
            "before %": 100 * shift["before"],
            "after %": 100 * shift["after"],
        }
        for name, listed in shifts.items()
        for shift in listed
    ]
    if format is output.Format.CSV:
        rows = [row | verdict for row in rows or [{}]]
    summary = "Drift" if found.drifted else "No drift"
    summary += f": p = {found.p_value:.3g}, distance {found.distance:.4f}, with {found.vectors}"
    output.write(
        format, rows, verdict | {"alpha": alpha, "vectors": found.vectors, **shifts, "flows": flows}, summary
    )
    if found.drifted:
        raise typer.Exit(DRIFTED)
