"""A game in progress, and the moves that change it.

Cards are DeckCards. So ``card ^ 3`` is a card's twin, and the lowest bit of a run is its top card.
The *talon* is the waste followed by the stock, and a *depth* is how many of it the waste holds.
"""

from typing import Annotated, NamedTuple, get_type_hints

import numpy as np
from numpy.typing import NDArray

from klondike.engine.moves import COLUMNS
from klondike.kernels.bits import count, lowest
from klondike.kernels.cards import ACES, KINGS, Cards, DeckCard, Ints
from klondike.kernels.jit import helper

Deck = NDArray[np.int8]  # a deal's cards, column by column and then the stock

CLUBS, TWOS, QUEENS = 0x1111111111111, ACES << 4, KINGS >> 4
NO_CARD, NO_COLUMN = 52, -1
STOCK = 24  # its size at the deal
MOST_DRAWN = 7
MOST_CANDIDATES = 32  # in one position


class Position:
    """The fields of a NumPy record, which kernels change in place."""

    runs: Annotated[Ints, COLUMNS]  # the set of face-up cards in each column
    hidden: Annotated[Ints, COLUMNS]
    column: Annotated[Ints, 52]  # by card: where it lies face up

    face_up: Cards  # in the columns
    tops: Cards  # with nothing on them
    heads: Cards  # the first face-up card of each column
    covering: Cards  # the heads that lie on face-down cards
    fitting: Cards  # that a column would take
    wanted: Cards  # that the foundations would take
    home: Cards  # on the foundations
    seen: Cards  # seen in the talon

    # Sets of cards, by depth:
    talon: Annotated[Ints, STOCK + 1]  # the card then on top; none at depth 0
    onward: Annotated[Ints, STOCK + 1 + MOST_DRAWN]  # that one, and those of each full draw after

    size: int  # of the talon
    depth: int
    draw: int
    turn_overs_left: int

    # For play.py, so that a game can wait for an answer and then go on:
    playing: int  # 1 while it holds an unfinished game
    deck: int  # which one
    moves: int
    rng: np.uint64
    ties: Annotated[Ints, MOST_CANDIDATES]  # room for the moves that share the best grade


POSITION = np.dtype(
    [
        (name, hint if hint is np.uint64 else np.int64, getattr(hint, "__metadata__", ()))
        for name, hint in get_type_hints(Position, include_extras=True).items()
    ],
    align=True,
)


class Candidate(NamedTuple):
    """A useful move. One from the waste may lie some draws ahead."""

    card: DeckCard
    to_foundation: bool
    second: bool  # it goes to the second of two columns that take it
    from_waste: bool
    depth: int  # of the waste when it is made
    last_pass: bool


@helper
def children(cards: Cards) -> Cards:
    """The cards that may lie on any of these."""
    lower = cards >> 4
    return ((lower | lower >> 3) & CLUBS) * 0b0110 | ((lower >> 1 | lower >> 2) & CLUBS) * 0b1001


@helper
def parents(cards: Cards) -> Cards:
    """The cards on which any of these may lie."""
    return children(cards << 8)


@helper
def fitting(tops: Cards) -> Cards:
    """The cards that have a place in columns with these tops."""
    return children(tops) | (KINGS if count(tops) < COLUMNS else 0)


@helper
def target_column(position: Position, card: DeckCard, second: bool) -> int:
    """The first column that takes a card which fits somewhere, or the second of two."""
    tops = parents(1 << card) & position.tops
    if not tops:
        i = 0
        while position.runs[i]:
            i += 1
        return i
    one = int(position.column[lowest(tops)])
    twin = int(position.column[lowest(tops & tops - 1 or tops)])
    return max(one, twin) if second else min(one, twin)


@helper
def later_in_pass(position: Position, depth: int) -> Cards:
    """The cards that the draws after this depth bring to the top, until the stock is empty."""
    last = position.talon[position.size] if depth < position.size else 0
    return int(position.onward[depth + position.draw] | last)


@helper
def within_reach(position: Position) -> Cards:
    """The cards that drawing alone can bring to the top of the waste."""
    cards = int(position.talon[position.depth]) | later_in_pass(position, position.depth)
    return cards | (later_in_pass(position, 0) if position.turn_overs_left else 0)


@helper
def within_reach_after(position: Position, move: Candidate) -> Cards:
    """The same, once a move has taken its card from the waste."""
    cards = position.talon[move.depth - 1] | later_in_pass(position, move.depth)
    if not move.last_pass:  # in the next pass, the cards behind the gap come one place sooner
        gap = move.depth if position.draw == 1 else move.depth + -move.depth % position.draw
        cards |= position.onward[position.draw] ^ position.onward[gap] | position.onward[gap + 1]
    return int(cards)


@helper
def deal(position: Position, deck: Deck, draw: int, passes: int) -> None:
    position.draw, position.turn_overs_left = draw, passes - 1
    position.face_up = position.tops = position.heads = position.covering = 0
    for i in range(COLUMNS):
        _turn_up(position, deck, i, i)
    position.fitting, position.wanted = fitting(position.tops), ACES
    position.home = position.seen = position.depth = position.talon[0] = 0
    position.size = STOCK
    for i in range(STOCK):
        position.talon[i + 1] = 1 << int(deck[len(deck) - STOCK + i])
    _index_talon(position)


@helper
def draw_once(position: Position) -> None:
    """Turn cards from the stock or, if it is empty, turn the waste over."""
    depth = position.depth
    if depth == position.size:
        position.depth = 0
        position.turn_overs_left -= 1
    else:
        position.depth = end = min(depth + position.draw, position.size)
        while not position.talon[end] & position.seen and end > depth:
            position.seen |= position.talon[end]
            end -= 1


@helper
def move_card(position: Position, deck: Deck, card: DeckCard, target: int) -> None:
    """Move a card, with all that lies on it, to a column or (NO_COLUMN) to its foundation."""
    bit = run = 1 << card
    if bit & position.seen:
        for depth in range(position.depth, position.size):
            position.talon[depth] = position.talon[depth + 1]
        position.size -= 1
        position.depth -= 1
        position.seen ^= bit
        _index_talon(position)
    else:
        source = position.column[card]
        run = int(position.runs[source]) & 2 * bit - 1
        position.runs[source] = staying = position.runs[source] ^ run
        position.tops ^= run & -run | staying & -staying
        position.heads &= ~bit
        if bit & position.covering:
            position.covering ^= bit
            _turn_up(position, deck, source, position.hidden[source] - 1)

    if target == NO_COLUMN:
        position.wanted ^= bit | bit << 4
        position.home |= bit
        position.face_up &= ~bit
    else:
        below = position.runs[target]
        position.runs[target] |= run
        position.tops ^= run & -run | below & -below
        position.heads |= bit & KINGS
        position.face_up |= bit
        while run:
            position.column[lowest(run)] = target
            run &= run - 1
    position.fitting = fitting(position.tops)


@helper
def _turn_up(position: Position, deck: Deck, i: int, hidden: int) -> None:
    """Show the card that has ``hidden`` cards beneath it in column i."""
    card = int(deck[i * (i + 1) // 2 + hidden])
    bit = 1 << card
    position.runs[i], position.hidden[i], position.column[card] = bit, hidden, i
    position.face_up |= bit
    position.tops |= bit
    position.heads |= bit
    position.covering |= bit if hidden else 0


@helper
def _index_talon(position: Position) -> None:
    size, draw = position.size, position.draw
    for beyond in range(1, draw + 1):
        position.onward[size + beyond] = 0
    for depth in range(size, 0, -1):
        position.onward[depth] = position.talon[depth] | position.onward[depth + draw]
