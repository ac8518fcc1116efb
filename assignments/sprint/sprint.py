"""The numbers of sprint.md, and deals that its model answers can finish quickly."""

from collections import defaultdict
from contextlib import redirect_stdout
from itertools import count, islice
from pathlib import Path
from random import Random
from types import ModuleType

from klondike.classroom.grading.assignments import fill_in
from klondike.engine.game import Game

TEMPLATE = Path(__file__).with_name("sprint.md")
LOWEST = {"up": 10, "carry": 20, "draw": 12, "turn": 30}  # each price is under twice this
FEWEST, MOST = 60, 400  # positions that a search with only the plain estimate expands
Line = tuple[str, list[int], list[int]]  # moves; and before each, the estimate and the true price


def numbers(rng: Random) -> dict[str, object]:
    prices = {name: rng.randrange(low, 2 * low) for name, low in LOWEST.items()}
    prices["budget"] = rng.randrange(700, 1000)
    model = ModuleType("model")
    with redirect_stdout(None):  # the numbers that are not drawn yet are 0, and no answer uses them
        for cell in fill_in(TEMPLATE, defaultdict(int, prices)).cells:
            if cell.id.startswith(("given", "answer")):
                exec(cell.source, vars(model))

    drawn: dict[str, object] = {**prices}
    for kind, seeds, wanted in ("shown", (0, 10**6), 2), ("hidden", (10**9, 10**12), 6):
        tried = ((seed, _line(seed, model, prices["up"])) for seed in count(rng.randrange(*seeds)))
        lines = dict(islice(((seed, line) for seed, line in tried if line), wanted))
        rows = "".join(f"    {seed}: {line},\n" for seed, line in lines.items())
        drawn[f"{kind}_lines"] = f"{{\n{rows}}}"
        drawn[f"{kind}_totals"] = {seed: left[0] for seed, (_, _, left) in lines.items()}
        drawn.setdefault("example", min(lines))
    return drawn | {"hidden": rng.randrange(10**9, 10**12)}


def _line(seed: int, model: ModuleType, up: int) -> Line | None:
    """A cheapest line, or None if it takes too little or too much searching."""
    game, expanded = Game(seed, model.SPRINT), []

    def successors(game: Game) -> object:
        expanded.append(game)
        return model.successors(game) if len(expanded) < MOST else []

    def plain_estimate(game: Game) -> int:
        return up * (4 - sum(game.view.foundations))

    found = model.cheapest(game, successors, model.finished, plain_estimate, model.position)
    if not (found and FEWEST <= len(expanded) < MOST):
        return None
    (left, moves), estimates, true_prices = found, [], []
    for move in moves:
        estimates.append(model.estimate(game))
        true_prices.append(left)
        price, game = next(step[1:] for step in model.successors(game) if step[0] == move)
        left -= price
    return " ".join(moves), estimates, true_prices
