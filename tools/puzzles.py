"""Make lesson 5's endgame puzzles: python tools/puzzles.py

In each, exactly one legal move keeps the win. It moves a card, and it is not the obvious move,
which is the one that the strategy `expert` plays. A random endgame is nearly always won by any
move, so the script swaps pairs of cards until one is left. Each run gives the same puzzles.
"""

import json
from collections.abc import Callable
from itertools import islice
from pathlib import Path
from random import Random
from typing import NamedTuple

from klondike import Card, Game, Move, Rules, View, judge_moves, strategies
from klondike.engine.cards import BY_SUIT

FILE = Path(__file__).parent.parent / "notebooks" / "data" / "puzzles.json"
SWAPS = 1_500  # before a fresh start
LOSING_MOVES = 2  # at least, so that ruling out the obvious move does not give the answer


class Kind(NamedTuple):
    idea: str
    rules: Rules
    depths: tuple[int, ...]  # of the seven columns
    supply: int  # cards in the waste and the stock
    shows_idea: Callable[[View, Move, Move], bool]  # given the winning move and the obvious one


def is_take_back(view: View, move: Move) -> bool:
    return move.card is not None and move.card.rank <= view.height(move.card.suit)


KINDS = [
    Kind(
        "two cards want the same place",
        Rules(take_back=False),
        (0, 1, 2, 3, 3, 4, 4),
        0,
        lambda view, winning, obvious: winning.column == obvious.column is not None,
    ),
    Kind(
        "a card that could go home is still needed in its column",
        Rules(take_back=False),
        (0, 1, 2, 3, 3, 4, 4),
        0,
        lambda view, winning, obvious: obvious.column is None,
    ),
    Kind(
        "the waste will not come round again",
        Rules(passes=1),
        (0, 0, 0, 2, 3, 4, 4),
        4,
        lambda view, winning, obvious: winning.card in view.waste and winning.column is not None,
    ),
    Kind(
        "a card must come back from its foundation",
        Rules(),
        (0, 0, 2, 3, 3, 4, 4),
        0,
        lambda view, winning, obvious: is_take_back(view, winning),
    ),
]


def cards_left(kind: Kind, rng: Random) -> list[Card]:
    """The top ranks of each suit, shuffled."""
    heights = [13] * 4
    for _ in range(sum(kind.depths) + kind.supply):
        heights[rng.choice([suit for suit in range(4) if heights[suit] > 1])] -= 1
    cards = [card for suit, height in zip(BY_SUIT, heights, strict=True) for card in suit[height:]]
    return rng.sample(cards, len(cards))


def position(kind: Kind, cards: list[Card]) -> str:
    """The text of a position with these cards in play, and the others on the foundations."""
    tops = [[card for card in suit if card not in cards][-1] for suit in BY_SUIT]
    rest = iter(cards)
    supply = list(islice(rest, kind.supply))
    lines = [str(kind.rules), f"foundations {' '.join(tops)}"]
    lines += [f"stock {' '.join(supply[1:]) or '--'}", f"waste {' '.join(supply[:1]) or '--'}"]
    for number, depth in enumerate(kind.depths, 1):
        pile = list(islice(rest, depth))
        shown = [*(f"<{card}>" for card in pile[:-1]), *pile[-1:]]
        lines.append(f"{number}: {' '.join(shown) or '--'}")
    return "\n".join(lines)


def examine(kind: Kind, cards: list[Card]) -> tuple[int, dict[str, object]]:
    """How far a position is from being a puzzle, and its entry in the file if it is one."""
    text = position(kind, cards)
    game = Game.from_position(text)
    verdicts = judge_moves(game, None)
    wins = [move for move, keeps_win in verdicts.items() if keeps_win]
    if not wins:
        return 1_000, {}
    distance = len(wins) - 1 + 3 * max(0, LOSING_MOVES - (len(verdicts) - len(wins)))
    obvious = strategies.expert(game.view, Random(0))
    if obvious is None or obvious.card in {None, *(move.card for move in wins)}:
        return distance + 6, {}
    if not any(move.card and kind.shows_idea(game.view, move, obvious) for move in wins):
        return distance + 3, {}
    return distance, {"position": text, "winning": wins[0], "obvious": obvious, "idea": kind.idea}


def find(kind: Kind) -> dict[str, object]:
    rng = Random(kind.idea)
    while True:
        cards, best = cards_left(kind, rng), 1_000
        for _ in range(SWAPS):
            trial, (i, j) = cards.copy(), rng.sample(range(len(cards)), 2)
            trial[i], trial[j] = trial[j], trial[i]
            distance, puzzle = examine(kind, trial)
            if distance == 0:
                return puzzle
            if distance <= best:
                cards, best = trial, distance


def main() -> None:
    puzzles = [find(kind) for kind in KINDS]
    FILE.write_text(json.dumps({"version": 1, "puzzles": puzzles}, indent=2) + "\n", "utf-8")
    for puzzle in puzzles:
        print(*puzzle.values(), sep="\n", end="\n\n")


if __name__ == "__main__":
    main()
