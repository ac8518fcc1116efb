"""The lessons' plots: colours, axes and labels. You need not read this to follow a lesson.

Nothing is measured here. Each function is given figures that a lesson has worked out, and shows
them. A share is a number from 0 to 1, and is shown as a percentage or in percentage points.
"""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from itertools import cycle
from typing import TYPE_CHECKING

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd

if TYPE_CHECKING:
    from matplotlib.axes import Axes

    from klondike import Difference, Game, Move, Results, Rules, Verdicts

# From Okabe and Ito's palette, which colour-blind readers can tell apart.
BLUE, ORANGE, GREEN, PINK, GREY = "#0072B2", "#D55E00", "#009E73", "#CC79A7", "#BBBBBB"
STYLES = (ORANGE, "s"), (GREEN, "^"), (PINK, "v")


def points(share: float) -> str:
    """0.0162 as "+1.62". A tiny number gets the digits that it needs to show its sign."""
    digits = 2
    while round(100 * share, digits) == 0 and digits < 6:
        digits += 1
    return "0.00" if round(100 * share, digits) == 0 else f"{100 * share:+.{digits}f}"


def gain(gap: Difference) -> str:
    """A difference and its interval in points, short enough for a table."""
    return f"{points(gap.estimate)} ({points(gap.low)} to {points(gap.high)})"


def _axes(height: float = 3.5) -> Axes:
    return plt.subplots(figsize=(7.5, height), layout="constrained")[1]


def _finish(ax: Axes, title: str) -> None:
    ax.set_title(title, weight="bold")
    plt.show()


# For any lesson


def heaps(
    shares: Mapping[str, Sequence[float]],
    title: str,
    label: str,
    line: float | None = None,
    width: float = 1,
) -> None:
    """A histogram of each list of shares, on one scale, with bars that are ``width`` points wide.

    ``line`` is a share to mark in all of them.
    """
    height = 1 + 1.6 * len(shares)
    fig, _ = plt.subplots(len(shares), figsize=(7.5, height), sharex=True, layout="constrained")
    for ax, (name, heap) in zip(fig.axes, shares.items(), strict=True):
        percent = 100 * np.array(heap)
        edges = np.arange(np.floor(percent.min()) - 0.1, percent.max() + width, width)
        ax.hist(percent, edges.tolist(), color=BLUE, edgecolor="white")
        ax.set_ylabel(name)
        if line is not None:
            ax.axvline(100 * line, color=ORANGE)
    fig.axes[-1].set_xlabel(label)
    _finish(fig.axes[0], title)


def gains(
    trials: Sequence[Results],
    titles: Sequence[str] | None = None,
    title: str = "",
    beside: bool = False,
) -> None:
    """``plot_differences`` for several trials, on one scale. Each one's first name is its baseline.

    The plots stand one above the other, or ``beside`` each other if they have the same names.
    """
    height = 1.2 + 0.35 * max(len(trial.summary()) for trial in trials)
    if beside:
        fig, _ = plt.subplots(1, len(trials), figsize=(11, height), sharey=True)
    else:
        fig, _ = plt.subplots(len(trials), figsize=(7.5, height * len(trials)))
    fig.set_layout_engine("constrained", hspace=0.08)
    for row, (ax, trial) in enumerate(zip(fig.axes, trials, strict=True)):
        trial.plot_differences(trial.summary().index[0], ax, title=titles[row] if titles else None)
    limits = [limit for ax in fig.axes for limit in ax.get_xlim()]
    plt.setp(fig.axes, xlim=(min(limits), max(limits)))
    if title:
        fig.suptitle(title, size=14)
    plt.show()


# Lesson 2


def landings(tables: Mapping[str, Mapping[str, Sequence[int]]]) -> None:
    """For each shuffle, how often each card came to each place, as colours."""
    fig, _ = plt.subplots(1, len(tables), figsize=(9, 4.2), sharey=True, layout="constrained")
    for ax, (name, table) in zip(fig.axes, tables.items(), strict=True):
        counts = np.array(list(table.values()))
        image = ax.imshow(100 * (counts / counts.mean() - 1), cmap="RdBu_r", vmin=-40, vmax=40)
        ax.set_title(f"{name}: counts from {counts.min()} to {counts.max()}")
        ax.set_xlabel(f"Place after the shuffle\n{counts[0].sum():,} shuffles")
    fig.axes[0].set_ylabel("Card, in the deck's order (AC is 0, KS is 51)")
    fig.colorbar(image, label="More or less often than expected (%)")
    plt.show()


# Lesson 3


