"""A position as the search sees it, and its steps. See docs/internals/solver.md.

A step is a TwinCard, plus ONTO_COLUMN unless the card goes to its foundation. A position's key is
exact. Its low bits say which cards have left the stock, and above them are digits of mixed base::

    | foundation heights | cards gone from column 7 ... 1 | stock card 24 ... 1 |
    | base 14, four      | base 8 ... 2                   | a bit each          |
"""

from math import factorial
from typing import Any, NamedTuple, TypeAlias

import numpy as np

from klondike.engine.cards import BY_SUIT, DECK, KING, SUITS
from klondike.engine.deals import STOCK, Deal
from klondike.engine.moves import COLUMNS
from klondike.engine.view import View, true_stock
from klondike.kernels.bits import count, lowest
from klondike.kernels.cards import ACES, ALL, KINGS, TWIN_NUMBER, Cards, Ints, TwinCard
from klondike.kernels.jit import helper
from klondike.kernels.search import SUPPORTED_RULES

Step: TypeAlias = int
ONTO_COLUMN = 64
DRAW_STEP = 2 * ONTO_COLUMN  # only lookahead has it, for a draw that shows unseen cards
END = -1  # closes a row of cards or steps

FIRST_TWINS = ALL // 3  # 0101...
_FIRST_PAIRS = ALL // 5  # 0011...

STOCK_SIZES = STOCK + 1  # the lengths that a stock or a waste can have
FOUNDATION_STATES = (KING + 1) ** len(SUITS)
FOUNDATION_UNIT = factorial(COLUMNS + 1) << STOCK  # of the key's lowest foundation digit
KEYS = FOUNDATION_STATES * FOUNDATION_UNIT

_BY_CARD = np.int64, len(DECK)
SETUP = np.dtype(
    [
        ("beneath", *_BY_CARD),  # the face-down card directly under it, as a set
        ("ahead", *_BY_CARD),  # itself and the cards before it in the waste and stock
        ("key_when_gone", *_BY_CARD),  # what it adds to the key by leaving its first place
        ("key_when_home", *_BY_CARD),  # what it adds to the key by lying on its foundation
        ("supply", np.int64),  # the cards in the waste and stock at the start
        ("draw", np.int64),
        ("multiples", np.int64),  # of the draw, as a set: the waste's lengths after a turn-over
        ("take_back", np.bool_),
    ],
    align=True,
)
Setup: TypeAlias = Any  # one value of that structured type


class Position(NamedTuple):
    face_up: Cards  # in the columns
    heads: Cards  # but for kings at the very bottom
    home: Cards
    stock: Cards  # with the waste
    waste: int  # how many of those are in the waste
    turns: int  # how many more times the waste may be turned over
    key: int  # tells the four sets apart from any others under the same setup


# A row starts with a position, and the row and the step that led to it. Its user may add more.
HOME = Position._fields.index("home")
PARENT, STEP, ROW = range(len(Position._fields), len(Position._fields) + 3)


class Start(NamedTuple):
    """A game as the kernels take it."""

    piles: Ints  # rows: each column from its bottom up to its head; then the waste and the stock
    face_up: Cards
    home: Cards
    waste: int
    turns: int
    draw: int
    take_back: bool


def encode(view: View, deal: Deal) -> Start:
    """The way into the search, which refuses other rules. The deal supplies the hidden cards."""
    view.rules.require(SUPPORTED_RULES, "the solver")
    rules, columns = view.rules, zip(deal.columns, view.hidden, view.columns, strict=True)
    rows = [dealt[:hidden] + column[:1] for dealt, hidden, column in columns]
    piles = np.full((COLUMNS + 1, STOCK_SIZES), END, np.int64)
    for pile, cards in zip(piles, [*rows, (*view.waste, *true_stock(view, deal))], strict=True):
        pile[: len(cards)] = [TWIN_NUMBER[card] for card in cards]
    face_up = sum(1 << TWIN_NUMBER[card] for column in view.columns for card in column)
    turns = STOCK if rules.passes is None else rules.passes - view.pass_number
    return Start(piles, face_up, home_of(view), len(view.waste), turns, rules.draw, rules.take_back)


