"""The CPU time of chance and review, on lookahead's own games: python -m benchmarks.odds"""

import time
from collections.abc import Callable
from statistics import mean, median
from typing import Any

from klondike import Rules, autoplay, chance, review, strategies


def timed(function: Callable[[Any], Any], argument: object) -> tuple[float, Any]:
    start = time.process_time()
    answer = function(argument)
    return time.process_time() - start, answer


def main() -> None:
    review(autoplay(strategies.tips(), 1, Rules(draw=3)))  # compile before the clock starts
    for rules, deals in ((Rules(3), 10), (Rules(1), 3), (Rules(3, passes=3), 3)):
        games = [autoplay(strategies.lookahead(), seed, rules) for seed in range(deals)]
        ms = [1000 * timed(chance, view)[0] for game in games for view in game.views[::10]]
        seconds, reviews = zip(*(timed(review, game) for game in games), strict=True)
        cost = -100 * mean(each.table["choice"].sum() for each in reviews)
        print(f"{rules}, {deals} deals")
        print(f"  chance: median {median(ms):.0f} ms, worst {max(ms):.0f}, of {len(ms)} positions")
        print(f"  review: median {median(seconds):.1f} s, worst {max(seconds):.1f}")
        print(
            f"  choices cost {cost:.0f} points a game; {sum(len(r.marks) for r in reviews)} marks"
        )


if __name__ == "__main__":
    main()