def settling(so_far: Sequence[float], results: Results) -> None:
    """The share of games won, after each game."""
    ax, last = _axes(), 100 * so_far[-1]
    ax.semilogx(range(1, len(so_far) + 1), 100 * np.array(so_far), BLUE, label="estimate so far")
    ax.axhspan(last - 1, last + 1, color=ORANGE, alpha=0.3, label="final estimate ± 1 point")
    ax.set(xlim=(5, len(so_far)), ylim=(max(0, last - 28), last + 22), ylabel="Games won (%)")
    ax.xaxis.set_major_formatter("{x:,.0f}")
    ax.set_xlabel(f"Games played (each mark is ten times the last)\n{results.rules}")
    ax.legend()
    _finish(ax, f"After {len(so_far):,} games, the estimate is {last:.1f}%")


def intervals(ends: Sequence[tuple[float, float]], truth: float, label: str) -> None:
    """A line for each interval, dotted if it misses the truth."""
    ax, (low, high) = _axes(), 100 * np.array(ends).T
    caught = (low <= 100 * truth) & (100 * truth <= high)
    hits, misses = np.flatnonzero(caught), np.flatnonzero(~caught)
    ax.vlines(hits + 1, low[hits], high[hits], BLUE, "-", lw=2.5, label="catches")
    ax.vlines(misses + 1, low[misses], high[misses], ORANGE, ":", lw=2.5, label="misses")
    ax.axhline(100 * truth, color="black", label="the truth")
    ax.set(xlabel=label, ylabel="Win rate (%), 95% interval")
    ax.figure.legend(loc="outside right upper")
    _finish(ax, f"{len(hits)} of {len(ends)} intervals catch the truth")


# Lesson 4


def best_single_tips(trials: Sequence[Results], tips: Sequence[str]) -> None:
    """Each player's gain on the control. The title names each trial's best of ``tips``."""
    best = [trial.summary()["win_rate"][list(tips)].idxmax() for trial in trials]
    rules = [str(trial.rules) for trial in trials]
    draws = [f"{tip} in {words.split(',')[0]}" for tip, words in zip(best, rules, strict=True)]
    gains(trials, rules, f"The best single tip is {', and '.join(draws)}", beside=True)


# Lessons 5 and 11


def growth(lines: Sequence[int], positions: Sequence[int], caption: str) -> None:
    """The counts at a depth of 1, 2, 3 and so on."""
    ax, depths = _axes(), range(1, len(lines) + 1)
    ax.semilogy(depths, lines, "o-", color=ORANGE, label="lines")
    ax.semilogy(depths, positions, "s-", color=BLUE, label="different positions")
    ax.yaxis.set_major_formatter("{x:,.0f}")
    ax.set(xlabel=f"Moves from the start\n{caption}", ylabel="Count (logarithmic scale)")
    ax.legend()
    _finish(ax, f"{lines[-1]:,} lines end in {positions[-1]:,} positions")


def against_published(samples: Sequence[Verdicts], published: pd.DataFrame) -> None:
    """Our intervals beside those of a table that has a share and a margin for each set of rules."""
    ax = _axes(3)
    for row, ours in enumerate(samples):
        ax.hlines(row - 0.1, 100 * ours.low, 100 * ours.high, BLUE, linewidth=10)
        if str(ours.rules) in published.index:
            share, margin = published.loc[str(ours.rules)].to_numpy()
            ax.hlines(row + 0.1, share - margin, share + margin, ORANGE, linewidth=10)
    labels = [f"{ours.rules}\n{ours.deals:,} deals" for ours in samples]
    ax.set(ylim=(len(samples) - 0.5, -0.5), yticks=range(len(samples)), yticklabels=labels)
    ax.set_xlabel("Deals that can be won (%), as 95% intervals")
    ax.legend(["ours", "Blake and Gent"], loc="lower right")
    shares = " and ".join(f"{ours.share:.0%}" for ours in samples)
    _finish(ax, f"Our solver wins {shares} of the deals")


def verdicts(samples: Sequence[Verdicts]) -> None:
    """A bar for each set of rules, divided among the three answers."""
    counts = [(each.winnable, each.unknown, each.unwinnable) for each in samples]
    names = [str(each.rules) for each in samples]
    table = pd.DataFrame(counts, names, ["winnable", "unknown", "unwinnable"])
    percent, ax = 100 * table.div(table.sum(axis=1), axis=0), _axes(3)
    percent.plot.barh(ax=ax, stacked=True, color=[BLUE, GREY, ORANGE], width=0.7)
    ax.set(xlim=(0, 100), xlabel=f"Share of the same {samples[0].deals:,} deals (%)")
    ax.invert_yaxis()
    ax.legend(loc="upper left", bbox_to_anchor=(1, 1), frameon=False)
    kindest, harshest = percent["winnable"].max(), percent["winnable"].min()
    _finish(ax, f"Proved winnable: from {kindest:.0f}% to {harshest:.0f}%")


