"""A review's plot: the chance as a staircase, each rise and fall coloured by its cause."""

import textwrap
from itertools import groupby

import pandas as pd
from matplotlib.axes import Axes
from matplotlib.font_manager import FontProperties
from matplotlib.transforms import offset_copy

from klondike.experiments.plots import BLUE, GREEN, GREY, VERMILION
from klondike.languages.catalogue import Words

SIZE = 5, 5.8  # inches. It is narrow, so that its text can still be read on a phone
_FONT_SIZE, _TITLE_WIDTH = 11, 46  # points, and letters
_BAND = 105, 110  # where hindsight is drawn, above the chances
_HINDSIGHT = {
    True: ("winnable", GREEN, ""),
    False: ("unwinnable", "#cccccc", "//"),
    None: ("unknown", "white", ".."),
}


def draw(
    ax: Axes, table: pd.DataFrame, start: float, winnable: list[bool | None], words: Words
) -> None:
    """``table`` is a review's, and ``winnable`` the solver's verdict on each of its positions."""
    before, after = 100 * table["before"], 100 * table["chance"]
    chosen, end = before + 100 * table["choice"], len(table) + 1
    xs, ys = range(end + 1), [100 * start, *after]
    ax.stairs(ys, xs, fill=True, color="#eeeeee")
    ax.stairs(ys, xs, baseline=None, color=GREY, linewidth=1)
    ax.vlines(table.index, chosen, after, BLUE, linewidth=1.5, label=words("plot.luck"), zorder=3)
    ax.vlines(table.index, before, chosen, VERMILION, linewidth=3.5, label=words("plot.choice"))
    for number in table["better"].dropna().index:
        place = number, chosen[number] - 2
        ax.annotate(str(number), place, ha="center", va="top", size=_FONT_SIZE, weight="bold")
    for verdict, positions in groupby(range(end), winnable.__getitem__):
        (name, colour, hatch), numbers = _HINDSIGHT[verdict], list(positions)
        span, label = [numbers[0], numbers[-1] + 1], words(f"plot.{name}")
        ax.fill_between(span, *_BAND, fc=colour, hatch=hatch, lw=0, label=label)

    ax.set(xlim=(0, end), ylim=(-12, _BAND[1]), yticks=range(0, 101, 25))
    ax.set_xlabel(words("plot.x"), size=_FONT_SIZE)
    ax.set_ylabel(words("plot.y"), size=_FONT_SIZE)
    ax.locator_params("x", integer=True, nbins=6)
    ax.tick_params(labelsize=_FONT_SIZE)
    ax.spines[["top", "right"]].set_visible(False)


def explain(ax: Axes, sentences: list[str], caption: str) -> None:
    """Put some sentences above the plot, and a caption and the legend below it."""
    title = "\n".join(textwrap.fill(sentence, _TITLE_WIDTH) for sentence in sentences)
    ax.set_title(title, weight="bold", size=_FONT_SIZE, parse_math=False)
    # In inches: a share of the axes' height would change as the layout makes room, and be cut off.
    below = offset_copy(ax.transAxes, ax.figure.figure, y=-0.5)
    legend = ax.legend(
        loc="upper center", bbox_to_anchor=(0.45, 0), bbox_transform=below, fontsize=_FONT_SIZE
    )
    legend.set_title(textwrap.fill(caption, _TITLE_WIDTH), FontProperties(size=_FONT_SIZE))
