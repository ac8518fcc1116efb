"""The plots of a comparison. Each has a title that states its finding, and says what it rests on.

Names and titles are the user's text, so none is read as mathematics.
"""

from __future__ import annotations

import textwrap
from collections.abc import Sequence
from itertools import cycle, product
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray

from klondike.experiments.outcomes import WON
from klondike.experiments.statistics.intervals import Difference
from klondike.experiments.verdicts import Verdicts
from klondike.languages.catalogue import Words, say

if TYPE_CHECKING:
    from matplotlib.axes import Axes

# From Okabe and Ito's palette, which colour-blind readers can tell apart.
BLUE, VERMILION, GREEN, SKY, GREY = "#0072B2", "#D55E00", "#009E73", "#56B4E9", "#666666"
LINES = (BLUE, VERMILION, GREEN, "#CC79A7", "#E69F00", "black")
DASHES = ("-", "--", ":", "-.", (0, (8, 2)), (0, (4, 1, 1, 1, 1, 1)), (0, (1, 3)))

WIDTH, TEXT_WIDTH = 7.5, 6.2  # inches: the narrowest figure, and the longest line of a title
LEGEND_INSIDE = 6  # more names than this would cover the lines


def win_rates(
    summary: pd.DataFrame, ceiling: Verdicts | None, caption: str, ax: Axes | None, title: str
) -> Axes:
    rate, low, high = (100 * summary[column].to_numpy() for column in ("win_rate", "low", "high"))
    names = [str(name) for name in summary.index]
    ax = _rows(ax, names)
    ax.barh(range(len(names)), rate, height=0.62, color=SKY)
    labels = [
        say("results.capped_bar" if capped else "results.bar", rate=percent / 100, n=capped)
        for percent, capped in zip(rate, summary["capped"], strict=True)
    ]
    _intervals(ax, low, high, labels, ["black"] * len(names))
    widest = high.max()
    if ceiling is not None:
        widest = max(widest, 100 * ceiling.high)
        ax.axvspan(100 * ceiling.low, 100 * ceiling.high, color=VERMILION, alpha=0.18, linewidth=0)
        ax.axvline(100 * ceiling.share, color=VERMILION, linestyle="--")
        label = say("results.ceiling_line", share=ceiling.share)
        if ceiling.unknown:
            label += f" ({say('results.unknown', n=ceiling.unknown)})"
        side, edge = ("right", ceiling.share) if ceiling.share > widest / 200 else ("left", 0.0)
        ax.text(100 * edge, -0.85, f" {label} ", ha=side, va="center", color=VERMILION)
        ax.set_ylim(top=-1.3)
    ax.set_xlim(0, widest * (1.45 if summary["capped"].any() else 1.14))
    ax.set_xticks([tick for tick in ax.get_xticks() if tick <= min(100, ax.get_xlim()[1])])
    return _finish(ax, title, say("results.rate_axis"), caption)


def differences(rows: list[Difference], caption: str, ax: Axes | None, title: str | None) -> Axes:
    gain, low, high = 100 * np.array([(row.estimate, row.low, row.high) for row in rows]).T
    ax = _rows(ax, [row.first for row in rows])
    colours = [BLUE if row.low > 0 else VERMILION if row.high < 0 else GREY for row in rows]
    ax.axvline(0, color="black", linewidth=0.8)
    ax.scatter(gain, range(len(rows)), color=colours, s=24, zorder=3)
    _intervals(ax, low, high, [Words().number(points, "+.1f") for points in gain], colours)
    left, right = min(low.min(), 0), max(high.max(), 0)
    ax.set_xlim(left - 0.05 * (right - left), right + 0.16 * (right - left))

    better = [row for row in rows if row.low > 0]
    best = max(better or rows, key=lambda row: row.estimate)
    kind = "none_better" if not better else "one_better" if len(rows) == 1 else "some_better"
    values = {"name": best.first, "baseline": best.second, "gap": 100 * best.estimate}
    finding = say(f"results.{kind}", n=len(better), total=len(rows), **values)
    return _finish(ax, title or finding, say("results.difference_axis", **values), caption)


