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
from itertools import chain

from klondike.engine.cards import BY_SUIT, CHILDREN, DECK, KING, PARENTS, Card
from klondike.engine.moves import COLUMNS
from klondike.engine.view import View

Position = tuple[tuple[int, ...], frozenset[Card]]  # foundations, heads

TWINS = {a: [b for b in DECK if (a.rank, a.colour) == (b.rank, b.colour)] for a in DECK}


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
    heads = frozenset(column[0] for column in view.columns if column)
    covering = {column[0] for column, n in zip(view.columns, view.hidden, strict=True) if n}
    reach = within_reach(view)
    in_play = set(chain(*view.columns, *_piles(view.foundations)))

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


def _piles(foundations: tuple[int, ...]) -> list[tuple[Card, ...]]:
    return [suit[:height] for suit, height in zip(BY_SUIT, foundations, strict=True)]


def _steps(
    position: Position, in_play: set[Card], reach: set[Card], take_back: bool
) -> Iterator[tuple[Card, Position]]:
    """Each card that can move, with the position that follows."""
    foundations, heads = position
    face_up = in_play.difference(*_piles(foundations))
    stacked = face_up - heads

    def uncovered(card: Card) -> bool:
        return len(face_up.intersection(TWINS[card])) > len(stacked.intersection(CHILDREN[card]))

    def has_place(card: Card) -> bool:
        return len(heads) < COLUMNS if card.rank == KING else uncovered(PARENTS[card][0])

    for card in chain(reach, heads):
        if has_place(card):
            yield card, (foundations, heads if card.rank == KING else heads - {card})
    for i, (suit, height) in enumerate(zip(BY_SUIT, foundations, strict=True)):
        before, behind = foundations[:i], foundations[i + 1 :]
        if height < KING:
            card = suit[height]
            if card in reach or (card in face_up and uncovered(card)):
                yield card, ((*before, height + 1, *behind), heads - {card})
        if take_back and height and has_place(card := suit[height - 1]):
            new_heads = heads | {card} if card.rank == KING else heads
            yield card, ((*before, height - 1, *behind), new_heads)
