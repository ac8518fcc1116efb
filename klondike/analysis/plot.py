"""A review's plot: the chance as a staircase, each rise and fall coloured by its cause."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING

from klondike.experiments.plots import BLUE, GREEN, GREY, VERMILION, WIDTH

if TYPE_CHECKING:
    from matplotlib.axes import Axes

    from klondike.analysis.reviews import Review

SIZE = WIDTH, 4.6  # inches
_BAND = 105, 110  # where hindsight is drawn, above the chances

_ENGLISH = {  # a board has these in each of its languages
    "title": "From {start}% to {end}%: choices {choices} points, cards {cards}",
    "x": "Move\n{game}",
    "y": "Lookahead's chance of a win (%)",
    "choice": "What a choice cost",
    "luck": "What the new cards did",
    "winnable": "Winnable, seeing every card",
    "unwinnable": "Not winnable, even so",
    "unknown": "The solver could not tell",
    "mark": "Move {number}, {move}, cost about {cost} points. Better: {better}",
}


def english(key: str, /, **values: object) -> str:
    return _ENGLISH[key].format(**values)


def draw(review: Review, ax: Axes | None, say: Callable[..., str], title: str | None) -> Axes:
    """``say`` words the labels, as ``english`` does."""
    if ax is None:
        import matplotlib.pyplot as plt

        ax = plt.subplots(figsize=SIZE, layout="constrained")[1]
    table, game = review.table, review.game
    before, after = 100 * table["before"], 100 * table["chance"]
    chosen, end = before + 100 * table["choice"], len(table) + 1
    xs, ys = range(end + 1), [100 * review.start, *after]
    ax.stairs(ys, xs, fill=True, color="#eeeeee")
    ax.stairs(ys, xs, baseline=None, color=GREY, linewidth=1)
    ax.vlines(table.index, chosen, after, BLUE, linewidth=1.5, label=say("luck"), zorder=3)
    ax.vlines(table.index, before, chosen, VERMILION, linewidth=3.5, label=say("choice"))
    _hindsight(ax, review, say)
    for rank, mark in enumerate(review.marks, 1):
        values = {"number": mark.number, "move": mark.move, "better": mark.better}
        label = say("mark", cost=round(100 * mark.cost), **values)
        place = mark.number, chosen[mark.number] - 5
        ax.scatter(*place, 70, "black", marker=f"${rank}$", linewidths=0.4, label=label, zorder=4)

    name = "" if game.deal.seed is None else f"deal {game.deal.seed}; "
    ax.set(xlim=(0, end), ylim=(-10, _BAND[1]), yticks=range(0, 101, 25))
    ax.set(xlabel=say("x", game=f"{name}{game.rules}"), ylabel=say("y"))
    ax.locator_params("x", integer=True)
    ax.set_title(title or say("title", **review.points()), weight="bold", size=11, parse_math=False)
    ax.spines[["top", "right"]].set_visible(False)
    ax.legend(loc="upper center", bbox_to_anchor=(0.5, -0.22), ncols=2, frameon=False, fontsize=9)
    return ax


def _hindsight(ax: Axes, review: Review, say: Callable[..., str]) -> None:
    verdict, index, end = review.hindsight.verdict, review.hindsight.index, len(review.table) + 1
    lost_at = index + 1 if index is not None else end if verdict == "still winnable" else 0
    rest = ("unknown", "white", "..") if verdict == "unknown" else ("unwinnable", "#cccccc", "//")
    for left, right, (name, colour, hatch) in (
        (0, lost_at, ("winnable", GREEN, "")),
        (lost_at, end, rest),
    ):
        if left < right:
            ax.fill_between([left, right], *_BAND, fc=colour, hatch=hatch, lw=0, label=say(name))
