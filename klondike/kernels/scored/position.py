"""A game in progress, and the moves that change it.

Cards are DeckCards. So ``card ^ 3`` is a card's twin, and the lowest bit of a run is its top card.
The *talon* is the waste followed by the stock, and a *depth* is how many of it the waste holds.
The busiest loops have unsigned indices, since Numba checks a signed one for being negative.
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
NO_CARD = 52
FOUNDATION = COLUMNS  # as the target of a move
STOCK = 24  # its size at the deal
MOST_DRAWN = 7
MOST_CANDIDATES = 32  # in one position


class RuleNumbers(NamedTuple):
    draw: int
    turn_overs: int  # that are still allowed
    any_card: Cards  # all if any card may fill a space, or else none
    splittable: Cards  # all if runs may be split, or else none


class GameState:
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
    any_card: Cards  # as in RuleNumbers
    splittable: Cards

    # For play.py, so that a game can wait for an answer and then go on:
    playing: int  # 1 while it holds an unfinished game
    deck: int  # which one
    moves: int
    rng: np.uint64
    ties: Annotated[Ints, MOST_CANDIDATES]  # room for the moves that share the best grade


GAME_STATE = np.dtype(
    [
        (name, hint if hint is np.uint64 else np.int64, getattr(hint, "__metadata__", ()))
        for name, hint in get_type_hints(GameState, include_extras=True).items()
    ],
    align=True,
)


class Candidate(NamedTuple):
    """A useful move. One from the waste may lie some draws ahead."""

    card: DeckCard
    to_foundation: bool
    choice: int  # among the columns that take it, from 0
    from_waste: bool
    depth: int  # of the waste when it is made
    passes_left: int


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
def fitting(position: GameState, tops: Cards) -> Cards:
    """The cards that have a place in columns with these tops."""
    return children(tops) | (KINGS | position.any_card if count(tops) < COLUMNS else 0)


@helper
def lasting_tops(position: GameState) -> Cards:
    """The tops that may take a run which reveals nothing, without its going to and fro."""
    return position.tops & ~(position.wanted & position.any_card)


@helper
def places(position: GameState, card: DeckCard) -> tuple[Cards, bool]:
    """Where a card that has a useful move to a column may go: onto these cards, and to a space?"""
    bit = 1 << card
    space = bit & (KINGS | position.any_card) != 0 and count(position.tops) < COLUMNS
    if bit & (position.covering | position.seen):
        return parents(bit) & position.tops, space
    return parents(bit) & lasting_tops(position), space and not bit & position.heads


@helper
def target_column(position: GameState, card: DeckCard, choice: int) -> int:
    """One of those places: the columns from the left, and then the first empty one."""
    tops, _ = places(position, card)
    if choice == count(tops):
        i = 0
        while position.runs[i]:
            i += 1
        return i
    one = int(position.column[lowest(tops)])
    twin = int(position.column[lowest(tops & tops - 1 or tops)])
    return max(one, twin) if choice else min(one, twin)


@helper
def later_in_pass(position: GameState, depth: int) -> Cards:
    """The cards that the draws after this depth bring to the top, until the stock is empty."""
    last = position.talon[position.size] if depth < position.size else 0
    return int(position.onward[depth + position.draw] | last)


@helper
def within_reach(position: GameState) -> Cards:
    """The cards that drawing alone can bring to the top of the waste."""
    cards = int(position.talon[position.depth]) | later_in_pass(position, position.depth)
    return cards | (later_in_pass(position, 0) if position.turn_overs_left else 0)


@helper
def within_reach_after(position: GameState, move: Candidate) -> Cards:
    """The same, once a move has taken its card from the waste."""
    cards = position.talon[move.depth - 1] | later_in_pass(position, move.depth)
    if move.passes_left:  # in the next pass, the cards behind the gap come one place sooner
        gap = move.depth if position.draw == 1 else move.depth + -move.depth % position.draw
        cards |= position.onward[position.draw] ^ position.onward[gap] | position.onward[gap + 1]
    return int(cards)


@helper
def clear(position: GameState, rules: RuleNumbers) -> None:
    position.draw, position.turn_overs_left, position.any_card, position.splittable = rules
    position.face_up = position.tops = position.heads = position.covering = 0
    position.home = position.seen = position.depth = position.talon[0] = 0
    position.wanted = ACES


@helper
def deal(position: GameState, deck: Deck, rules: RuleNumbers) -> None:
    clear(position, rules)
    for i in range(COLUMNS):
        _turn_up(position, deck, i, i)
    position.fitting = fitting(position, position.tops)
    position.size = STOCK
    for i in range(STOCK):
        position.talon[i + 1] = 1 << int(deck[len(deck) - STOCK + i])
    index_talon(position)


@helper
def draw_once(position: GameState) -> None:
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
def move_card(position: GameState, deck: Deck, card: DeckCard, target: int) -> None:
    """Move a card, with all that lies on it, to a column or to its FOUNDATION."""
    bit = run = 1 << card
    if bit & position.seen:
        for depth in range(position.depth, position.size):
            position.talon[np.uint64(depth)] = position.talon[np.uint64(depth + 1)]
        position.size -= 1
        position.depth -= 1
        position.seen ^= bit
        position.onward[position.size + 1] = 0
        index_talon(position)
    else:
        source = position.column[card]
        run = int(position.runs[source]) & 2 * bit - 1
        position.runs[source] = staying = position.runs[source] ^ run
        position.tops ^= run & -run | staying & -staying
        position.heads &= ~bit
        if bit & position.covering:
            position.covering ^= bit
            _turn_up(position, deck, source, position.hidden[source] - 1)

    if target == FOUNDATION:
        position.wanted ^= bit | bit << 4
        position.home |= bit
        position.face_up &= ~bit
    else:
        put_on_column(position, card, run, target)
    position.fitting = fitting(position, position.tops)


@helper
def put_on_column(position: GameState, card: DeckCard, run: Cards, target: int) -> None:
    """``run`` is the card with all that lies on it."""
    below = position.runs[target]
    position.runs[target] |= run
    position.tops ^= run & -run | below & -below
    position.heads |= 0 if below else 1 << card
    position.face_up |= run
    while run:
        position.column[lowest(run)] = target
        run &= run - 1


@helper
def _turn_up(position: GameState, deck: Deck, i: int, hidden: int) -> None:
    """Show the card that has ``hidden`` cards beneath it in column i."""
    card = int(deck[i * (i + 1) // 2 + hidden])
    bit = 1 << card
    position.runs[i], position.hidden[i], position.column[card] = bit, hidden, i
    position.face_up |= bit
    position.tops |= bit
    position.heads |= bit
    position.covering |= bit if hidden else 0


@helper
def index_talon(position: GameState) -> None:
    """Beyond the talon's size, ``onward`` must be 0 already."""
    draw = np.uint64(position.draw)
    for depth in range(position.size, 0, -1):
        i = np.uint64(depth)
        position.onward[i] = position.talon[i] | position.onward[i + draw]