def _curves(ax: Axes, places: Sequence[int], trials: Mapping[str, Results]) -> None:
    """A line for each trial through its win rates, with a band for their intervals."""
    for (name, trial), (colour, marker) in zip(trials.items(), cycle(STYLES)):
        percent = 100 * trial.summary()[["win_rate", "low", "high"]]
        ax.plot(places, percent["win_rate"], color=colour, marker=marker, label=name)
        ax.fill_between(places, percent["low"], percent["high"], color=colour, alpha=0.2, lw=0)


def by_draw(
    solved: Mapping[str, Verdicts], published: pd.DataFrame, played: Mapping[str, Results]
) -> None:
    """What can be won and what each player wins, against the cards that a draw turns."""
    ax, samples = _axes(4.5), list(solved.values())
    cards = [each.rules.draw for each in samples]
    share, low, high = 100 * np.array([(each.share, each.low, each.high) for each in samples]).T
    ax.plot(cards, share, "o-", color=BLUE, label="our solver")
    ax.fill_between(cards, low, high, color=BLUE, alpha=0.2, linewidth=0)
    theirs = published["share"].reindex([str(each.rules) for each in samples])
    ax.plot(cards, theirs, "x", color="black", label="Blake and Gent's solver")
    _curves(ax, cards, played)

    name, trial = next(iter(played.items()))
    sizes = f"{samples[0].deals:,} deals solved, and {trial.deals:,} played"
    ax.set_xlabel(f"Cards turned by a draw\n{sizes}")
    ax.set(ylabel="Deals won (%), with 95% intervals", ylim=(0, 100))
    ax.legend()
    does = trial.summary()["win_rate"].iloc[-1]
    _finish(ax, f"In draw {cards[-1]}, {share[-1]:.0f}% can be won, and the {name} wins {does:.0%}")


# Lesson 7


def lead_so_far(
    means: Mapping[int, float], margins: Mapping[int, float], one: Move, other: Move, game: Game
) -> None:
    """One move's mean lead over another, with its interval, by the number of samples."""
    ax, mean, margin = _axes(), pd.Series(means), pd.Series(margins)
    ax.plot(mean, color=BLUE)
    ax.fill_between(mean.index, mean - margin, mean + margin, color=BLUE, alpha=0.2, linewidth=0)
    ax.axhline(0, color="black", linewidth=0.8)
    ax.set_xlabel(f"Samples so far\ndeal {game.deal.seed}; {game.rules}")
    ax.set_ylabel(f"Cards turned up: {one} minus {other}")
    better = one if mean.iloc[-1] > 0 else other
    _finish(ax, f"{better} turns up {abs(mean.iloc[-1]):.1f} more cards on average")


def lost_games(splits: Sequence[Mapping[str, float]], samples: Sequence[Verdicts]) -> None:
    """A bar for each sample of deals, in shares from the games won to the hopeless deals."""
    names = [each.caption.replace("; ", "\n") for each in samples]
    percent, ax = 100 * pd.DataFrame(splits, names), _axes(2.6)
    percent.plot.barh(ax=ax, stacked=True, color=["#56B4E9", "#E69F00", GREY, PINK], width=0.7)
    for bars in ax.containers:
        ax.bar_label(bars, fmt="{:z.0f}", label_type="center")  # type: ignore[arg-type]
    widest_margin = 100 * 1.96 * np.sqrt(0.5 * 0.5 / min(each.deals for each in samples))
    ax.set(xlim=(0, 100), xlabel=f"Deals (%), each within about {widest_margin:.0f} points")
    ax.invert_yaxis()
    ax.legend(loc="upper left", bbox_to_anchor=(1, 1), frameon=False)
    hopeless = [f"{s.unwinnable / s.deals:.0%} in draw {s.rules.draw}" for s in samples]
    _finish(ax, f"Proved hopeless: {', '.join(hopeless)}")


# Lesson 10


