"""Follow the hints, and check what they say: python -m benchmarks.hints [--draw 1] [--passes 1]"""

import argparse
import gc
import re
import time
from collections import Counter

import numpy as np
from scipy.stats import binomtest

from klondike import Game, Rules, hint, solve


def follow(game: Game, tally: Counter[str], seconds: list[float]) -> None:
    """Play the hinted moves, asking afresh each time."""
    promised: list[int] = []  # the columns named since a card was last turned up
    said: set[str] = set()
    while True:
        before, start = game.view, time.process_time()
        advice = hint(before)
        seconds.append(time.process_time() - start)
        if advice.move is None:
            break
        promised += [int(n) - 1 for n in re.findall(r"so that column (\d)", advice.reason)]
        if before.last_pass and "later draws" in advice.reason:
            said.add("false shift")
        if "cannot rule one out" in advice.reason:
            said.add("no way")
        if advice.hopeless and "hopeless" not in said:
            said.add("hopeless")
            tally["confirmed"] += solve(game).winnable is False
        game.play(advice.move)
        if game.view.hidden != before.hidden:
            tally["promises"] += len(promised)
            tally["kept"] += sum(game.view.hidden[i] < before.hidden[i] for i in promised)
            promised = []
    tally.update([*said, game.status])
    tally["promises"] += len(promised)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--deals", type=int, default=100)
    parser.add_argument("--draw", type=int, default=3)
    parser.add_argument("--passes", type=int)
    options = parser.parse_args()
    rules, deals = Rules(options.draw, options.passes), options.deals
    tally: Counter[str] = Counter()
    seconds: list[float] = []

    hint(Game(0))  # compile before the clock starts
    gc.freeze()  # or one sweep of all that was imported is charged to some hint
    for deal in range(deals):
        follow(Game(deal, rules), tally, seconds)

    won, promises = tally["won"], tally["promises"]
    low, high = binomtest(won, deals).proportion_ci(method="wilson")
    median, rare, worst = 1000 * np.percentile(seconds, [50, 99, 100])
    print(f"{rules}: {won / deals:.1%} of {deals:,} won ({low:.1%} to {high:.1%})")
    print(f"{len(seconds):,} hints; CPU ms: median {median:.1f}, 99% {rare:.1f}, worst {worst:.1f}")
    print(f"Hints stopped before the game was lost: {tally['playing']} of {deals - won} games")
    print(f"Said that no win is left, before the game was lost: {tally['hopeless']} games")
    print(f"  and the solver agreed: {tally['confirmed']}")
    print(f"Found neither a way on nor a proof: {tally['no way']} games")
    print(f"Spoke of shifting later draws on a last pass: {tally['false shift']} of {deals} games")
    print(f"Named a column that did not turn up next: {promises - tally['kept']} of {promises:,}")


if __name__ == "__main__":
    main()
