"""Fit klondike.chance's correction, and test it on other deals: python tools/odds_calibration.py

It rewrites klondike/odds/weights.json and the plot in the manual. Run it after any change to
lookahead, once lookahead_runs.py and vegas_runs.py have remade the stored runs. The second half of
each run's deals is for fitting, and the first half for testing.
"""

import argparse
import json
import math
import shelve
import tempfile
from collections.abc import Iterator, MutableMapping
from pathlib import Path
from typing import Any, NamedTuple

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd

from klondike import Game, Results, Rules, View, autoplay, strategies
from klondike.experiments.plots import BLUE, GREY, VERMILION
from klondike.odds.chances import WEIGHTS, Estimate, terms

ROOT = Path(__file__).parent.parent
EVERY = 25  # moves between the positions taken from a whole game

Row = dict[str, Any]
Kept = MutableMapping[str, list[Row]]


class Run(NamedTuple):
    """A stored run. Each pair says how many deals are fitted, and how many tested."""

    file: str
    player: str
    early: tuple[int, int]  # one position before the first choice; the run knows how it ends
    whole: tuple[int, int]  # played again, for positions all through the game


RUNS = [
    Run("lookahead-draw3", "effort 1000", (1000, 1000), (200, 500)),
    Run("lookahead-draw1", "effort 1000", (300, 500), (30, 100)),
    Run("vegas-draw3", "effort 100", (600, 400), (0, 0)),
    Run("vegas-draw1", "effort 100", (600, 400), (0, 0)),
]


def row(view: View, won: bool) -> Row:
    estimate = Estimate(view)
    known = {"won": float(won), "share": estimate.share, "certain": estimate.certain}
    return known | terms(estimate.outlook, estimate.share)


def early(rules: Rules, seed: int, won: bool) -> list[Row]:
    """With unlimited passes lookahead first looks through the stock. A third stop on the way."""
    draws = 0 if rules.passes else math.ceil(24 / rules.draw)
    if draws and seed % 3 == 0:
        draws = seed // 3 % draws
    return [row(Game.from_moves(seed, rules, ["draw"] * draws).view, won)]


def whole(rules: Rules, seed: int, won: bool) -> list[Row]:
    """Positions at fixed move numbers: a choice by the game's length would know its result."""
    game = autoplay(strategies.lookahead(), seed, rules)
    if game.view.won != won:
        raise SystemExit(f"deal {seed} no longer ends as stored: run lookahead_runs.py first")
    return [row(view, won) for view in game.views[seed % EVERY :: EVERY]]


def positions(testing: bool, kept: Kept) -> Iterator[Row]:
    """Those whose result is certain are left out, as they would flatter the calibration."""
    for run in RUNS:
        results = Results.load(ROOT / "notebooks" / "data" / f"{run.file}.json")
        won = results.games[results.games["strategy"] == run.player].set_index("deal")["won"]
        half = won.iloc[: len(won) // 2] if testing else won.iloc[len(won) // 2 :]
        for measure, count in ((early, run.early[testing]), (whole, run.whole[testing])):
            for seed in half.index[:count].tolist():
                key = f"{run.file} {measure.__name__} {seed}"
                if key not in kept:
                    kept[key] = measure(results.rules, seed, bool(won[seed]))
                source = {"rules": str(results.rules), "kind": measure.__name__, "deal": seed}
                yield from (source | each for each in kept[key] if not each["certain"])


def predict(table: pd.DataFrame, weights: "pd.Series[float]") -> "pd.Series[float]":
    return 1 / (1 + math.e ** -(table[list(weights.index)].fillna(0) @ weights))


def fit(table: pd.DataFrame) -> "pd.Series[float]":
    """Logistic regression, by Newton's method."""
    weights = pd.Series(0.0, list(WEIGHTS))
    x = table[list(WEIGHTS)].fillna(0).to_numpy()
    for _ in range(25):
        p = predict(table, weights).to_numpy()
        weights += np.linalg.solve(x.T * (p * (1 - p)) @ x, x.T @ (table["won"].to_numpy() - p))
    return weights.round(3)


def fifths(table: pd.DataFrame) -> pd.DataFrame:
    """In points. Positions of one deal share a result, so the interval counts deals."""
    rows = []
    for _, part in table.groupby(np.minimum(5 * table["chance"], 4).astype(int)):
        miss = part["won"] - part["chance"]
        by_deal = (miss - miss.mean()).groupby(part["deal"]).sum()
        margin = 196 * math.sqrt((by_deal**2).sum()) / len(part)
        said, won = 100 * part["chance"].mean(), 100 * part["won"].mean()
        rows.append((len(part), len(by_deal), said, won, won - said, margin))
    return pd.DataFrame(rows, columns=["positions", "deals", "said", "won", "miss", "margin"])


def report(table: pd.DataFrame) -> None:
    for (rules, kind), part in table.groupby(["rules", "kind"]):
        print(f"\n{rules}; {kind}", fifths(part).round(1).to_string(index=False), sep="\n")
    figure, axes = plt.subplots(1, 2, figsize=(9, 4.9), sharey=True, layout="constrained")
    for ax, draw, colour in zip(axes, (3, 1), (VERMILION, BLUE), strict=True):
        part = table[table["rules"] == str(Rules(draw))]
        bins = fifths(part)
        print(f"\n{Rules(draw)}; all", bins.round(1).to_string(index=False), sep="\n")
        ax.fill_between([0, 100], [-5, 95], [5, 105], color="#e8e8e8", label="within 5 points")
        ax.plot([0, 100], [0, 100], color=GREY, linewidth=0.8)
        ax.errorbar(bins["said"], bins["won"], bins["margin"], fmt="o", color=colour, capsize=3)
        worst = bins["miss"].abs().max()
        ax.set_title(f"Draw {draw}: the worst fifth is {worst:.1f} points off", weight="bold")
        basis = f"{len(part):,} positions of {part['deal'].nunique():,} unseen deals"
        ax.set_xlabel(f"chance(view) (%), by fifth of its range\n{basis}\n{Rules(draw)}")
        ax.set(xlim=(0, 100), ylim=(0, 100))
        ax.spines[["top", "right"]].set_visible(False)
    axes[0].set_ylabel("Games that lookahead won (%), with 95% intervals")
    axes[0].legend(frameon=False, loc="upper left")
    figure.savefig(ROOT / "docs" / "images" / "calibration.png", dpi=100)


def main(keep: str) -> None:
    with shelve.open(keep) as kept:
        weights = fit(pd.DataFrame(positions(False, kept)))
        text = json.dumps(weights.to_dict(), indent=2) + "\n"
        (ROOT / "klondike" / "odds" / "weights.json").write_text(text, "utf-8")
        print(text)
        tested = pd.DataFrame(positions(True, kept))
    report(tested.assign(chance=predict(tested, weights)))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--keep", help="a file for the measurements, so that a run can be resumed")
    with tempfile.TemporaryDirectory() as folder:
        main(parser.parse_args().keep or f"{folder}/measurements")
