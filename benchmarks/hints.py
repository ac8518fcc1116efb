"""Follow the hints, asking afresh at every move: python -m benchmarks.hints [--draw 1]"""

import argparse
import gc
import time

import numpy as np

from klondike import Game, Rules
from klondike.experiments.statistics.intervals import wilson
from klondike.strategies.planning.hints import line_ahead


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--deals", type=int, default=1000)
    parser.add_argument("--draw", type=int, default=3)
    parser.add_argument("--passes", type=int)
    options = parser.parse_args()
    rules, won, seconds = Rules(options.draw, options.passes), 0, []

    line_ahead(Game(0).view)  # compile before the clock starts
    gc.freeze()  # or one sweep of all that was imported is charged to some hint
    for deal in range(options.deals):
        game = Game(deal, rules)
        while not game.view.won:
            start = time.process_time()
            line = line_ahead(game.view)
            seconds.append(time.process_time() - start)
            if not line:
                break
            game.play(line[0])
        won += game.view.won

    low, high = wilson(won, options.deals)
    median, rare, worst = 1000 * np.percentile(seconds, [50, 99, 100])
    print(f"{rules}: {won / options.deals:.1%} of {options.deals:,} won ({low:.1%} to {high:.1%})")
    print(f"{len(seconds):,} hints; CPU ms: median {median:.1f}, 99% {rare:.1f}, worst {worst:.1f}")


if __name__ == "__main__":
    main()
