"""Check the expert's weights: move each one up and down, and see whether that wins more.

It plays the seeds that are set aside for tuning. Usage: python tools/expert_weights.py [DEALS]
"""

import ast
import inspect
import sys
from collections.abc import Iterator
from typing import Any

from klondike import Facts, Rules, Scored, compare, scored, strategies

FIRST_SEED, STEP = 1_000_000_000, 5
RULES = [Rules(draw=1), Rules(draw=3), Rules(draw=3, passes=3)]


def neighbours() -> Iterator[tuple[str, Scored]]:
    """The expert with one number changed. A weight is STEP or more, and in no comparison."""
    source = ast.parse(inspect.getsource(strategies.expert.score))
    comparisons = [node for node in ast.walk(source) if isinstance(node, ast.Compare)]
    limits = {node for comparison in comparisons for node in ast.walk(comparison)}
    for node in [node for node in ast.walk(source) if node not in limits]:
        if isinstance(node, ast.Constant) and isinstance(node.value, int) and node.value >= STEP:
            weight = node.value
            for node.value in (weight - STEP, weight + STEP):
                names: dict[str, Any] = {"scored": scored, "Facts": Facts}
                exec(compile(source, "expert", "exec"), names)
                yield f"{node.lineno}:{node.col_offset} {weight} to {node.value}", names["expert"]
            node.value = weight


def main(deals: int) -> None:
    others, seeds = dict(neighbours()), range(FIRST_SEED, FIRST_SEED + deals)
    runs = [compare({"expert": strategies.expert} | others, seeds, rules) for rules in RULES]
    print("Points gained by line:column, under", "; ".join(map(str, RULES)))
    for name in others:
        gains = [100 * run.difference(name, "expert").estimate for run in runs]
        print(f"{name:18}", *(f"{gain:+6.2f}" for gain in gains))


if __name__ == "__main__":
    main(int(sys.argv[1]) if sys.argv[1:] else 100_000)
