"""What the network is told about the end of a line: some features for each card that is not home.

A feature is a combination of facts, such as "a head, with one parent unseen and one in the stock",
and has a number of its own. None names a suit, so what is learnt about one holds for all four.
After any change here, run tools/train_network.py.
"""

from typing import NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from klondike.engine.cards import DECK, KING
from klondike.engine.moves import COLUMNS
from klondike.kernels.bits import count, lowest
from klondike.kernels.cards import ALL, KINGS, TWIN_DECK, TWIN_NUMBER, Cards, Ints, TwinCard
from klondike.kernels.jit import helper
from klondike.kernels.lanes import WIDTH
from klondike.kernels.search.position import (
    Position,
    Setup,
    either,
    next_home,
    openings,
    undrawn,
    with_waste,
    within_reach,
)

FEATURES, EACH = 2048, 10  # there are no more than this in all, and this many in a row
# Under a pass limit, each row has four more. Their numbers follow all of the network's other rows.
FIRST_LIMITED, EACH_LIMITED = FEATURES + WIDTH + 2, EACH + 4
SHAPE = 1 + len(DECK), EACH_LIMITED  # a row about the whole position, then one for each card
Features = NDArray[np.uint16]
Fact: TypeAlias = tuple[int, int]  # a number from 0, and how many it is one of

# A card's state. In the stock, add 1 if it fits, and 2 if it is out of reach or 4 if far out.
_HOME, _UNSEEN, _STACKED, _HEAD, _FITTING_HEAD, _IN_STOCK = range(6)
_STATES = _IN_STOCK + 6
_PAIRS = _STATES * (_STATES + 1) // 2  # of states, in either order
_CARDS = len(DECK)
STATE_SLOTS = _CARDS + 8  # two ranks above the kings count as home
_UNSEEN_COUNTS, _TURN_COUNTS = 22, 10
_LOWER_IN_SUIT = np.array(
    [
        sum(1 << TWIN_NUMBER[c] for c in DECK if c.suit == o.suit and c.rank < o.rank)
        for o in TWIN_DECK
    ]
)


class _Visible(NamedTuple):
    """A position as the player sees it, and what follows from that at a glance."""

    position: Position  # without the unseen cards
    unseen: Cards
    secret: int  # how many of those are in the stock
    empty: int  # columns
    uncovered: Cards
    to_column: Cards  # a column has a place for them
    fitting: Cards  # a column or a foundation has
    soon: Cards  # would fit after some of the cards within reach were played
    some_day: Cards  # would fit after any of the stock's were
    near: Cards  # of the stock, within reach
    later: Cards  # within reach once one of those is played


@helper
def depth(setup: Setup, cards: Cards) -> int:
    """How many face-down cards lie under some cards."""
    total = 0
    while cards:
        beneath = setup.beneath[lowest(cards)]
        total, cards = total + (beneath != 0), cards & cards - 1 | beneath
    return total


@helper
def _shifted_in(setup: Setup, stock: Cards, playable: Cards, cards: Cards) -> Cards:
    """Those of some stock cards that playing one of the others brings within reach."""
    places = found = 0
    while playable:
        place = count(stock & setup.ahead[lowest(playable)])
        places |= 1 << place - 1 | setup.multiples << 1 >> place << place
        playable &= playable - 1
    while cards:
        found |= (places >> count(stock & setup.ahead[lowest(cards)]) & 1) << lowest(cards)
        cards &= cards - 1
    return found


@helper
def _fitting_eventually(to_column: Cards, home: Cards, ends: Cards, supply: Cards) -> Cards:
    """The cards that fit somewhere if any of ``supply`` may be played, and ``ends`` may go home."""
    while either(to_column & supply) >> 4 & ~to_column:
        to_column |= either(to_column & supply) >> 4
    while next_home(home) & (supply | ends):
        home |= next_home(home) & (supply | ends)
    return to_column | home | next_home(home)


@helper
def _visible(setup: Setup, end: Position, unseen: Cards) -> _Visible:
    face_up, heads, stock = end.face_up & ~unseen, end.heads & ~unseen, end.stock & ~unseen
    home, shown = end.home, end.face_up & unseen
    empty = COLUMNS - count(heads | face_up & KINGS) - count(shown)
    uncovered, to_column = openings(face_up, heads)
    to_column &= ALL if empty else ~KINGS
    fitting = to_column | next_home(home) & (uncovered | ~face_up)
    near = within_reach(setup, end, stock)
    return _Visible(
        Position(face_up, heads, home, stock, end.waste, end.turns, end.key),
        unseen,
        count(end.stock & unseen),
        empty,
        uncovered,
        to_column,
        fitting,
        _fitting_eventually(to_column, home, face_up & uncovered, near),
        _fitting_eventually(to_column, home, face_up & uncovered, stock),
        near,
        _shifted_in(setup, stock, near & fitting, stock & ~near),
    )


