"""The plots of a comparison. Each has a title that states its finding, and says what it rests on.

Names and titles are the user's text, so none is read as mathematics.
"""

from __future__ import annotations

from collections.abc import Sequence
from itertools import cycle, product
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray

from klondike.experiments.statistics import Difference

if TYPE_CHECKING:
    from matplotlib.axes import Axes

    from klondike.experiments.verdicts import Verdicts

# From Okabe and Ito's palette, which colour-blind readers can tell apart.
BLUE, VERMILION, GREEN, SKY, GREY = "#0072B2", "#D55E00", "#009E73", "#56B4E9", "#666666"
LINES = (BLUE, VERMILION, GREEN, "#CC79A7", "#E69F00", "black")


def count_of(deals: int, requested: int) -> str:
    partial = f" (partial: {requested:,} were asked for)" if deals < requested else ""
    return f"{deals:,} deal{'s' * (deals != 1)}{partial}"


def win_rates(
    summary: pd.DataFrame, ceiling: Verdicts | None, basis: str, ax: Axes | None, title: str | None
) -> Axes:
    rate, low, high = (100 * summary[column].to_numpy() for column in ("win_rate", "low", "high"))
    names, best = [str(name) for name in summary.index], int(rate.argmax())
    ax = _rows(ax, names)
    ax.barh(range(len(names)), rate, height=0.62, color=SKY)
    labels = [
        f"{percent:.1f}%" + (f" ({capped:,} capped)" if capped else "")
        for percent, capped in zip(rate, summary["capped"], strict=True)
    ]
    _intervals(ax, low, high, labels, ["black"] * len(names))
    widest = high.max()
    if ceiling is not None:
        widest = max(widest, 100 * ceiling.high)
        ax.axvspan(100 * ceiling.low, 100 * ceiling.high, color=VERMILION, alpha=0.18, linewidth=0)
        ax.axvline(100 * ceiling.share, color=VERMILION, linestyle="--")
        label = f"can be won with all cards known: {ceiling.share:.1%}"
        label += f" ({ceiling.unknown:,} unknown)" * bool(ceiling.unknown)
        side, edge = ("right", ceiling.low) if ceiling.low > 0.5 * widest / 100 else ("left", 0.0)
        ax.text(100 * edge, -0.85, f" {label} ", ha=side, va="center", color=VERMILION)
        ax.set_ylim(top=-1.3)
    ax.set_xlim(0, widest * (1.45 if summary["capped"].any() else 1.14))
    ax.set_xticks([tick for tick in ax.get_xticks() if tick <= min(100, ax.get_xlim()[1])])

    close = np.count_nonzero(high >= low[best]) > 1
    verb = "wins" if len(names) == 1 else "leads narrowly, at" if close else "wins most often:"
    finding = f"{names[best]} {verb} {rate[best]:.1f}% of games"
    if np.count_nonzero(rate == rate[best]) > 1:
        finding = f"The lead is shared, at {rate[best]:.1f}% of games"
    return _finish(ax, title or finding, f"Games won (%), with 95% intervals\n{basis}")


def differences(rows: list[Difference], basis: str, ax: Axes | None, title: str | None) -> Axes:
    gain, low, high = 100 * np.array([(row.estimate, row.low, row.high) for row in rows]).T
    ax = _rows(ax, [row.first for row in rows])
    colours = [BLUE if row.low > 0 else VERMILION if row.high < 0 else GREY for row in rows]
    ax.axvline(0, color="black", linewidth=0.8)
    ax.scatter(gain, range(len(rows)), color=colours, s=24, zorder=3)
    _intervals(ax, low, high, [f"{points:+.1f}" for points in gain], colours)
    left, right = min(low.min(), 0), max(high.max(), 0)
    ax.set_xlim(left - 0.05 * (right - left), right + 0.16 * (right - left))

    baseline, best = rows[0].second, rows[int(gain.argmax())]
    finding = f"Nothing here clearly beats {baseline}"
    if better := colours.count(BLUE):
        finding = (
            f"{better} of {len(rows)} clearly beat {baseline}, by up to {gain.max():.1f} points"
        )
        if len(rows) == 1:
            finding = f"{best.first} beats {baseline} by {gain.max():.1f} points"
    label = f"Win rate minus that of {baseline} (points), with paired 95% intervals\n{basis}"
    return _finish(ax, title or finding, label)


def foundations(
    cards: dict[str, NDArray[np.int32]], basis: str, ax: Axes | None, title: str | None
) -> Axes:
    ax = _axes(ax, 4)
    lines = []
    styles = cycle(product(("-", "--", ":"), LINES))
    for counts, (style, colour) in zip(cards.values(), styles, strict=False):
        reached = np.bincount(counts, minlength=53)[::-1].cumsum()[::-1] / len(counts)
        lines += ax.plot(100 * reached, linestyle=style, color=colour, linewidth=2)
    for text in ax.legend(lines, list(cards), frameon=False).get_texts():
        text.set_parse_math(False)
    ax.set(xlim=(0, 52), ylim=(0, 101), xticks=[0, 13, 26, 39, 52])
    ax.set_ylabel("Games that get at least that far (%)")
    ax.grid(color="#e8e8e8")

    not_won = np.concatenate([counts[counts < 52] for counts in cards.values()])
    finding = "Every game was won"
    if len(not_won):
        half = np.quantile(not_won, 0.5, method="inverted_cdf")
        finding = f"Half of the games not won stop at {half:.0f} cards or fewer"
    return _finish(ax, title or finding, f"Cards on the foundations\n{basis}")


def _axes(ax: Axes | None, height: float) -> Axes:
    import matplotlib.pyplot as plt

    return ax or plt.subplots(figsize=(7.5, height), layout="constrained")[1]


def _rows(ax: Axes | None, names: list[str]) -> Axes:
    """Axes with a labelled row for each name, from the top down."""
    ax = _axes(ax, 1.5 + 0.38 * len(names))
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
        ax.annotate(label, (end, row), (6, 0), textcoords="offset points", va="center_baseline")


def _finish(ax: Axes, title: str, label: str) -> Axes:
    ax.set_title(title, fontweight="bold", fontsize=11, parse_math=False)
    ax.set_xlabel(label, parse_math=False)
    ax.spines[["top", "right"]].set_visible(False)
    return ax
