"""Win rate against effort: python tools/lookahead_runs.py [--draw 1 3]

It rewrites the runs stored for the lessons and the plot in the manual. With an empty ``--draw``
it only reports on the stored runs and redraws the plot.
"""

import argparse
from functools import reduce
from pathlib import Path

import matplotlib.pyplot as plt

from klondike import Results, Rules, compare, strategies
from klondike.experiments.plots import BLUE, GREY, VERMILION

ROOT = Path(__file__).parent.parent
EFFORTS = (1, 10, 100, 1000)
DEALS = {1: 1000, 3: 2000}  # by draw
PUBLISHED = 47.58  # per cent, in draw 3: the README of vuonghy2442/lonelybot


def stored(draw: int) -> Path:
    return ROOT / "notebooks" / "data" / f"lookahead-draw{draw}.json"


def play(draw: int) -> None:
    runs = []
    for effort in EFFORTS:
        player = {f"effort {effort}": strategies.lookahead(effort)}
        runs.append(compare(player, DEALS[draw], Rules(draw)))
    stored(draw).parent.mkdir(exist_ok=True)
    reduce(Results.join, runs).save(stored(draw))


def report() -> None:
    figure, ax = plt.subplots(figsize=(7, 4.6), layout="constrained")
    best = {}
    for draw, colour, marker in ((1, BLUE, "o"), (3, VERMILION, "s")):
        expert = compare(strategies.expert, DEALS[draw], Rules(draw), progress=False)
        results = Results.load(stored(draw)).join(expert)
        top = f"effort {EFFORTS[-1]}"
        print(results, f"the longest game has {results.games.moves.max()} moves", sep="\n")
        print(results.difference(top, "expert"), results.difference(top, "effort 1"), sep="\n")

        summary = 100 * results.summary()
        rate, low, high = (summary[name].to_numpy()[:-1] for name in ("win_rate", "low", "high"))
        label, best[draw] = f"draw {draw}, {DEALS[draw]:,} deals", rate[-1]
        spread = [rate - low, high - rate]
        ax.errorbar(EFFORTS, rate, spread, color=colour, marker=marker, capsize=3)
        ax.text(EFFORTS[0] * 1.15, low[0] - 1, label, color=colour, va="top", weight="bold")
        level = summary["win_rate"]["expert"]
        ax.axhline(level, color=colour, linestyle=":")
        ax.text(EFFORTS[-1], level + 0.6, f"expert, draw {draw}", color=colour, ha="right")
    ax.axhline(PUBLISHED, color=GREY, linestyle="--")
    label = f"best published, draw 3: {PUBLISHED:.1f}%"
    ax.text(EFFORTS[-1], PUBLISHED - 1, label, color=GREY, ha="right", va="top")
    ax.set_xscale("log")
    ax.set_xticks(EFFORTS, [f"{effort:,}" for effort in EFFORTS])
    ax.minorticks_off()
    ax.set_xlabel(
        "Effort: imagined games for a close decision\nUnlimited passes, take-back allowed"
    )
    ax.set_ylabel("Games won (%), with 95% intervals")
    ax.set_title(f"Lookahead reaches {best[1]:.0f}% in draw 1 and {best[3]:.0f}% in draw 3")
    ax.spines[["top", "right"]].set_visible(False)
    figure.savefig(ROOT / "docs" / "images" / "lookahead.png", dpi=110)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--draw", type=int, nargs="*", choices=DEALS, default=list(DEALS))
    for chosen in parser.parse_args().draw:
        play(chosen)
    report()
