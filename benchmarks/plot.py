"""Draw docs/speed.png from the table in docs/performance.md."""

import re
from pathlib import Path

from textemd.drawing import drawing

DOCS = Path(__file__).parents[1] / "docs"
SHOWN = re.compile(
    r"\| ((?:solve, about|pairwise_wmd,|10 nearest for all).*?) \| (ot.emd2|gensim) \|.*?([\d,.]+)x \|"
)

rows = SHOWN.findall((DOCS / "performance.md").read_text("utf-8"))
with drawing(DOCS / "speed.png", 7.5, 5) as figure:
    axes = figure.subplots()
    names = [re.sub(r" for all test documents|, a (pair|query)| \(.*", "", work) for work, _, _ in rows]
    for peer, label in (("ot.emd2", "against POT"), ("gensim", "against gensim")):
        places = [place for place, row in enumerate(rows) if row[1] == peer]
        bars = axes.barh(places, [float(rows[place][2].replace(",", "")) for place in places], label=label)
        axes.bar_label(bars, [f"{rows[place][2]}x" for place in places], padding=3, fontsize=9)
    axes.set_yticks(range(len(rows)), names, fontsize=9)
    axes.set(
        xscale="log",
        xlim=(1, 50_000),
        ylim=(len(rows) - 0.4, -0.6),
        xlabel="times faster, one core, same answers",
    )
    axes.xaxis.set_major_formatter("{x:,.0f}")
    axes.spines[["top", "right"]].set_visible(False)
    axes.legend(frameon=False)
