"""A position as the search sees it, and its moves. docs/solver.md explains why this is enough.

A set of cards is an int64, four bits to a rank. Twins (same rank and colour) are neighbours, and
the colours change places from rank to rank, so a card's parents are always four bits above it.
A move is a card's number, plus TO_COLUMN unless it goes to its foundation.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from klondike.engine.cards import BY_SUIT, DECK
from klondike.engine.game import Game
from klondike.engine.moves import COLUMNS
from klondike.kernels.bits import count, lowest
from klondike.kernels.jit import helper

Ints = NDArray[np.int64]
Start = tuple[Ints, int, int, int, int, int, int]  # what encode returns

NUMBER = {c: 4 * (c.rank - 1) + ("CSDH".index(c.suit) ^ (c.rank % 2 * 2)) for c in DECK}
CARDS = sorted(DECK, key=NUMBER.__getitem__)
TO_COLUMN = 64

ALL = (1 << 52) - 1
ACES, KINGS = 0xF, 0xF << 48
FIRST_TWINS = ALL // 3  # 0101...
_FIRST_PAIRS = ALL // 5  # 0011...
_THIRDS = 0x1249249  # bits 0, 3, ... 24

# A table of piles has a row for each column (its face-down cards, bottom first, then its lowest
# face-up card) and one for the waste followed by the stock. END closes each row.
PILES_SHAPE, END = (COLUMNS + 1, 25), -1

# A layout holds what no move changes. These rows have an entry for each card:
BENEATH = 0  # the face-down card directly under it, as a set
AHEAD = 1  # itself and the cards before it in the waste and stock
LEAVING = 2  # what it adds to the key by leaving the place where it lay at the start
RISING = 3  # what it adds to the key by lying on its foundation
RULES, DRAW, TAKE_BACK, SUPPLY = 4, 0, 1, 2  # the last row: the rules, and the stock at the start
LAYOUT_SHAPE = (5, 52)

STOCK_BITS = 24  # the low end of a key
KEYS = 40320 * 14**4 << STOCK_BITS  # depths of the columns, heights of the foundations, the stock


class Position(NamedTuple):
    up: int  # the face-up cards in the columns
    heads: int  # those of them that lie on no face-up card, but for kings at the very bottom
    home: int  # the cards on the foundations
    stock: int  # the cards in the waste and the stock
    waste: int  # how many of those are in the waste
    turns: int  # how many more times the waste may be turned over
    key: int  # tells the four sets apart from any others under the same layout


def encode(game: Game) -> Start:
    """The arguments that ``arrange`` needs after the layout. This looks at the hidden cards."""
    view, deal, rules = game.view, game.deal, game.rules
    columns = zip(deal.columns, view.hidden, view.columns, strict=True)
    rows = [dealt[:hidden] + face_up[:1] for dealt, hidden, face_up in columns]
    stock = (card or deal.stock[i - len(view.stock)] for i, card in enumerate(view.stock))
    piles = np.full(PILES_SHAPE, END, np.int64)
    for pile, cards in zip(piles, [*rows, (*view.waste, *stock)], strict=True):
        pile[: len(cards)] = [NUMBER[card] for card in cards]
    up = sum(1 << NUMBER[card] for column in view.columns for card in column)
    suits = zip(BY_SUIT, view.foundations, strict=True)
    home = sum(1 << NUMBER[card] for suit, height in suits for card in suit[:height])
    turns = len(deal.stock) if rules.passes is None else rules.passes - view.pass_number
    return piles, up, home, len(view.waste), turns, rules.draw, int(rules.take_back)


@helper
def arrange(
    layout: Ints, piles: Ints, up: int, home: int, waste: int, turns: int, draw: int, take_back: int
) -> Position:
    """Fill in a layout, and return the position that it starts from."""
    layout[RULES, DRAW], layout[RULES, TAKE_BACK] = draw, take_back
    weight, key, heads, stock = 1, 0, 0, 0
    for i in range(STOCK_BITS):
        card = piles[COLUMNS, i]
        if card == END:
            break
        stock |= 1 << card
        layout[AHEAD, card], layout[LEAVING, card] = stock, 1 << i
    layout[RULES, SUPPLY] = stock
    for column in range(COLUMNS):
        top = 0
        for i in range(column + 1):
            card = piles[column, i]
            if card == END:
                break
            layout[BENEATH, card], layout[LEAVING, card] = top, weight << STOCK_BITS
            top = 1 << card
        heads |= as_head(layout, top)
        weight *= column + 2
    for suit in range(4):
        for rank in range(13):
            card = 4 * rank + (suit ^ (rank % 2 * 2))
            layout[RISING, card] = weight << STOCK_BITS
            key += (home >> card & 1) * weight << STOCK_BITS
        weight *= 14
    return Position(up, heads, home, stock, waste, turns, key)


@helper
def as_head(layout: Ints, shown: int) -> int:
    """A king at the very bottom has no reason to move sideways, and so counts as moved."""
    return 0 if shown & KINGS and not layout[BENEATH, lowest(shown)] else shown


@helper
def other_colour(cards: int) -> int:
    return (cards & _FIRST_PAIRS) << 2 | cards >> 2 & _FIRST_PAIRS


@helper
def tally(cards: int) -> int:
    """How many of each pair of twins are in a set, in that pair's two bits."""
    return cards - (cards >> 1 & FIRST_TWINS)


