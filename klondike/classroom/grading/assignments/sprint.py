"""The numbers of sprint.md, and deals that a student's search can finish quickly.

The search here is written apart from the template's model answer, so each checks the other.
"""

import heapq
from collections.abc import Iterator
from itertools import combinations_with_replacement, count, islice
from random import Random
from typing import NamedTuple

from klondike.engine.cards import BY_SUIT
from klondike.engine.deals import Deal
from klondike.engine.moves import Move
from klondike.engine.rules import Rules
from klondike.engine.view import View, after, opening, true_stock

RULES = Rules(draw=3, take_back=False)
GOAL = 4  # cards on the foundations
FEWEST, MOST = 60, 400  # positions that a search with only the plain estimate expands


class Prices(NamedTuple):
    up: int
    carry: int
    draw: int
    turn: int

    def of(self, view: View, move: Move) -> int:
        if move.card is None:
            return self.draw if view.stock else self.turn
        if move.column is None:
            return self.up
        run = next((c[c.index(move.card) :] for c in view.columns if move.card in c), (move.card,))
        return self.carry * len(run)


class Step(NamedTuple):
    move: Move
    price: int
    view: View  # before the move


def numbers(rng: Random) -> dict[str, object]:
    prices = Prices(*(rng.randrange(low, 2 * low) for low in (10, 20, 12, 30)))
    budget = rng.randrange(700, 1000)
    lines = list(islice(_solved(rng.randrange(10**6), prices, budget), 2))
    lines += islice(_solved(rng.randrange(10**9, 10**12), prices, budget), 6)
    rows = [f"    {seed}: {_facts(Deal.from_seed(seed), line, prices)},\n" for seed, line in lines]
    totals = [(seed, sum(step.price for step in line)) for seed, line in lines]
    return prices._asdict() | {
        "budget": budget,
        "example": lines[0][0],
        "shown_lines": "{\n" + "".join(rows[:2]) + "}",
        "hidden_lines": "{\n" + "".join(rows[2:]) + "}",
        "shown_totals": dict(totals[:2]),
        "hidden_totals": dict(totals[2:]),
        "hidden": rng.randrange(10**9, 10**12),
    }


def _facts(deal: Deal, line: list[Step], prices: Prices) -> tuple[str, list[int], list[int]]:
    """The moves; and before each, the relaxed cost and the true cost of finishing."""
    relaxed = [_relaxed(step.view, deal, prices) for step in line]
    true = [sum(step.price for step in line[i:]) for i in range(len(line))]
    return " ".join(step.move for step in line), relaxed, true


def _solved(first: int, prices: Prices, budget: int) -> Iterator[tuple[int, list[Step]]]:
    for seed in count(first):
        line = _cheapest(Deal.from_seed(seed), prices)
        if line and sum(step.price for step in line) <= budget:
            yield seed, line


def _cheapest(deal: Deal, prices: Prices) -> list[Step]:
    """A cheapest line, or none if it takes too little or too much searching."""
    order, seen = count(), set[object]()
    heap: list[tuple[int, int, View, list[Step]]] = [(0, next(order), opening(deal, RULES), [])]
    while heap and len(seen) < MOST:
        spent, _, view, line = heapq.heappop(heap)
        if sum(view.foundations) == GOAL:
            return line if len(seen) >= FEWEST else []
        if (position := (view.columns, view.waste, view.stock)) not in seen:
            seen.add(position)
            for move in view.legal_moves():
                step = Step(move, prices.of(view, move), view)
                extra = 0 if move.endswith("F") else step.price  # every line sends GOAL cards up
                entry = spent + extra, next(order), after(view, move, deal), [*line, step]
                heapq.heappush(heap, entry)
    return []


def _relaxed(view: View, deal: Deal, prices: Prices) -> int:
    stock = true_stock(view, deal)
    columns = [deal.columns[i][:hidden] + view.columns[i] for i, hidden in enumerate(view.hidden)]
    costs = []
    for suits in combinations_with_replacement(range(4), GOAL - sum(view.foundations)):
        cards = {BY_SUIT[s][view.foundations[s] + i] for s in suits for i in range(suits.count(s))}
        over = {c for pile in columns for i, c in enumerate(pile) if cards.intersection(pile[:i])}
        draws = max((i // 3 + 1 for i, card in enumerate(stock) if card in cards), default=0)
        costs.append(
            prices.up * len(cards) + prices.carry * len(over - cards) + prices.draw * draws
        )
    return min(costs)