@helper
def _state(visible: _Visible, card: TwinCard) -> int:
    position, fits = visible.position, visible.fitting >> card & 1
    delay = 2 - 2 * (visible.near >> card & 1) - (visible.later >> card & 1)
    return (
        (visible.unseen >> card & 1) * _UNSEEN
        + (position.face_up >> card & 1) * _STACKED
        + (position.heads >> card & 1) * (_HEAD - _STACKED + fits)
        + (position.stock >> card & 1) * (_IN_STOCK + fits + 2 * delay)
    )


@helper
def _pair(states: Ints, card: TwinCard) -> int:
    """The states of a card and its twin."""
    high, low = max(states[card], states[card ^ 1]), min(states[card], states[card ^ 1])
    return int(high * (high + 1) // 2 + low)


@helper
def _capped(number: int, size: int) -> Fact:
    return min(number, size - 1), size


@helper
def _combined(*facts: Fact) -> Fact:
    number, size = 0, 1
    for each, each_size in facts:
        number, size = number * each_size + each, size * each_size
    return number, size


@helper
def _kind(state: int) -> Fact:
    return (state > _UNSEEN) + (state > _STACKED) + (state >= _IN_STOCK), 4


@helper
def _about_position(setup: Setup, visible: _Visible, shown: Cards) -> tuple[Fact, ...]:
    position, fitting = visible.position, visible.fitting
    return (
        _capped(count(visible.unseen) - visible.secret, _UNSEEN_COUNTS),
        _capped(depth(setup, shown), COLUMNS),
        _capped(visible.empty, 4),
        _capped(count(position.stock) + visible.secret, 25),
        _capped(count(position.home) // 4, KING),
        _capped(count(position.heads), COLUMNS),
        _capped(count(fitting & visible.near), 6),
        _capped(count(fitting & position.stock), 8),
        _capped(depth(setup, fitting & position.heads), 13),
        _capped(count(fitting & visible.unseen), 13),
    )


@helper
def _about_card(setup: Setup, visible: _Visible, states: Ints, card: TwinCard) -> tuple[Fact, ...]:
    face_up, heads, home, stock, _, _, _ = visible.position
    bit, rank, state, twin = 1 << card, card >> 2, states[card], card ^ 1
    kind = _kind(state)
    prospect = _capped(2 if visible.fitting & bit else visible.soon >> card & 1, 3)
    far_prospect = _capped((visible.some_day >> card & 1) + (next_home(home) >> card & 1), 3)
    parents = _PAIRS + visible.empty if bit & KINGS else _pair(states, card + 4)
    lower = _LOWER_IN_SUIT[card] & ~home  # these must go home first

    if stock & bit:
        ahead = stock & setup.ahead[card] ^ bit
        # How many cards ahead must go before a draw ends on it. Draw 1 was trained as draw 3.
        past_a_draw = (count(ahead) + 1) % (setup.draw if setup.draw > 1 else 3)
        shifters = ahead & visible.fitting
        place, _ = _combined(
            _capped((min(past_a_draw, 2) + 2) % 3, 3),  # in draw 3, count(ahead) % 3
            _capped(count(ahead) // 6, 4),
            _capped(count(shifters), 4),
            _capped(count(shifters & visible.near), 3),
        )
        place += 3 * _UNSEEN_COUNTS
        holds_up = count(stock & ~setup.ahead[card] & ~visible.near & visible.some_day)
    else:
        place = kind[0] * _UNSEEN_COUNTS + count(visible.unseen) - visible.secret
        holds_up = (visible.uncovered >> card & 1) + 2 * (visible.to_column >> card & 1)
        if heads & bit:
            holds_up = depth(setup, bit)
    return (
        _combined(kind, _capped(rank, KING)),
        _combined(_capped(state, _STATES), _capped(states[twin], _STATES)),
        _combined(kind, _capped(parents, _PAIRS + 3)),
        _combined(kind, _capped(_pair(states, card + 8), _PAIRS)),
        _combined(kind, _capped(_pair(states, card - 4) if rank else _HOME, _PAIRS)),
        _combined(kind, _capped(states[card - 4 ^ 2] if rank else _HOME, _STATES), prospect),
        _combined(
            kind,
            _capped(count(lower & visible.unseen), 5),
            _capped(count(lower & stock & ~visible.near), 3),
            _capped(count(lower & face_up & ~visible.uncovered), 3),
        ),
        _combined(
            kind,
            _capped(count(lower), 6),
            _capped(count((_LOWER_IN_SUIT[twin] | 1 << twin) & ~home), 7),
        ),
        _combined(kind, prospect, far_prospect, _capped(holds_up, 7)),
        _capped(place, 3 * _UNSEEN_COUNTS + 3 * 4 * 4 * 3),
    )


@helper
def _about_passes(end: Position, visible: _Visible, coming: Cards) -> tuple[Fact, ...]:
    turns, size = end.turns, count(end.stock)
    drew = _capped(not end.face_up & visible.unseen, 2)
    still_to_draw = _capped((size - end.waste + 2) // 3, 9)
    return (
        _combined(_capped(turns, _TURN_COUNTS), still_to_draw, _capped(visible.secret, 2)),
        _combined(_capped(turns, 5), _capped(size, 25)),
        _combined(_capped(turns, 3), _capped(visible.secret, 25), drew),
        _combined(_capped(turns, 4), _capped(count(coming & visible.fitting), 5), drew),
    )


@helper
def _about_timing(
    setup: Setup, visible: _Visible, kind: Fact, card: TwinCard, waste: Cards, in_time: Cards
) -> tuple[Fact, ...]:
    """Where a card stands in this pass, and whether the cards that it needs come before it."""
    _, _, _, stock, drawn, turns, _ = visible.position
    where, before, buried = (visible.secret + 2) // 3, waste, visible.secret
    if stock >> card & 1:
        before, buried = stock & setup.ahead[card], waste >> card & 1
        above = drawn - count(before)
        where = min(above, 3) + (above > 5) if buried else 5 + -above % setup.draw
    prospect = (visible.fitting >> card & 1) + (in_time >> card & 1) + (visible.soon >> card & 1)
    lower, parents = _LOWER_IN_SUIT[card] & stock, either(1 << card) << 4 & stock
    stage = _combined(kind, _capped(turns, 3), _capped(buried, 2))
    return (
        _combined(kind, _capped(turns, _TURN_COUNTS), _capped(visible.secret, 2)),
        _combined(kind, _capped(turns, 4), _capped(where, 8), _capped(prospect, 4)),
        _combined(stage, _capped(card >> 2, KING)),
        _combined(
            stage,
            _capped(count(lower & before), 3),
            _capped(count(lower & ~before), 2),
            _capped(count(parents & before), 2),
            _capped(count(parents & ~before), 2),
        ),
    )


@helper
def _write(features: Features, row: int, column: int, first: int, facts: tuple[Fact, ...]) -> int:
    """Give each fact its own range of numbers, from ``first``, and return where the last ends."""
    for i, (number, size) in enumerate(facts):
        features[row, column + i], first = first + number, first + size
    return first


@helper
def describe(
    setup: Setup, end: Position, unseen: Cards, limited: bool, states: Ints, features: Features
) -> int:
    """Fill in the features, and return how many rows they take. The news is still ``unseen``."""
    visible = _visible(setup, end, unseen)
    for card in range(_CARDS):
        states[card] = _state(visible, card)
    first = _write(features, 0, 0, 0, _about_position(setup, visible, end.face_up & unseen))
    waste = in_time = first_timing = 0
    if limited:
        waste = end.stock & ~undrawn(setup, end)
        coming = within_reach(setup, with_waste(end, end.waste, 0), visible.near)  # in this pass
        ends = visible.position.face_up & visible.uncovered
        in_time = _fitting_eventually(visible.to_column, end.home, ends, coming)
        first_timing = _write(features, 0, EACH, FIRST_LIMITED, _about_passes(end, visible, coming))
    rows, cards = 1, ALL & ~end.home
    while cards:
        card = lowest(cards)
        _write(features, rows, 0, first, _about_card(setup, visible, states, card))
        if limited:
            timing = _about_timing(setup, visible, _kind(states[card]), card, waste, in_time)
            _write(features, rows, EACH, first_timing, timing)
        rows, cards = rows + 1, cards & cards - 1
    return rows
