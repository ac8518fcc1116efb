"""Win rate against the pass limit: python tools/pass_limit_runs.py

It prints the table in docs/internals/lookahead.md, and draws the plot beside it. Lookahead, the
expert and the solver get the same deals.
"""

from pathlib import Path

import matplotlib.pyplot as plt
import pandas as pd

from klondike import Rules, Strategy, compare, solve_many, strategies
from klondike.experiments.plots import BLUE, GREY, VERMILION
from klondike.experiments.statistics.intervals import wilson

PLOT = Path(__file__).parent.parent / "docs" / "images" / "pass-limits.png"
LIMITS = {3: (1, 2, 3, 6, 10, 20, None), 1: (1, 2, 3, 6, 20, None)}  # by draw
DEALS, EFFORT, STATES = 300, 1, 100_000
STYLES = {"winnable": (GREY, "^"), "lookahead": (VERMILION, "s"), "expert": (BLUE, "o")}


def counts(rules: Rules) -> dict[str, int]:
    players: dict[str, Strategy] = {"expert": strategies.expert}
    players["lookahead"] = strategies.lookahead(EFFORT)
    wins = compare(players, DEALS, rules, progress=False).summary()["wins"]
    solved = solve_many(DEALS, rules, seconds=None, states=STATES, progress=False)
    ceiling = {"winnable": solved.winnable, "undecided": solved.unknown}
    return {name: int(wins[name]) for name in players} | ceiling


def plot(tables: dict[int, pd.DataFrame]) -> None:
    figure, axes = plt.subplots(1, 2, figsize=(9, 4.6), sharey=True, layout="constrained")
    for ax, (draw, table) in zip(axes, tables.items(), strict=True):
        for name, (colour, marker) in STYLES.items():
            rate = 100 * table[name] / DEALS
            low, high = zip(*(wilson(wins, DEALS) for wins in table[name]), strict=True)
            spread = [rate - [100 * x for x in low], [100 * x for x in high] - rate]
            ax.errorbar(
                table.index, rate, spread, color=colour, marker=marker, capsize=3, label=name
            )
        ax.set(title=f"Draw {draw}", xlabel="Passes through the stock", ylim=(0, 100))
        ax.spines[["top", "right"]].set_visible(False)
    axes[0].set_ylabel(f"Deals won (%) of {DEALS:,}, with 95% intervals")
    axes[1].legend(frameon=False, loc="lower right")
    figure.suptitle("The first few passes are worth the most", weight="bold")
    figure.savefig(PLOT, dpi=100)


def main() -> None:
    tables = {}
    for draw, limits in LIMITS.items():
        rows = {str(passes or "no limit"): counts(Rules(draw, passes)) for passes in limits}
        tables[draw] = pd.DataFrame(rows).T
        print(f"Draw {draw}, per cent", (100 * tables[draw] / DEALS).round(1), sep="\n", flush=True)
    plot(tables)


if __name__ == "__main__":
    main()