@helper
def either(cards: int) -> int:
    """The pairs of twins of which a set holds one or both."""
    return ((cards | cards >> 1) & FIRST_TWINS) * 3


@helper
def both(cards: int) -> int:
    """The pairs of twins of which a set holds both."""
    return (cards & cards >> 1 & FIRST_TWINS) * 3


@helper
def successors(cards: int) -> int:
    """The next card of the same suit, for each of a set."""
    return other_colour(cards) << 4 & ALL


@helper
def next_up(home: int) -> int:
    """The card that each foundation needs."""
    return (successors(home) | ACES) & ~home


@helper
def tops(home: int) -> int:
    """The top card of each foundation."""
    return home & ~(other_colour(home) >> 4)


@helper
def safe(home: int, take_back: int) -> int:
    """The cards that no column will ever need, once their foundation is ready for them."""
    pairs = both(home)
    others = other_colour(pairs)
    return (others << 8 | 0xFF) & (others << 12 | 0xFFF) | (0 if take_back else pairs << 4)


@helper
def unlimited(position: Position) -> bool:
    """No card needs more than one turn-over, so one for each is as good as no limit."""
    return position.turns >= count(position.stock)


@helper
def _this_pass(position: Position, draw: int) -> int:
    """The lengths that the waste can have before it is turned over, as a set."""
    return (_THIRDS if draw == 3 else -1) << position.waste | 1 << count(position.stock)


@helper
def _within_reach(layout: Ints, position: Position, cards: int) -> int:
    """Those of some stock cards that drawing can bring to the top of the waste."""
    draw = layout[RULES, DRAW]
    if draw == 1 and position.turns:
        return cards
    lengths = _this_pass(position, draw) | (_THIRDS if position.turns else 0)
    found = 0
    while cards:
        card = lowest(cards)
        found |= (lengths >> count(position.stock & layout[AHEAD, card]) & 1) << card
        cards &= cards - 1
    return found


@helper
def draws(layout: Ints, position: Position, card: int) -> int:
    """How many draws, a turn-over included, must come before a move of this card."""
    if not position.stock >> card & 1:
        return 0
    draw, place = layout[RULES, DRAW], count(position.stock & layout[AHEAD, card])
    if _this_pass(position, draw) >> place & 1:
        return int((place - position.waste + draw - 1) // draw)
    rest = count(position.stock) - position.waste
    return int((rest + draw - 1) // draw + 1 + (place + draw - 1) // draw)


@helper
def openings(up: int, heads: int) -> tuple[int, int]:
    """The pairs of twins with an uncovered card, and the cards for which a column has a place."""
    uncovered = either(tally(up) - (tally(up & ~heads & ~KINGS) << 4))
    return uncovered, uncovered >> 4 | (KINGS if count(heads | up & KINGS) < COLUMNS else 0)


@helper
def legal(layout: Ints, position: Position) -> tuple[int, int]:
    """The cards that can go to a foundation, and the cards that can go to a column."""
    up, heads, home, stock = position.up, position.heads, position.home, position.stock
    uncovered, fitting = openings(up, heads)
    wanted = next_up(home)
    reach = _within_reach(layout, position, stock & (wanted | fitting))
    returning = tops(home) if layout[RULES, TAKE_BACK] else 0
    return wanted & (up & uncovered | reach), fitting & (heads | reach | returning)


@helper
def after(layout: Ints, position: Position, move: int) -> Position:
    """The position after a legal move."""
    up, heads, home, stock, waste, turns, key = position
    card = move & TO_COLUMN - 1
    bit = 1 << card
    if stock & bit:
        place = count(stock & layout[AHEAD, card])
        turns -= ~_this_pass(position, layout[RULES, DRAW]) >> place & 1
        stock, waste, key = stock ^ bit, place - 1, key + layout[LEAVING, card]
    elif heads & bit:
        shown = layout[BENEATH, card]
        up, heads = up | shown, heads ^ bit | as_head(layout, shown)
        key += layout[LEAVING, card]
    elif home & bit:
        home, key = home ^ bit, key - layout[RISING, card]
    if move & TO_COLUMN:
        return Position(up | bit, heads, home, stock, waste, turns, key)
    return Position(up & ~bit, heads, home | bit, stock, waste, turns, key + layout[RISING, card])


@helper
def load(rows: Ints, i: int) -> Position:
    """The position held at the start of a row."""
    return Position(
        rows[i, 0], rows[i, 1], rows[i, 2], rows[i, 3], rows[i, 4], rows[i, 5], rows[i, 6]
    )


@helper
def store(rows: Ints, i: int, position: Position) -> None:
    for field in range(len(position)):
        rows[i, field] = position[field]
