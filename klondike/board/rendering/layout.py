"""Where each pile and card lies on the felt. All lengths are in hundredths of a card's width."""

from typing import NamedTuple

from klondike.engine.cards import BY_SUIT, SUITS, Card
from klondike.engine.deals import Deal
from klondike.engine.game import Game
from klondike.engine.view import View, true_stock

WIDTH, HEIGHT = 880, 630
CARD_WIDTH, CARD_HEIGHT = 100, 140
MARGIN = 15
COLUMN_TOP = 185

_LEFT, _PITCH = 30, 120
_FAN = 26  # between the cards of the waste
_DOWN_STEP, _TIGHT_DOWN_STEP, _UP_STEP = 11, 5, 30  # between the cards of a column
_ANY_DEAL = Deal.from_seed(0)


class Spot(NamedTuple):
    """One card on the felt, by its top left corner."""

    key: int  # its place in the deal, which follows it about without telling what it is
    face: Card | None  # None while it is face down
    x: float
    y: float


class Pile(NamedTuple):
    name: str  # "stock", "waste", a foundation's suit, or a column's number
    x: float
    y: float
    mark: str | None  # the drawing on the felt beneath it
    spots: list[Spot]  # bottom first


def lay_out(game: Game | View) -> list[Pile]:
    """The stock, the waste, the four foundations and the seven columns.

    A view has no deal, so its cards have no keys to speak of: it serves for a still picture.
    """
    view, deal = (game.view, game.deal) if isinstance(game, Game) else (game, _ANY_DEAL)
    keys = {card: key for key, card in enumerate(deal.cards)}
    xs = [_LEFT + _PITCH * i for i in range(7)]

    backs = [
        Spot(keys[card], None, xs[0] - i // 4, MARGIN - i // 4)
        for i, card in enumerate(reversed(true_stock(view, deal)))
    ]
    piles = [Pile("stock", xs[0], MARGIN, "place-again" if view.can_draw else "place-spent", backs)]

    buried = max(len(view.waste) - view.rules.draw, 0)
    fan = [
        Spot(keys.get(card, 0), card, xs[1] + _FAN * max(i - buried, 0), MARGIN)
        for i, card in enumerate(view.waste)
    ]
    piles.append(Pile("waste", xs[1], MARGIN, None, fan))

    for suit, cards, height, x in zip(SUITS, BY_SUIT, view.foundations, xs[3:], strict=True):
        spots = [Spot(keys[card], card, x, MARGIN) for card in cards[:height]]
        piles.append(Pile(suit, x, MARGIN, f"place-{suit}", spots))

    for i, (hidden, shown, x) in enumerate(zip(view.hidden, view.columns, xs, strict=True)):
        faces, drops = (None,) * hidden + shown, _drops(hidden, len(shown))
        column = zip(deal.columns[i][:hidden] + shown, faces, drops, strict=True)
        spots = [Spot(keys[card], face, x, y) for card, face, y in column]
        piles.append(Pile(str(i + 1), x, COLUMN_TOP, "place-K", spots))
    return piles


def _drops(hidden: int, shown: int) -> list[float]:
    """How far down each card of a column lies. A long one closes up, face-down cards first."""
    room = HEIGHT - COLUMN_TOP - CARD_HEIGHT - MARGIN / 3
    gaps = max(shown - 1, 1)
    down = min(max((room - gaps * _UP_STEP) / max(hidden, 1), _TIGHT_DOWN_STEP), _DOWN_STEP)
    up = min((room - hidden * down) / gaps, _UP_STEP)
    drops = [i * down for i in range(hidden)] + [hidden * down + i * up for i in range(shown)]
    return [round(COLUMN_TOP + drop, 1) for drop in drops]
