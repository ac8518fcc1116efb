"""Fit klondike.chance's correction, and test it on other deals: python tools/odds_calibration.py

It rewrites klondike/analysis/weights.json and the plot in the manual. Run it after any change to
lookahead. With ``--limited`` it redoes only the rules with a pass limit, which have networks and
weights of their own. A deal gives at most one position, from which lookahead plays on to the end.
"""

import argparse
import json
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from random import Random
from typing import NamedTuple

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd

from klondike import Game, Rules, Strategy, autoplay, strategies
from klondike.analysis.chances import SAMPLES, WEIGHTS, Outlook
from klondike.experiments.plots import BLUE, GREY, VERMILION
from klondike.experiments.statistics.intervals import wilson

ROOT = Path(__file__).parent.parent
# Who make the positions.
PLAYERS: list[Strategy] = [strategies.tips(), strategies.expert, strategies.lookahead(1)]
MOST_MOVES = 150
TUNING = 1_000_000_000


class Run(NamedTuple):
    """Positions are taken until each fifth of the range has its quota, or the seeds run out."""

    rules: Rules
    effort: int
    quota: int
    seeds: range


# Effort 100 wins about as often as the default, and gives more positions for the time.
FITTING = [
    Run(Rules(3), 100, 1400, range(TUNING, TUNING + 14_000)),
    Run(Rules(1), 100, 400, range(TUNING, TUNING + 5000)),
    Run(Rules(3, passes=3), 100, 200, range(TUNING, TUNING + 1500)),
    Run(Rules(3, passes=6), 100, 40, range(TUNING + 1500, TUNING + 1900)),
    Run(Rules(1, passes=1), 100, 200, range(TUNING, TUNING + 2000)),
    Run(Rules(1, passes=3), 100, 20, range(TUNING + 2000, TUNING + 2200)),
]
TESTING = [
    Run(Rules(3), 1000, 800, range(20_000, 31_000)),
    Run(Rules(1), 1000, 600, range(10_000)),
    Run(Rules(3, passes=3), 100, 200, range(1500)),
    Run(Rules(1, passes=1), 100, 200, range(2000)),
]


def position(rules: Rules, seed: int) -> Game | None:
    """At a move number drawn beforehand: a choice by the game's length would know its result."""
    rng = Random(seed)
    game, number = autoplay(rng.choice(PLAYERS), seed, rules), rng.randrange(MOST_MOVES)
    if number > len(game.moves):
        return None
    game.rewind(number)
    return game


def lookahead_wins(game: Game, effort: int) -> bool:
    player, rng = strategies.lookahead(effort), Random(0)
    while move := player(game.view, rng):
        game.play(move)
    return game.view.won


def measure(run: Run, say: Callable[[Outlook], float]) -> pd.DataFrame:
    """Positions whose result is certain are left out, as they would flatter the calibration."""
    rows, wanted = [], [run.quota] * 5
    for seed in run.seeds:
        game = position(run.rules, seed)
        if game is None or (outlook := Outlook(game.view)).chance() in (0, 1):
            continue
        if wanted[fifth := min(int(5 * (said := say(outlook))), 4)]:
            wanted[fifth] -= 1
            row = {"fifth": fifth, "said": said, "won": lookahead_wins(game, run.effort)}
            rows.append(row | outlook.terms(outlook.line))
    return pd.DataFrame(rows)


def mean_reward(outlook: Outlook) -> float:
    return float(outlook.rewards(outlook.line, SAMPLES).mean())


def fit(table: pd.DataFrame) -> dict[str, float]:
    """Logistic regression, by Newton's method."""
    inputs = table.drop(columns=["fifth", "said", "won"]).fillna(0)
    x, won, weights = inputs.to_numpy(), table["won"].to_numpy(), np.zeros(inputs.shape[1])
    for _ in range(25):
        p = 1 / (1 + np.exp(-x @ weights))
        weights += np.linalg.solve(x.T * (p * (1 - p)) @ x, x.T @ (won - p))
    return dict(sorted(zip(inputs.columns, weights.round(3).tolist(), strict=True)))


def fifths(table: pd.DataFrame) -> pd.DataFrame:
    """In points."""
    rows = []
    for _, part in table.groupby("fifth"):
        low, high = wilson(int(part["won"].sum()), len(part))
        rows.append((len(part), *(100 * x for x in (*part[["said", "won"]].mean(), low, high))))
    bins = pd.DataFrame(rows, columns=["positions", "said", "won", "low", "high"])
    return bins.assign(miss=bins["won"] - bins["said"], margin=(bins["high"] - bins["low"]) / 2)


def plot(bins_by_rules: dict[Rules, pd.DataFrame]) -> None:
    figure, axes = plt.subplots(1, 2, figsize=(9, 4.9), sharey=True, layout="constrained")
    for ax, draw, colour in zip(axes, (3, 1), (VERMILION, BLUE), strict=True):
        bins = bins_by_rules[Rules(draw)]
        ax.fill_between([0, 100], [-5, 95], [5, 105], color="#e8e8e8", label="within 5 points")
        ax.plot([0, 100], [0, 100], color=GREY, linewidth=0.8)
        spread = [bins["won"] - bins["low"], bins["high"] - bins["won"]]
        ax.errorbar(bins["said"], bins["won"], spread, fmt="o", color=colour, capsize=3)
        worst = bins["miss"].abs().max()
        ax.set_title(f"Draw {draw}: the worst fifth is {worst:.1f} points off", weight="bold")
        basis = f"{bins['positions'].sum():,} positions, each from its own unseen deal"
        ax.set_xlabel(f"chance(view) (%), by fifth of its range\n{basis}\n{Rules(draw)}")
        ax.set(xlim=(0, 100), ylim=(0, 100))
        ax.spines[["top", "right"]].set_visible(False)
    axes[0].set_ylabel("Games that lookahead won (%), with 95% intervals")
    axes[0].legend(frameon=False, loc="upper left")
    figure.savefig(ROOT / "docs" / "images" / "calibration.png", dpi=100)


def main(limited_only: bool) -> None:
    fitting, testing = (
        [run for run in runs if run.rules.passes or not limited_only] for runs in (FITTING, TESTING)
    )
    with ThreadPoolExecutor() as pool:
        table = pd.concat(pool.map(lambda run: measure(run, mean_reward), fitting))
        if limited_only:  # late in such a game, the limit may no longer count
            table = table.drop(
                columns=[name for name in WEIGHTS if "limit" not in name], errors="ignore"
            )
        WEIGHTS.update(fit(table))
        text = json.dumps(WEIGHTS, indent=2) + "\n"
        (ROOT / "klondike" / "analysis" / "weights.json").write_text(text, "utf-8")
        print(text, flush=True)
        tables = pool.map(lambda run: fifths(measure(run, Outlook.chance)), testing)
        bins_by_rules = {run.rules: bins for run, bins in zip(testing, tables, strict=True)}
    for rules, bins in bins_by_rules.items():
        print(rules, bins.round(1).to_string(index=False), sep="\n", end="\n\n")
    if not limited_only:
        plot(bins_by_rules)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--limited", action="store_true")
    main(parser.parse_args().limited)
