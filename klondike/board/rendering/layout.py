"""Where each pile and card lies on the felt. All lengths are in hundredths of a card's width."""

from itertools import chain
from typing import NamedTuple

from klondike.engine.cards import BY_SUIT, DECK, KINGS, SUITS, Card
from klondike.engine.deals import Deal
from klondike.engine.view import View, true_stock

WIDTH, HEIGHT = 880, 630
CARD_WIDTH, CARD_HEIGHT = 100, 140
MARGIN = 15
COLUMN_TOP = 185

_LEFT, _PITCH = 30, 120
_FAN_STEP, _FAN_ROOM = 26, 132  # between the cards of the waste, and for all of them
_DOWN_STEP, _TIGHT_DOWN_STEP, _UP_STEP = 11, 5, 30  # between the cards of a column


class Spot(NamedTuple):
    """One card on the felt, by its top left corner."""

    key: int  # its place in the deal, which follows it about without telling what it is
    face: Card | None  # None while it is face down
    x: float
    y: float
    hidden: bool = False  # it is face down, but is being shown


class Pile(NamedTuple):
    name: str  # "stock", "waste", a foundation's suit, a column's number, or "order"
    x: float
    y: float
    mark: str | None  # the drawing on the felt beneath it
    spots: list[Spot]  # bottom first


def lay_out(view: View, deal: Deal, reveal: bool = False) -> list[Pile]:
    """The stock, the waste, the four foundations and the seven columns.

    ``reveal`` shows a game's face-down cards, and adds a row with the waste and the stock in order.
    """
    dealt = dict.fromkeys(chain(*deal.columns, deal.stock, DECK))  # a position deals only some
    keys, stock = {card: key for key, card in enumerate(dealt)}, true_stock(view, deal)
    xs = [_LEFT + _PITCH * i for i in range(7)]

    backs = [
        Spot(keys[c], None, xs[0] - i // 4, MARGIN - i // 4) for i, c in enumerate(stock[::-1])
    ]
    piles = [Pile("stock", xs[0], MARGIN, "place-again" if view.can_draw else "place-spent", backs)]

    buried = max(len(view.waste) - view.rules.draw, 0)
    step = min(_FAN_STEP, _FAN_ROOM // max(view.rules.draw - 1, 1))
    fan = [
        Spot(keys.get(card, 0), card, xs[1] + step * max(i - buried, 0), MARGIN)
        for i, card in enumerate(view.waste)
    ]
    piles.append(Pile("waste", xs[1], MARGIN, None, fan))

    for suit, cards, count, x in zip(SUITS, BY_SUIT, view.foundations, xs[3:], strict=True):
        spots = [Spot(keys[card], card, x, MARGIN) for card in cards[:count]]
        piles.append(Pile(suit, x, MARGIN, f"place-{suit}", spots))

    space = "place-K" if view.rules.space_fillers == KINGS else "place"
    for i, (hidden, shown, x) in enumerate(zip(view.hidden, view.columns, xs, strict=True)):
        cards, spots = deal.columns[i][:hidden] + shown, []
        for row, y in enumerate(_rows(hidden, len(shown), reveal)):
            face = cards[row] if reveal or row >= hidden else None
            spots.append(Spot(keys[cards[row]], face, x, y, reveal and row < hidden))
        piles.append(Pile(str(i + 1), x, COLUMN_TOP, space, spots))

    if reveal and (order := [*view.waste, *stock]):
        y = height(piles) + MARGIN
        spots = [
            Spot(len(keys) + keys[card], card, _LEFT + _UP_STEP * i, y, card in stock)
            for i, card in enumerate(order)
        ]
        piles.append(Pile("order", _LEFT, y, None, spots))
    return piles


def height(piles: list[Pile]) -> float:
    """How much of the felt some piles need."""
    return max(pile.spots[-1].y if pile.spots else pile.y for pile in piles) + CARD_HEIGHT + MARGIN


def _rows(hidden: int, shown: int, reveal: bool) -> list[float]:
    """How far down each card of a column lies. A long one closes up, face-down cards first."""
    if reveal:  # every rank must show, however long that makes the column
        return [COLUMN_TOP + i * _UP_STEP for i in range(hidden + shown)]
    room = HEIGHT - COLUMN_TOP - CARD_HEIGHT - MARGIN / 3
    gaps = max(shown - 1, 1)
    down = min(max((room - gaps * _UP_STEP) / max(hidden, 1), _TIGHT_DOWN_STEP), _DOWN_STEP)
    up = min((room - hidden * down) / gaps, _UP_STEP)
    drops = [i * down for i in range(hidden)] + [hidden * down + i * up for i in range(shown)]
    return [round(COLUMN_TOP + drop, 1) for drop in drops]