def home_of(view: View) -> Cards:
    suits = zip(BY_SUIT, view.foundations, strict=True)
    return sum(1 << TWIN_NUMBER[card] for suit, height in suits for card in suit[:height])


def blank(fields: np.dtype[Any]) -> Any:
    """One value of a structured type, filled with zeros."""
    return np.zeros(1, fields)[0]


@helper
def arrange(setup: Setup, start: Start) -> Position:
    """Fill in a setup, and return the position that it starts from."""
    setup.draw, setup.take_back = start.draw, start.take_back
    setup.multiples = 1
    while setup.multiples < 1 << STOCK:
        setup.multiples = setup.multiples << start.draw | 1
    unit, key, heads, stock = 1 << STOCK, 0, 0, 0
    for i in range(STOCK):
        card = start.piles[COLUMNS, i]
        if card == END:
            break
        stock |= 1 << card
        setup.ahead[card], setup.key_when_gone[card] = stock, 1 << i
    setup.supply = stock
    for column in range(COLUMNS):
        top = 0
        for i in range(column + 1):
            card = start.piles[column, i]
            if card == END:
                break
            setup.beneath[card], setup.key_when_gone[card] = top, unit
            top = 1 << card
        heads |= _as_head(setup, top)
        unit *= column + 2
    for suit in range(4):
        for rank in range(KING):
            card = 4 * rank + (suit ^ (rank % 2 * 2))
            setup.key_when_home[card] = unit
            key += (start.home >> card & 1) * unit
        unit *= KING + 1
    return Position(start.face_up, heads, start.home, stock, start.waste, start.turns, key)


@helper
def _as_head(setup: Setup, shown: Cards) -> Cards:
    """A king at the very bottom has no reason to move sideways, and so counts as moved."""
    return 0 if shown & KINGS and not setup.beneath[lowest(shown)] else shown


@helper
def card_of(step: Step) -> TwinCard:
    return step & ONTO_COLUMN - 1


@helper
def other_colour(cards: Cards) -> Cards:
    return (cards & _FIRST_PAIRS) << 2 | cards >> 2 & _FIRST_PAIRS


@helper
def _tally(cards: Cards) -> int:
    """How many of each pair of twins are in a set, in that pair's two bits."""
    return cards - (cards >> 1 & FIRST_TWINS)


@helper
def either(cards: Cards) -> Cards:
    """The pairs of twins of which a set holds one or both."""
    return ((cards | cards >> 1) & FIRST_TWINS) * 3


@helper
def both(cards: Cards) -> Cards:
    """The pairs of twins of which a set holds both."""
    return (cards & cards >> 1 & FIRST_TWINS) * 3


@helper
def successors(cards: Cards) -> Cards:
    """The next card of the same suit, for each of a set."""
    return other_colour(cards) << 4 & ALL


@helper
def next_home(home: Cards) -> Cards:
    """The card that each foundation needs."""
    return (successors(home) | ACES) & ~home


@helper
def tops(home: Cards) -> Cards:
    """The top card of each foundation."""
    return home & ~(other_colour(home) >> 4)


@helper
def safe(home: Cards, take_back: bool) -> Cards:
    """The cards that no column will ever need, once their foundation is ready for them."""
    pairs = both(home)
    others = other_colour(pairs)
    return (others << 8 | 0xFF) & (others << 12 | 0xFFF) | (0 if take_back else pairs << 4)


@helper
def unlimited(position: Position) -> bool:
    """No card needs more than one turn-over, so one for each is as good as no limit."""
    return position.turns >= count(position.stock)


@helper
def with_waste(position: Position, waste: int, turns: int) -> Position:
    face_up, heads, home, stock, _, _, key = position
    return Position(face_up, heads, home, stock, waste, turns, key)


@helper
def _this_pass(setup: Setup, position: Position) -> int:
    """The lengths that the waste can have before it is turned over, as a set."""
    multiples: int = setup.multiples
    return multiples << position.waste | 1 << count(position.stock)


