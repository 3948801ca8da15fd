"""An experiment's results as Markdown and as a plot."""

import re
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

from scipy import stats

from textemd.drawing import drawing
from textemd.experiments.config import Config
from textemd.experiments.runner import Run
from textemd.experiments.summary import Cell


def markdown(config: Config, cells: list[Cell], runs: list[Run], environment: dict[str, Any]) -> str:
    rows: dict[tuple[str, str], dict[str, Cell]] = {}
    for cell in cells:
        setting = "".join(
            f", {value} {name}"
            for name, value in (("a class", cell.per_class), ("neighbours", cell.k))
            if value
        )
        rows.setdefault((cell.corpus, setting), {})[cell.method] = cell
    methods = list(config.methods)
    errors = [
        [
            corpus + setting,
            *(_error(row.get(method)) for method in methods),
            *(figures.get(corpus, "") for figures in config.published.values()),
        ]
        for (corpus, setting), row in rows.items()
    ]
    references: dict[str, Any] = {
        name: {key: figures.get(key[0]) for key in rows} for name, figures in config.published.items()
    }
    if config.baseline:
        references = {
            config.baseline: {
                key: row[config.baseline].error for key, row in rows.items() if config.baseline in row
            }
        } | references
    for name, reference in references.items():
        pairs = [
            [
                (row[method].error, reference[key])
                for key, row in rows.items()
                if method in row and reference.get(key) is not None
            ]
            for method in methods
        ]
        for kind, mean in (("geometric mean", stats.gmean), ("mean", stats.tmean)):
            means = [_mean_ratio(each, mean) for each in pairs]
            errors.append([f"Error over that of {name}, {kind}", *means, *[""] * len(config.published)])
    times = [
        [corpus + setting, *(f"{row[method].seconds:,.1f}" if method in row else "" for method in methods)]
        for (corpus, setting), row in rows.items()
    ]

    marks = (
        f" A † marks a difference from {config.baseline} at p < 0.05 (McNemar)." if config.baseline else ""
    )
    sections = [
        f"# {config.title or 'Results'}",
        config.notes.strip(),
        f"Test error in percent, with its 95% interval.{marks}",
        table(["Corpus", *methods, *config.published], errors),
        f"Seconds to tune, fit and predict, on {environment['threads']} threads.",
        table(["Corpus", *methods], times),
        f"- Seeds: {', '.join(map(str, config.seeds))}\n- {versions_line(environment)}\n"
        f"- Vectors: {', '.join(sorted({run.vectors for run in runs if run.vectors})) or 'none'}\n"
        f"- Corpus digests: {', '.join(dict.fromkeys(f'{run.corpus} {run.digest[:12]}' for run in runs))}",
    ]
    return "\n\n".join(filter(None, sections)) + "\n"


def versions_line(environment: dict[str, Any]) -> str:
    return "Versions: " + ", ".join(f"{name} {number}" for name, number in environment["versions"].items())


def _mean_ratio(pairs: list[tuple[float, float]], mean: Any) -> str:
    """An error of zero gives no usable ratio, so the cell says how many rows it covers."""
    ratios = [ours / theirs for ours, theirs in pairs if ours and theirs]
    covered = f" ({len(ratios)} of {len(pairs)} rows)" if len(ratios) < len(pairs) else ""
    return f"{mean(ratios):.3f}{covered}" if ratios else ""


def _error(cell: Cell | None) -> str:
    if cell is None:
        return ""
    return f"{cell.error:.1f} ({cell.low:.1f}-{cell.high:.1f})" + " †" * (
        cell.p is not None and cell.p < 0.05
    )


def table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    lines = [header, ["---", *["--:"] * (len(header) - 1)], *rows]
    return "\n".join(
        "| " + " | ".join(re.sub(r"([|<*`\[\\])", r"\\\1", str(cell)) for cell in line) + " |"
        for line in lines
    )


def plot(path: Path, config: Config, cells: list[Cell]) -> None:
    """A panel for each corpus: curves where k or the training size varies, and otherwise dots."""
    axis = next(
        (name for name in ("per_class", "k") if len({getattr(cell, name) for cell in cells} - {None}) > 1),
        None,
    )
    columns = min(len(config.corpora), 4)
    rows = -(-len(config.corpora) // columns)
    with drawing(
        path, max(3 * columns, 6), 0.7 + rows * (3 if axis else 1 + 0.2 * len(config.methods))
    ) as figure:
        legend = {}
        for place, corpus in enumerate(config.corpora, 1):
            panel = figure.add_subplot(rows, columns, place, title=corpus)
            for number, method in enumerate(config.methods):
                own = [cell for cell in cells if (cell.corpus, cell.method) == (corpus, method)]
                errors = [cell.error for cell in own]
                bars = [
                    [max(cell.error - cell.low, 0) for cell in own],
                    [max(cell.high - cell.error, 0) for cell in own],
                ]
                style = {"color": f"C{number}", "marker": "osD^v<>P"[number % 8]}
                if not axis:
                    legend[method] = panel.errorbar(errors, [-number] * len(own), xerr=bars, **style)
                elif None in (steps := [getattr(cell, axis) for cell in own]):
                    legend[method] = panel.axhline(errors[0], color=style["color"], linestyle="--")
                else:
                    legend[method] = panel.errorbar(steps, errors, bars, **style)
                    panel.set_xscale("log")
                    panel.set_xticks(steps, map(str, steps))
            panel.minorticks_off()
            if axis:
                panel.set(xlabel="neighbours" if axis == "k" else "documents a class", ylabel="error, %")
            else:
                panel.set(xlabel="error, %", yticks=[], ylim=(0.5 - len(config.methods), 0.5))
        figure.legend(legend.values(), legend, loc="outside upper center", ncols=3, frameon=False)
