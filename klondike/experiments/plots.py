"""The plots of a comparison. Each has a title that states its finding, and says what it rests on.

Names and titles are the user's text, so none is read as mathematics.
"""

from __future__ import annotations

import textwrap
from collections.abc import Mapping, Sequence
from itertools import cycle, product
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from klondike.experiments.outcomes import WON
from klondike.experiments.statistics.intervals import WINS, Difference, Scale
from klondike.experiments.verdicts import Verdicts
from klondike.languages.catalogue import Words, say

if TYPE_CHECKING:
    from matplotlib.axes import Axes

# From Okabe and Ito's palette, which colour-blind readers can tell apart.
BLUE, VERMILION, GREEN, SKY, GREY = "#0072B2", "#D55E00", "#009E73", "#56B4E9", "#666666"
LINES = (BLUE, VERMILION, GREEN, "#CC79A7", "#E69F00", "black")
BARS = (SKY, "#E69F00", GREEN, "#CC79A7", BLUE, VERMILION, "#BBBBBB")
DASHES = ("-", "--", ":", "-.", (0, (8, 2)), (0, (4, 1, 1, 1, 1, 1)), (0, (1, 3)))

WIDTH, TEXT_WIDTH = 7.5, 6.2  # inches: the narrowest figure, and the longest line of a title
LEGEND_INSIDE = 6  # more names than this would cover the lines

Place = tuple[Any, str]  # a row's label and, if the row is a group, the name of one member


def bars(
    table: pd.DataFrame,
    ceiling: Verdicts | None,
    caption: str,
    ax: Axes | None,
    title: str,
    scale: Scale = WINS,
) -> Axes:
    """``table`` has means and their low and high, by name or by Place, and may count the capped."""
    means, low, high = scale.factor * table.filter(["win_rate", "mean", "low", "high"]).to_numpy().T
    scale = scale.fine_enough(min(high - low))
    capped = table.get("capped", 0 * means)
    labels = [
        scale.figure(mean / scale.factor) + (f" ({say('results.capped_bar', n=n)})" if n else "")
        for mean, n in zip(means, capped, strict=True)
    ]
    places = [key if isinstance(key, tuple) else (str(key), "") for key in table.index]
    ax, heights, colours = _rows(ax, places)
    thickness = 0.8 / len(colours) if len(colours) > 1 else 0.62
    ax.barh([*heights.values()], means, thickness, color=[colours[name] for _, name in places])
    _intervals(ax, [*heights.values()], low, high, labels, ["black"] * len(places))
    ax.set_ylabel(str(table.index.names[0] or "") if any(colours) else "", parse_math=False)
    left, right = min(low.min(), 0), max(high.max(), 0)
    if ceiling is not None:
        right = max(right, 100 * ceiling.high)
        ax.axvspan(100 * ceiling.low, 100 * ceiling.high, color=VERMILION, alpha=0.18, linewidth=0)
        ax.axvline(100 * ceiling.share, color=VERMILION, linestyle="--")
        label = say("results.ceiling_line", share=ceiling.share)
        if ceiling.unknown:
            label += f" ({say('results.unknown', n=ceiling.unknown)})"
        side, edge = ("right", ceiling.low) if ceiling.share > right / 200 else ("left", 0.0)
        ax.text(100 * edge, -0.85, f" {label} ", ha=side, va="center", color=VERMILION)
        ax.set_ylim(top=-1.3)
    room = (right - left) * (0.45 if any(capped) else 0.14) or 1  # for the labels
    ax.set_xlim(left - room if left < 0 else 0, right + room)
    if scale.is_share:
        ax.set_xticks([tick for tick in ax.get_xticks() if tick <= min(100, ax.get_xlim()[1])])
    elif left < 0:
        ax.axvline(0, color="black", linewidth=0.8)
    return _finish(ax, title, scale.say("axis", unit=" (%)" * scale.is_share), caption)


def differences(
    gaps: Mapping[Place, Difference],
    places: list[Place],
    caption: str,
    ax: Axes | None,
    title: str | None,
    scale: Scale,
    baseline: str,
) -> Axes:
    """In a group the baseline keeps its place, so that each strategy has its usual colour."""
    rows = list(gaps.values())
    gain, low, high = scale.factor * np.array([(r.estimate, r.low, r.high) for r in rows]).T
    scale = scale.fine_enough(min(high - low))
    ax, height, colour = _rows(ax, [place for place in places if place[1] or place in gaps])
    heights, colours = [height[place] for place in gaps], [colour[name] for _, name in gaps]
    if len(colour) == 1:
        colours = [BLUE if row.low > 0 else VERMILION if row.high < 0 else GREY for row in rows]
    ax.axvline(0, color="black", linewidth=0.8)
    ax.scatter(gain, heights, color=colours, s=24, zorder=3)
    _intervals(ax, heights, low, high, [scale.gap(row.estimate) for row in rows], colours)
    left, right = min(low.min(), 0), max(high.max(), 0)
    room = 0.16 * (right - left) or 1  # for the labels
    ax.set_xlim(left - (1.7 if any(high < 0) else 0.3) * room, right + room)

    better = [row for row in rows if row.low > 0]
    best = max(better or rows, key=lambda row: row.estimate)
    kind = "none_better" if not better else "one_better" if len(rows) == 1 else "some_better"
    lead = scale.in_points(scale.gap(best.estimate, sign="-"))
    values = {"name": best.first, "baseline": baseline, "gap": lead}
    finding = scale.say(kind, n=len(better), total=len(rows), **values)
    unit = f" ({say('results.points_unit')})" * scale.is_share
    return _finish(ax, title or finding, scale.say("difference_axis", unit=unit, **values), caption)