@helper
def within_reach(setup: Setup, position: Position, cards: Cards) -> Cards:
    """Those of some stock cards that drawing can bring to the top of the waste."""
    if setup.draw == 1 and position.turns:
        return cards
    lengths = _this_pass(setup, position) | (setup.multiples if position.turns else 0)
    found = 0
    while cards:
        card = lowest(cards)
        found |= (lengths >> count(position.stock & setup.ahead[card]) & 1) << card
        cards &= cards - 1
    return found


@helper
def undrawn(setup: Setup, position: Position) -> Cards:
    """The stock without the waste."""
    cards, found = position.stock, 0
    while cards:
        card = lowest(cards)
        found |= (count(position.stock & setup.ahead[card]) > position.waste) << card
        cards &= cards - 1
    return found


@helper
def draws(setup: Setup, position: Position, card: TwinCard) -> int:
    """How many draws, a turn-over included, must come before a move of this card."""
    if not position.stock >> card & 1:
        return 0
    draw, place = setup.draw, count(position.stock & setup.ahead[card])
    if _this_pass(setup, position) >> place & 1:
        return int((place - position.waste + draw - 1) // draw)
    rest = count(position.stock) - position.waste
    return int((rest + draw - 1) // draw + 1 + (place + draw - 1) // draw)


@helper
def openings(face_up: Cards, heads: Cards) -> tuple[Cards, Cards]:
    """The pairs of twins with an uncovered card, and the cards for which a column has a place."""
    uncovered = either(_tally(face_up) - (_tally(face_up & ~heads & ~KINGS) << 4))
    return uncovered, uncovered >> 4 | (KINGS if count(heads | face_up & KINGS) < COLUMNS else 0)


@helper
def legal(setup: Setup, position: Position) -> tuple[Cards, Cards]:
    """The cards that can go to a foundation, and the cards that can go to a column."""
    face_up, heads, home, stock = position.face_up, position.heads, position.home, position.stock
    uncovered, fitting = openings(face_up, heads)
    wanted = next_home(home)
    reach = within_reach(setup, position, stock & (wanted | fitting))
    returning = tops(home) if setup.take_back else 0
    return wanted & (face_up & uncovered | reach), fitting & (heads | reach | returning)


@helper
def after(setup: Setup, position: Position, step: Step) -> Position:
    """The position after a legal step."""
    face_up, heads, home, stock, waste, turns, key = position
    card = card_of(step)
    bit = 1 << card
    if stock & bit:
        place = count(stock & setup.ahead[card])
        turns -= ~_this_pass(setup, position) >> place & 1
        stock, waste, key = stock ^ bit, place - 1, key + setup.key_when_gone[card]
    elif heads & bit:
        shown = setup.beneath[card]
        face_up, heads = face_up | shown, heads ^ bit | _as_head(setup, shown)
        key += setup.key_when_gone[card]
    elif home & bit:
        home, key = home ^ bit, key - setup.key_when_home[card]
    if step & ONTO_COLUMN:
        face_up |= bit
    else:
        face_up, home, key = face_up & ~bit, home | bit, key + setup.key_when_home[card]
    return Position(face_up, heads, home, stock, waste, turns, key)


def path_to(rows: Ints, row: int) -> list[Step]:
    """The steps that lead from row 0 to another."""
    path = []
    while rows[row, PARENT] != END:
        path.append(int(rows[row, STEP]))
        row = rows[row, PARENT]
    return path[::-1]


@helper
def load(rows: Ints, i: int) -> Position:
    """The position held at the start of a row."""
    return Position(
        rows[i, 0], rows[i, 1], rows[i, 2], rows[i, 3], rows[i, 4], rows[i, 5], rows[i, 6]
    )


@helper
def store(rows: Ints, i: int, position: Position, parent: int, step: Step) -> None:
    rows[i, PARENT], rows[i, STEP] = parent, step
    for field in range(len(position)):
        rows[i, field] = position[field]
