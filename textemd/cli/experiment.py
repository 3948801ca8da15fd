"""`textemd experiment`."""

from dataclasses import asdict
from pathlib import Path
from typing import Annotated

import typer

from textemd.cli import options, output
from textemd.cli.messages import say
from textemd.errors import InputError, UnavailableError


def experiment(
    config: Annotated[Path, typer.Argument(help="A TOML file of corpora, methods and seeds.")],
    folder: Annotated[
        Path | None,
        typer.Option("--output", "-o", help="Where results go. By default, results/ beside CONFIG."),
    ] = None,
    reuse: Annotated[
        bool, typer.Option("--reuse", help="Keep finished results whose inputs are unchanged.")
    ] = False,
    jobs: options.Jobs = None,
    scheduler: options.Scheduler = None,
    format: options.OutputFormat = output.Format.TABLE,
) -> None:
    """Compare methods on corpora. An interrupted run goes on where it stopped."""
    from textemd.experiments import report, runner
    from textemd.experiments.config import Config, read_config
    from textemd.experiments.summary import summarize
    from textemd.storage import replacing

    settings = read_config(config)
    folder = folder or config.parent / "results"
    folder.mkdir(parents=True, exist_ok=True)
    results, table, picture, checkpoint = (
        folder / f"{config.stem}.{end}" for end in ("json", "md", "png", "partial")
    )
    if not isinstance(settings, Config):
        if scheduler or reuse:
            raise InputError("--scheduler and --reuse do not apply to a plagiarism config")
        found = settings.run(results, table, jobs)
        rows = [
            {"measure": name, "row": number, "figure": key, "value": value}
            for name, each in found.items()
            for number, row in enumerate(each, 1)
            for key, value in row.items()
        ]
        if format is output.Format.TABLE:
            print(table.read_text("utf-8"))
        else:
            output.write(format, rows, found)
        return
    data = [Path(path) for entry in settings.corpora.values() for path in (entry.path, entry.test) if path]
    for written in (results, table, picture):
        options.check_output(written, *data)
    with options.dask_client(scheduler) as client:
        runs = runner.run_experiment(
            settings, checkpoint, runner.read_runs(results) if reuse else [], jobs, client
        )
    cells = summarize(runs, settings.baseline)
    runner.write_runs(results, settings, runs, jobs)
    with replacing(table) as file:
        file.write(report.markdown(settings, cells, runs, runner.environment(jobs)).encode())
    try:
        report.plot(picture, settings, cells)
    except UnavailableError as error:
        say(f"No plot, as {error}.")
    checkpoint.unlink(missing_ok=True)
    say(f"The results are in {table} and beside it.")
    output.write(format, list(map(asdict, cells)))
