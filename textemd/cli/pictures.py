"""Pictures of results."""

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

from textemd.cli.options import check_output
from textemd.drawing import drawing
from textemd.errors import InputError
from textemd.optional import require

if TYPE_CHECKING:
    from textemd.distance.explanation import Explanation
    from textemd.drift import Drift

_MOST_FLOWS = 40


def check_picture(path: Path | None, *inputs: Path | None) -> None:
    if path:
        check_output(path, *inputs)
        if path.suffix.lower() not in (".png", ".svg", ".pdf"):
            raise InputError(f"--plot {path} must end in .png, .svg or .pdf")
        require("matplotlib")


def draw_confusion(path: Path, classes: Sequence[str], counts: Any) -> None:
    side = min(3.5 + 0.3 * len(classes), 30)
    with drawing(path, side, side) as figure:
        axes = figure.subplots()
        shares = counts / counts.sum(axis=1, keepdims=True).clip(1)
        axes.imshow(shares, cmap="Blues", vmin=0, vmax=1)
        for row, column in zip(*counts.nonzero(), strict=True):
            colour = "white" if shares[row, column] > 0.5 else "black"
            axes.text(column, row, counts[row, column], ha="center", va="center", color=colour, fontsize=8)
        names = [name[:30] for name in classes]
        axes.set_xticks(range(len(classes)), names, rotation=45, ha="right", rotation_mode="anchor")
        axes.set_yticks(range(len(classes)), names)
        axes.set(xlabel="predicted", ylabel="true")


def draw_flows(path: Path, explanation: "Explanation") -> None:
    """Words of one text on the left and of the other on the right, joined by the heaviest flows."""
    flows = sorted(explanation.flows, key=lambda flow: -flow.mass)[:_MOST_FLOWS]
    left = list(dict.fromkeys(flow.source for flow in flows))
    right = list(dict.fromkeys(flow.target for flow in flows))
    rows = max(len(left), len(right))
    with drawing(path, 6, 1 + 0.32 * rows) as figure:
        axes = figure.subplots()
        heights = [{word: -(k + 0.5) / len(words) for k, word in enumerate(words)} for words in (left, right)]
        for flow in flows:
            start, end = heights[0][flow.source], heights[1][flow.target]
            colour = "tab:blue" if flow.distance else "silver"
            axes.plot(
                [0, 1],
                [start, end],
                color=colour,
                linewidth=6 * flow.mass / flows[0].mass,
                alpha=0.6,
            )
            axes.text(0.15, 0.85 * start + 0.15 * end, f"{flow.distance:.2f}", fontsize=7, va="center")
        for x, align, side in ((-0.03, "right", heights[0]), (1.03, "left", heights[1])):
            for word, height in side.items():
                axes.text(x, height, word[:24], ha=align, va="center")
        shown = "" if len(flows) == len(explanation.flows) else f", the {len(flows)} heaviest flows"
        axes.set(xlim=(-0.5, 1.5), ylim=(-1, 0), title=f"Distance {explanation.distance:.3f}{shown}")
        axes.axis("off")


def draw_drift(path: Path, drift: "Drift", top: int) -> None:
    """The permutation test, and the words whose share changed most surely."""
    shifts = [*drift.rising[:top], *reversed(drift.falling[:top])]
    with drawing(path, 9, max(3, 1.2 + 0.22 * len(shifts))) as figure:
        test, words = figure.subplots(1, 2)
        test.hist(drift.permuted, 30, color="silver", label="random deals")
        test.axvline(drift.statistic, color="tab:red", label="as given")
        test.set(xlabel="difference, in standard deviations", yticks=[], title=f"p = {drift.p_value:.3g}")
        test.legend(frameon=False, loc="upper center")
        places = range(0, -len(shifts), -1)
        before, after = ([100 * getattr(shift, side) for shift in shifts] for side in ("before", "after"))
        words.hlines(places, before, after, color="silver", zorder=0)
        words.scatter(before, places, facecolor="white", edgecolor="grey", label="before")
        words.scatter(after, places, color="tab:red", label="after")
        words.set_yticks(places, [shift.word[:24] for shift in shifts])
        words.set(xlabel="documents with the word, %", title="Rising and falling words")
        words.legend(frameon=False)
