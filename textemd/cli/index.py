"""`textemd index` and `textemd search`."""

from itertools import chain, tee
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

import textemd
from textemd.cli import options, output
from textemd.cli.compare import text_or_file
from textemd.cli.messages import rows_named, say
from textemd.errors import InputError

if TYPE_CHECKING:
    from textemd.index.index import Hit, Index

app = typer.Typer(help="Build and change a stored index.", no_args_is_help=True)
Folder = Annotated[Path, typer.Argument(metavar="INDEX", help="The index's folder.")]
_EXPLAINING = 5  # word flows


@app.command()
def add(
    folder: Folder,
    data: Annotated[
        list[Path],
        typer.Argument(help="Tables, documents, folders of them, or .txt files with a text on each line."),
    ],
    id_column: Annotated[
        str | None, typer.Option(help="The column of ids. By default 'id', or else file and line.")
    ] = None,
    replace: Annotated[
        bool, typer.Option("--replace", help="Overwrite documents with the same ids.")
    ] = False,
    vectors: options.Vectors = None,
    weighting: options.Weighting = None,
    stop_words: options.StopWords = None,
    text_column: options.TextColumn = "text",
    encoding: options.Encoding = None,
    jobs: options.Jobs = None,
) -> None:
    """Add documents, and create the index if there is none."""
    from textemd.index.store import MANIFEST, Manifest
    from textemd.readers.datasets import Layout, stream_documents

    records = chain.from_iterable(
        stream_documents(path, Layout(text_column, encoding=encoding), id_column) for path in data
    )
    if (first := next(records, None)) is None:
        raise InputError(f"{', '.join(map(str, data))} holds no documents")
    settings = options.text_settings(vectors, weighting, stop_words)
    if not (folder / MANIFEST).exists() or (
        Manifest.read(folder).is_unused and (vectors or weighting or stop_words)
    ):
        index = textemd.Index.create(folder, n_jobs=jobs, **settings)
    else:
        index = textemd.Index.open(folder, jobs)
        _check_settings(index, settings)
    ids, texts = tee(chain([first], records))
    index.add((text for _, text in texts), (id for id, _ in ids), replace=replace)
    say(f"{folder} holds {len(index):,} documents, with {index.vectors and index.vectors.name}.")


def _check_settings(index: "Index", given: dict[str, Any]) -> None:
    """A job may repeat the options that created the index, but not change them."""
    from textemd.index.store import Manifest
    from textemd.text.stop_words import stop_list
    from textemd.vectors import sources

    stored = Manifest.read(index.path).settings
    stop_words = given.get("stop_words", stored["stop_words"])
    same = {
        "--weighting": given.get("weighting", index.weighting) == index.weighting,
        "--stop-words": stored["stop_words"]
        == ("auto" if stop_words == "auto" else sorted(stop_list(stop_words))),
        "--vectors": given["vectors"] in (None, stored["vectors"])
        or sources.resolve(given["vectors"]).name == getattr(index.vectors, "name", None),
    }
    if changed := [option for option, holds in same.items() if not holds]:
        raise InputError(f"{index.path} was created with another {changed[0]}; leave that option out")


@app.command()
def remove(folder: Folder, ids: Annotated[list[str], typer.Argument(help="The documents' ids.")]) -> None:
    """Remove documents."""
    index = textemd.Index.open(folder)
    # Programs may have added documents under numbers.
    index.remove(
        [
            int(id) if id.removeprefix("-").isdecimal() and id not in index and int(id) in index else id
            for id in ids
        ]
    )
    say(f"{folder} holds {len(index):,} documents.")


@app.command()
def compact(
    folder: Folder,
    refit: Annotated[bool, typer.Option("--refit", help="Also fit the IDF weights again.")] = False,
    jobs: options.Jobs = None,
) -> None:
    """Write the index again without its removed documents."""
    index = textemd.Index.open(folder, jobs)
    (index.refit if refit else index.compact)()


@app.command()
def duplicates(
    folder: Folder,
    radius: Annotated[
        float, typer.Option(min=0, help="The greatest distance. 0.2 is about one word in six.")
    ] = 0.2,
    jobs: options.Jobs = None,
    format: options.OutputFormat = output.Format.TABLE,
) -> None:
    """List the pairs of documents that are nearly the same."""
    pairs = [pair._asdict() for pair in textemd.Index.open(folder, jobs).duplicates(radius)]
    output.write(format, pairs, summary=f"{len(pairs):,} pairs within {radius}")


@app.command()
def info(folder: Folder, format: options.OutputFormat = output.Format.TABLE) -> None:
    """Show an index's size and settings."""
    index = textemd.Index.open(folder)
    row = {
        "documents": len(index),
        "vectors": index.vectors and index.vectors.name,
        "weighting": index.weighting,
    }
    output.write(format, [row], row)


def search(
    folder: Folder,
    query: Annotated[str | None, typer.Argument(help="A text, or a file that holds one.")] = None,
    queries: Annotated[
        Path | None, typer.Option(help="Many queries: a table, a folder, or a .txt file of lines.")
    ] = None,
    k: Annotated[
        int | None, typer.Option("--neighbors", "-k", min=1, help="How many hits. By default 10.")
    ] = None,
    radius: Annotated[float | None, typer.Option(min=0, help="Give every hit within this distance.")] = None,
    text_column: options.TextColumn = "text",
    encoding: options.Encoding = None,
    jobs: options.Jobs = None,
    scheduler: options.Scheduler = None,
    format: options.OutputFormat = output.Format.TABLE,
) -> None:
    """Find the nearest documents in an index, with the words that explain each."""
    from textemd.readers.datasets import Layout, stream_documents
    from textemd.text.tokens import has_words

    if query is not None and queries is None:
        name, texts, places = "search", [text_or_file(query, encoding)], ["QUERY"]
        if not has_words(texts[0]):
            raise InputError("the query has no words")
    elif query is None and queries is not None:
        if not (records := [*stream_documents(queries, Layout(text_column, encoding=encoding), None)]):
            raise InputError(f"{queries} holds no documents")
        name, texts, places = "--queries", [text for _, text in records], [id for id, _ in records]
    else:
        raise InputError("give either a QUERY or --queries")
    index = textemd.Index.open(folder, jobs)
    with options.dask_client(scheduler) as client, rows_named(name, places):
        found = index.search(texts, k, radius, client=client)
    rows = [
        ({"query": place} if queries else {}) | _row(rank, hit)
        for place, hits in zip(places, found, strict=True)
        for rank, hit in enumerate(hits, 1)
    ]
    output.write(format, rows, summary="" if rows else "No hits")


def _row(rank: int, hit: "Hit") -> dict[str, Any]:
    closest = sorted(hit.explanation.flows, key=lambda flow: (flow.distance, -flow.mass))[:_EXPLAINING]
    words = [
        flow.source if flow.source == flow.target else f"{flow.source} -> {flow.target}" for flow in closest
    ]
    text = hit.text if isinstance(hit.text, str) else " ".join(hit.text)
    return {"rank": rank, "id": hit.id, "distance": hit.distance, "text": text, "words": words}