def learning_curves(exams: Mapping[str, Results], rivals: Results) -> None:
    """Each exam has a player for each stage of an agent's training, named by its games so far."""
    ax = _axes(4)
    rates = pd.DataFrame({name: exam.summary()["win_rate"] for name, exam in exams.items()})
    _curves(ax, range(len(rates)), exams)
    ax.set_xticks(range(len(rates)), rates.index)
    for name, rate in rivals.summary()["win_rate"].items():
        ax.axhline(100 * rate, color="grey", linestyle=":", zorder=0)
        ax.text(1.01, 100 * rate, str(name), transform=ax.get_yaxis_transform(), va="center")
    ax.set_xlabel(f"Games of training, doubling at each step\ntested on {rivals.caption}")
    ax.set_ylabel("Games won (%), with 95% intervals")
    ax.legend(frameon=False, loc="lower right")
    first, last = rates.iloc[0].mean(), rates.iloc[-1].mean()
    _finish(ax, f"Rewards alone take the agents from {first:.0%} to {last:.0%}")


def weights(models: Mapping[str, Sequence[float]], names: Sequence[str]) -> pd.DataFrame:
    """A table with a row for each feature, and a column for each model's weights."""
    table = pd.DataFrame(dict(models), index=list(names))
    return table.round(1) + 0  # adding 0 takes the sign off a zero


# Lesson 13


def single_gains(gains: Sequence[int], caption: str) -> None:
    """How often a game brings each number of dollars."""
    ax, shares = _axes(), 100 * pd.Series(gains).value_counts(normalize=True)
    ax.bar(shares.index, shares, width=4, color=BLUE)
    ax.axvline(float(np.mean(gains)), color=ORANGE, linestyle="--", label="the mean")
    ax.set(xlabel=f"Dollars gained in one game\n{caption}", ylabel="Games (%)")
    ax.legend()
    _finish(ax, f"{np.mean(np.array(gains) < 0):.0%} of games lose money")


def purses(totals: Sequence[Sequence[int]], latest: int, rules: Rules) -> None:
    """The first 50 gamblers' totals, the mean of all, and the one ahead after game ``latest``."""
    ax, table = _axes(4), np.array(totals)
    games = np.arange(1, table.shape[1] + 1)
    ax.plot(games, table[:50].T, color=GREY, linewidth=0.6)
    ax.lines[0].set_label(f"{len(table[:50])} of the gamblers")
    ax.plot(games, table.mean(axis=0), "--", color=BLUE, linewidth=2, label="the mean of all")
    ax.plot(games, table[table[:, latest - 1].argmax()], color=ORANGE, label="the last to be ahead")
    ax.axhline(0, color="black", linewidth=0.8)
    ax.set(xlabel=f"Games played\n{len(table):,} gamblers; {rules}", ylabel="Dollars so far")
    ax.legend(loc="lower left")
    _finish(ax, f"The last time that anyone is ahead is game {latest:,}")


def resamples(means: Sequence[float], low: float, high: float, games: int, rules: Rules) -> None:
    """The heap of a bootstrap's means, with its interval shaded."""
    ax = _axes(2.8)
    ax.hist(means, bins=40, color=BLUE)
    ax.axvspan(low, high, color=GREY, alpha=0.4, zorder=0)
    ax.set(
        xlabel=f"Mean gain of a resample (dollars); grey is the middle 95%\n{rules}",
        ylabel="Resamples",
    )
    _finish(ax, f"{games:,} games: from {low:+z.1f} to {high:+z.1f} dollars a game")


# Lesson 12


def decisions(
    sizes: Sequence[int], curves: Mapping[str, Sequence[float]], repeats: int, rules: Rules
) -> None:
    """How often a decision is right, against the number of samples, for each way to take them."""
    ax = _axes(4)
    for (name, shares), (colour, marker) in zip(curves.items(), cycle(((BLUE, "o"), *STYLES))):
        share = np.array(shares)
        margin = 1.96 * np.sqrt(share * (1 - share) / repeats)
        ax.semilogx(sizes, 100 * share, color=colour, marker=marker, label=name)
        low, high = 100 * (share - margin), 100 * (share + margin)
        ax.fill_between(sizes, low, high, color=colour, alpha=0.2, linewidth=0)
    ax.set_xticks(sizes, [str(size) for size in sizes])
    ax.minorticks_off()
    ax.set(ylabel="Right decisions (%), with 95% intervals", ylim=(0, 100))
    ax.set_xlabel(f"Samples for each move\n{repeats:,} decisions in one position; {rules}")
    ax.legend(loc="lower right")
    ends = ", and ".join(f"{shares[-1]:.0%} with {name}" for name, shares in curves.items())
    _finish(ax, f"Right at {sizes[-1]:,}: {ends}")