def foundations(
    cards: dict[str, NDArray[np.int32]], caption: str, ax: Axes | None, title: str | None
) -> Axes:
    names = list(cards)
    beside = len(names) > LEGEND_INSIDE or _inches(names) > TEXT_WIDTH / 3
    ax = _axes(ax, max(4, 1.2 + 0.24 * len(names)), _inches(names) + 1.6 if beside else 0)
    lines = []
    styles = cycle(product(DASHES, LINES))
    for counts, (style, colour) in zip(cards.values(), styles, strict=False):
        reached = np.bincount(counts, minlength=WON + 1)[::-1].cumsum()[::-1] / len(counts)
        lines += ax.plot(100 * reached, linestyle=style, color=colour, linewidth=2)
    outside: dict[str, Any] = {"loc": "upper left", "bbox_to_anchor": (1.01, 1), "handlelength": 4}
    for text in ax.legend(lines, names, frameon=False, **(outside if beside else {})).get_texts():
        text.set_parse_math(False)
    ax.set(xlim=(0, WON), ylim=(0, 101), xticks=range(0, WON + 1, 13))
    ax.set_ylabel(say("results.reached_axis"))
    ax.grid(color="#e8e8e8")

    not_won = np.concatenate([counts[counts < WON] for counts in cards.values()])
    finding = say("results.all_won")
    if len(not_won):
        half = np.quantile(not_won, 0.5, method="inverted_cdf")
        finding = say("results.half_stop", n=int(half))
    return _finish(ax, title or finding, say("results.cards_axis"), caption)


def _axes(ax: Axes | None, height: float, margin: float) -> Axes:
    """The user's axes, or a figure with a ``margin`` for names beside a full-width plot."""
    import matplotlib.pyplot as plt

    size = max(WIDTH, TEXT_WIDTH + margin), height
    return ax or plt.subplots(figsize=size, layout="constrained")[1]


def _inches(texts: list[str], **font: Any) -> float:
    """The width of the widest line."""
    from matplotlib.font_manager import FontProperties
    from matplotlib.textpath import text_to_path

    measure, properties = text_to_path.get_text_width_height_descent, FontProperties(**font)
    lines = "\n".join(texts).split("\n")
    return max(measure(line, properties, ismath=False)[0] for line in lines) / 72


def _wrapped(text: str, inches: float, **font: Any) -> str:
    """Matplotlib's own wrapping reads a $ as mathematics, and takes no part in the layout."""
    lines = text.split("\n")
    wrapped, letters = text, min(max(map(len, lines)), 120)
    while _inches([wrapped], **font) > inches and letters > 10:
        letters -= 3
        wrapped = "\n".join(textwrap.fill(line, letters) for line in lines)
    return wrapped


def _rows(ax: Axes | None, names: list[str]) -> Axes:
    """Axes with a labelled row for each name, from the top down."""
    ax = _axes(
        ax, 1.5 + 0.38 * min(len(names), 10) + 0.24 * max(len(names) - 10, 0), _inches(names) + 0.4
    )
    ax.set_yticks(range(len(names)), names, parse_math=False)
    ax.set_ylim(len(names) - 0.4, -0.6)
    ax.tick_params(left=False)
    ax.grid(axis="x", color="#e8e8e8")
    ax.set_axisbelow(True)
    return ax


def _intervals(
    ax: Axes, low: ArrayLike, high: NDArray[np.float64], labels: list[str], colours: Sequence[str]
) -> None:
    ax.hlines(range(len(labels)), low, high, colours, linewidth=1.8)
    for row, (label, end) in enumerate(zip(labels, high, strict=True)):
        text = ax.annotate(label, (end, row), (6, 0), textcoords="offset points")
        text.set(va="center_baseline", bbox={"color": "white", "pad": 0.5})  # hides a line behind


def _finish(ax: Axes, title: str, label: str, caption: str) -> Axes:
    """Texts are kept within the width of the axes, which may have neighbours."""
    inches = min(TEXT_WIDTH, ax.bbox.width / ax.figure.dpi)
    font: dict[str, Any] = {"weight": "bold", "size": 11}
    ax.set_title(_wrapped(title, inches, **font), parse_math=False, **font)
    ax.set_xlabel(_wrapped(f"{label}\n{caption}", inches), parse_math=False)
    words = Words()
    ax.xaxis.set_major_formatter(lambda x, _: words.number(round(x, 9) + 0, "g").replace("-", "−"))
    ax.spines[["top", "right"]].set_visible(False)
    return ax
