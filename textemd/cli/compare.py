"""`textemd compare`."""

import os
import re
from pathlib import Path
from typing import Annotated

import typer

import textemd
from textemd.cli import options, output, pictures
from textemd.cli.messages import rows_named, say
from textemd.errors import InputError

_FILE_NAME = re.compile(r"(?i)\S*\.(txt|md|html?|docx?|odt|pdf|rtf|csv)|(\.{0,2}|~)/\S+")


def compare(
    a: Annotated[str, typer.Argument(help="A text, or a file that holds one.")],
    b: Annotated[str, typer.Argument(help="Another.")],
    top: Annotated[int, typer.Option(min=0, help="How many word flows the table shows.")] = 20,
    plot: Annotated[Path | None, typer.Option(help="Draw the word flows to this .png, .svg or .pdf.")] = None,
    vectors: options.Vectors = None,
    weighting: options.Weighting = None,
    stop_words: options.StopWords = None,
    encoding: options.Encoding = None,
    format: options.OutputFormat = output.Format.TABLE,
) -> None:
    """Show the distance between two texts, and which word moved where."""
    pictures.check_picture(plot, Path(a), Path(b))
    texts = [text_or_file(argument, encoding) for argument in (a, b)]
    with rows_named("compare", ["A", "B"]):
        explanation = textemd.explain(*texts, **options.text_settings(vectors, weighting, stop_words))
    if plot:
        pictures.draw_flows(plot, explanation)
    flows = [flow._asdict() | {"cost": flow.cost} for flow in explanation.flows]
    summary = f"Distance {explanation.distance:.6f}, with {explanation.vectors}"
    if format is output.Format.TABLE and len(flows) > top:
        summary += f"\nThe {top} costliest of {len(flows):,} flows:"
        flows = flows[:top]
    document = {"distance": explanation.distance, "vectors": explanation.vectors, "flows": flows}
    output.write(format, flows, document, summary)


def text_or_file(argument: str, encoding: str | None) -> str:
    """The file of this name if there is one, or else the words themselves."""
    from textemd.readers.documents import read_document

    if argument == "-" or (os.path.exists(argument) and not os.path.isdir(argument)):
        return read_document(Path(argument), encoding)
    if os.path.isdir(argument) and "/" in argument:
        raise InputError(f"{argument} is a folder; name a file, or give the text itself")
    if _FILE_NAME.fullmatch(argument):
        raise InputError(f"{argument}: no such file")
    if _FILE_NAME.fullmatch(argument.rpartition(" ")[2]):
        say(f"warning: there is no file {argument!r}, so those words are the text")
    return argument
