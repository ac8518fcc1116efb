"""Lookahead's CPU time and win rate: python -m benchmarks.lookahead [--draws 2 4] [--passes 3]"""

import argparse
import time
from itertools import product

from klondike import Rules, autoplay, strategies
from klondike.experiments.statistics.intervals import wilson


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--deals", type=int, default=50)
    parser.add_argument("--draws", type=int, nargs="+", default=[1, 3])
    parser.add_argument("--efforts", type=int, nargs="+", default=[1, 10, 100, 1000])
    parser.add_argument("--passes", type=int)
    options = parser.parse_args()
    deals = options.deals

    autoplay(strategies.lookahead(10), 0)  # compile before the clock starts
    for draw, effort in product(options.draws, options.efforts):
        start, player = time.process_time(), strategies.lookahead(effort)
        rules = Rules(draw, options.passes)
        won = sum(autoplay(player, seed, rules).view.won for seed in range(deals))
        seconds, (low, high) = (time.process_time() - start) / deals, wilson(won, deals)
        rate = f"{won / deals:.1%} of {deals:,} won ({low:.1%} to {high:.1%})"
        print(f"{rules}, effort {effort}: {seconds:.3f} CPU s a game; {rate}", flush=True)


if __name__ == "__main__":
    main()
