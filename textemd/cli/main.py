"""The list of commands, and what becomes of an error."""

import gc
import os
import sys
from collections.abc import Sequence
from typing import Annotated, NoReturn

import typer

import textemd
from textemd.cli import classify, compare, drift, experiment, index, matrix, plagiarism
from textemd.cli.messages import say, talking
from textemd.errors import TextEMDError

app = typer.Typer(add_completion=False, rich_markup_mode=None, pretty_exceptions_enable=False)
for command in (
    classify.train,
    classify.predict,
    classify.evaluate,
    compare.compare,
    plagiarism.plagiarism,
    index.search,
    matrix.matrix,
    drift.drift,
    experiment.experiment,
):
    app.command()(command)
app.add_typer(index.app, name="index")


@app.callback(invoke_without_command=True)
def _top(
    context: typer.Context,
    version: Annotated[bool, typer.Option("--version", help="Show the version.")] = False,
) -> None:
    """Compare, classify and search texts by exact Earth Mover's Distance."""
    if version:
        print(f"textemd {textemd.__version__}")
        raise typer.Exit
    if context.invoked_subcommand is None:
        print(context.get_help())


def main(arguments: Sequence[str] | None = None) -> NoReturn:
    # Importing makes many objects and no garbage, so collecting is most of a short run's waste.
    gc.set_threshold(200_000)
    try:
        with talking():
            status = app(arguments, prog_name="textemd", standalone_mode=False)
            sys.stdout.flush()
    except BrokenPipeError:  # the reader, such as `head`, has what it wanted
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        status = 141
    except (KeyboardInterrupt, typer.Abort):
        status = 130
    except typer.TyperException as error:
        status = _fail(error.format_message(), 2)
    except TextEMDError as error:
        status = _fail(str(error))
    except OSError as error:
        status = _fail(f"{error.filename}: {error.strerror}" if error.filename else str(error))
    except MemoryError:
        status = _fail("out of memory; try fewer documents or --jobs 1")
    if status == 130:
        from textemd import threads

        if threads.are_running():  # their work is not wanted, and all files are closed
            os._exit(status)
    gc.freeze()
    sys.exit(status or 0)


def _fail(message: str, status: int = 1) -> int:
    say(f"error: {' '.join(message.splitlines())}")
    return status
