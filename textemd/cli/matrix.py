"""`textemd matrix`."""

from contextlib import suppress
from pathlib import Path
from typing import Annotated, Any

import typer

import textemd
from textemd.cli import options
from textemd.cli.messages import rows_named, say


def matrix(
    rows: Annotated[Path, typer.Argument(help="A table, a folder of texts, or a .txt file of lines.")],
    result: Annotated[Path, typer.Option("--output", "-o", help="The .npy file to write.")],
    columns: Annotated[Path | None, typer.Argument(help="Another. By default, ROWS itself.")] = None,
    vectors: options.Vectors = None,
    weighting: options.Weighting = None,
    stop_words: options.StopWords = None,
    text_column: options.TextColumn = "text",
    encoding: options.Encoding = None,
    jobs: options.Jobs = None,
    scheduler: options.Scheduler = None,
) -> None:
    """Save all distances between documents. An interrupted run goes on where it stopped."""
    import numpy as np

    from textemd.readers.datasets import Layout, read_dataset
    from textemd.storage import replacing

    options.check_output(result, rows, columns)
    layout, checkpoint = Layout(text_column, encoding=encoding), result.with_name(f"{result.name}.partial")
    X = read_dataset(rows, layout, labelled=False)
    Y = read_dataset(columns, layout, labelled=False) if columns else X
    settings: dict[str, Any] = options.text_settings(vectors, weighting, stop_words) | {
        "n_jobs": jobs,
        "checkpoint": checkpoint,
    }
    with (
        options.dask_client(scheduler) as client,
        rows_named(X.name, X.places, "X"),
        rows_named(Y.name, Y.places, "Y"),
    ):
        distances = textemd.pairwise_wmd(X.texts, Y.texts if columns else None, client=client, **settings)
    with replacing(result) as file:
        np.save(file, distances)
    for band in checkpoint.glob("*.band"):
        band.unlink()
    with suppress(OSError):
        checkpoint.rmdir()
    say(f"Saved {result}: {distances.shape[0]:,} by {distances.shape[1]:,} distances.")
