"""Is any progress left?

Progress is to turn up a card, see a new stock card, play a waste card, or get more cards onto the
foundations than ever before. Trying every sequence of moves would be slow, so two things are
left out of the search, with no change to its answer:

- Draws. They only choose which stock card is playable, so the cards within reach are a set.
- Which column a card is in. A run can hop between twins (same rank and colour), so all that
  matters is whether a pair of twins has an uncovered card.

A position is then the foundations and the *heads*: the lowest face-up card of each column.
"""

from collections.abc import Iterator
from functools import lru_cache

from klondike.engine.cards import BY_SUIT, DECK, KING, Card
from klondike.engine.moves import COLUMNS
from klondike.engine.view import View

Position = tuple[tuple[int, ...], frozenset[Card]]  # foundations, heads

# Twins share a number. A king's parents are the empty columns.
EMPTY = 2 * (KING + 1)
PAIR = {card: 2 * card.rank + (card.colour == "red") for card in DECK}
PARENT_PAIR = {card: EMPTY if card.rank == KING else (PAIR[card] + 2) ^ 1 for card in DECK}


def within_reach(view: View) -> set[Card]:
    """The cards seen so far that drawing alone can bring to the top of the waste."""
    cards, step = view.waste + view.stock, view.rules.draw
    depths = [*range(len(view.waste), len(cards), step), len(cards)]
    if not view.last_pass:
        depths += range(step, len(cards), step)
    return {card for depth in depths if depth and (card := cards[depth - 1])}


def is_lost(view: View) -> bool:
    if view.won or None in view.stock:
        return False
    heads = frozenset([column[0] for column in view.columns if column])
    covering = {column[0] for column, n in zip(view.columns, view.hidden, strict=True) if n}
    reach = within_reach(view)
    in_play = _home(view.foundations).union(*view.columns)

    todo: list[Position] = [(view.foundations, heads)]
    seen = set(todo)
    while todo:
        for card, position in _steps(todo.pop(), in_play, reach, view.rules.take_back):
            if card in reach or card in covering or sum(position[0]) > view.best:
                return False
            if position not in seen:
                seen.add(position)
                todo.append(position)
    return True


@lru_cache(maxsize=256)
def _home(foundations: tuple[int, ...]) -> frozenset[Card]:
    """The cards on the foundations."""
    piles = (suit[:height] for suit, height in zip(BY_SUIT, foundations, strict=True))
    return frozenset().union(*piles)


def _steps(
    position: Position, in_play: frozenset[Card], reach: set[Card], take_back: bool
) -> Iterator[tuple[Card, Position]]:
    """Each card that can move, with the position that follows."""
    foundations, heads = position
    face_up = in_play - _home(foundations)
    uncovered = [0] * EMPTY + [COLUMNS - len(heads)]  # by pair
    for card in face_up:
        uncovered[PAIR[card]] += 1
        if card not in heads:
            uncovered[PARENT_PAIR[card]] -= 1

    for card in (*reach, *heads):
        if uncovered[PARENT_PAIR[card]] > 0:
            yield card, (foundations, heads if card.rank == KING else heads - {card})
    for i, height in enumerate(foundations):
        if height < KING:
            card = BY_SUIT[i][height]
            if card in reach or (card in face_up and uncovered[PAIR[card]] > 0):
                higher = (*foundations[:i], height + 1, *foundations[i + 1 :])
                yield card, (higher, heads - {card})
        if take_back and height and uncovered[PARENT_PAIR[card := BY_SUIT[i][height - 1]]] > 0:
            lower = (*foundations[:i], height - 1, *foundations[i + 1 :])
            yield card, (lower, heads | {card} if card.rank == KING else heads)
