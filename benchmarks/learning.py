"""The speed of the environment, and how soon it teaches: python -m benchmarks.learning"""

import argparse
import random
import statistics
import time
from collections import defaultdict
from typing import Any

import gymnasium
import numpy as np

from klondike import Rules
from klondike.experiments.statistics.intervals import wilson

NAME = "klondike.learning:Klondike-v0"
DRAW = 416

Kind = tuple[bool, ...]
Likings = defaultdict[Kind, float]


def steps_a_second(rules: Rules, easy: bool, steps: int = 20_000) -> float:
    """A random agent's, with its choosing, the resets and make's wrappers."""
    env, rng = gymnasium.make(NAME, rules=rules, easy=easy), random.Random(0)
    _, info = env.reset(seed=0)
    start = time.process_time()
    for _ in range(steps):
        _, _, over, capped, info = env.step(rng.choice(info["action_mask"].nonzero()[0]))
        if over or capped:
            _, info = env.reset()
    return steps / (time.process_time() - start)


def speed() -> None:
    for rules in Rules(), Rules(draw=3), Rules(draw=3, passes=3):
        for easy in False, True:
            rate = statistics.median(steps_a_second(rules, easy) for _ in range(3))
            print(f"{rules}, easy={easy}: {rate:,.0f} steps a CPU second")


def kind(action: int, seen: list[int]) -> Kind:
    """From the observation alone: is the card in the waste, going up, on a face-down card?"""
    if action == DRAW:
        return ()
    card, target = divmod(action, 8)
    place, position = seen[card], seen[52 + card]
    return place == 8, target == 7, place <= 7 and position == 0 and seen[103 + place] > 0


def episode(
    env: gymnasium.Env[Any, Any], likings: Likings, rng: random.Random, rate: float, **start: Any
) -> bool:
    """Play a game, and say if it was won. Then REINFORCE moves the likings, at this rate."""
    (seen, info), over, capped, steps = env.reset(**start), False, False, []
    while not (over or capped):
        actions, numbers = info["action_mask"].nonzero()[0].tolist(), seen.tolist()
        kinds = [kind(action, numbers) for action in actions]
        odds = [np.exp(likings[each]) for each in kinds]
        [pick] = rng.choices(range(len(actions)), odds)
        seen, reward, over, capped, info = env.step(actions[pick])
        steps.append((kinds, odds, pick, float(reward)))
    gains = [0.0]
    for *_, earned in reversed(steps):
        gains.append(earned + 0.8 * gains[-1])
    usual = statistics.fmean(gains)
    for (kinds, odds, pick, _), gain in zip(steps, reversed(gains), strict=False):
        for i, each in enumerate(kinds):
            likings[each] += rate * (gain - usual) * ((i == pick) - odds[i] / sum(odds))
    return bool(info["view"].won)


def learn(games: int = 300, deals: int = 1000) -> None:
    env, rng = gymnasium.make(NAME, rules=Rules(draw=3), easy=True), random.Random(0)
    likings: Likings = defaultdict(float)

    def report(when: str) -> None:
        won = sum(episode(env, likings, rng, 0, seed=deal) for deal in range(deals))
        low, high = wilson(won, deals)
        print(f"{when}: {won / deals:.1%} of {deals:,} draw-3 deals ({low:.1%} to {high:.1%})")

    report("Untrained")
    start = time.process_time()
    for _ in range(games):
        episode(env, likings, rng, 0.03)
    report(f"After {games} games, in {time.process_time() - start:.1f} CPU s")


def main() -> None:
    parts = {"speed": speed, "learn": learn}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("part", nargs="?", choices=list(parts))
    chosen = parser.parse_args().part
    for name in [chosen] if chosen else parts:
        parts[name]()


if __name__ == "__main__":
    main()