def foundations(
    cards: Mapping[str, NDArray[np.int32]],
    places: Sequence[Place],
    caption: str,
    ax: Axes | None,
    title: str,
) -> Axes:
    """Where there are several strategies under several rules, each set of rules has its dash."""
    names = list(cards)
    beside = len(names) > LEGEND_INSIDE or _inches(names) > TEXT_WIDTH / 3
    ax = _axes(ax, max(4, 1.2 + 0.24 * len(names)), _inches(names) + 1.6 if beside else 0)
    dashes, colours = _assign(places, 0, DASHES), _assign(places, 1, LINES)
    styles = [(dashes[row], colours[name]) for row, name in places if name]
    styles, lines = styles or list(product(DASHES, LINES)), []
    for counts, (dash, colour) in zip(cards.values(), cycle(styles)):
        reached = np.bincount(counts, minlength=WON + 1)[::-1].cumsum()[::-1] / len(counts)
        lines += ax.plot(100 * reached, linestyle=dash, color=colour, linewidth=2)
    _legend(ax, lines, names, beside, handlelength=4 if beside else 2)
    ax.set(xlim=(0, WON), ylim=(0, 101), xticks=range(0, WON + 1, 13))
    ax.set_ylabel(say("results.reached_axis"))
    ax.grid(color="#e8e8e8")
    return _finish(ax, title, say("results.cards_axis"), caption)


def _assign(places: Sequence[Place], part: int, styles: Sequence[Any]) -> dict[str, Any]:
    """A style for each row's label (part 0), or for each colour's name (part 1)."""
    return dict(zip(dict.fromkeys(place[part] for place in places), cycle(styles)))


def _axes(ax: Axes | None, height: float, margin: float) -> Axes:
    """The user's axes, or a figure with a ``margin`` for names beside a full-width plot."""
    import matplotlib.pyplot as plt
    from matplotlib import axes

    if ax is not None and not isinstance(ax, axes.Axes):
        raise TypeError(f"ax must be Matplotlib's axes, not {ax!r}: write measure= or by= in full")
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


def _rows(ax: Axes | None, places: list[Place]) -> tuple[Axes, dict[Place, float], dict[str, Any]]:
    """Axes with labelled rows, from the top down; each place's height; and each name's colour."""
    from matplotlib import colormaps
    from matplotlib.patches import Patch

    rows, names = (_assign(places, part, range(len(places))) for part in (0, 1))
    shades = colormaps["viridis"](np.linspace(0.3, 1, len(names)))
    colours = _assign(places, 1, BARS if len(names) <= len(BARS) else list(shades))
    count = len(rows) * len(names)
    height = 1.5 + 0.38 * min(count, 10) + 0.24 * max(count - 10, 0)
    legend = _inches([*names]) + 0.8 if any(names) else 0
    labels = [str(row) for row in rows]
    ax = _axes(ax, height, _inches(labels) + 0.4 + legend)
    ax.set_yticks(range(len(rows)), labels, parse_math=False)
    ax.set_ylim(len(rows) - 0.4, -0.6)
    ax.tick_params(left=False)
    ax.grid(axis="x", color="#e8e8e8")
    ax.set_axisbelow(True)
    if legend:
        _legend(ax, [Patch(color=colour) for colour in colours.values()], [*names], beside=True)
    offsets = {name: 0.8 * ((i + 0.5) / len(names) - 0.5) for name, i in names.items()}
    return ax, {(row, name): rows[row] + offsets[name] for row, name in places}, colours


def _legend(ax: Axes, marks: Sequence[Any], names: list[str], beside: bool, **more: Any) -> None:
    more |= {"loc": "upper left", "bbox_to_anchor": (1.01, 1)} if beside else {}
    for text in ax.legend(marks, names, frameon=False, **more).get_texts():
        text.set_parse_math(False)


def _intervals(
    ax: Axes, heights: list[float], low: Any, high: Any, labels: list[str], colours: list[Any]
) -> None:
    """Each label stands at the end of its interval that is away from zero."""
    ax.hlines(heights, low, high, colours, linewidth=1.8)
    for label, left, right, height in zip(labels, low, high, heights, strict=True):
        end, shift, side = (left, -6, "right") if right < 0 else (right, 6, "left")
        text = ax.annotate(label, (end, height), (shift, 0), textcoords="offset points", ha=side)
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
