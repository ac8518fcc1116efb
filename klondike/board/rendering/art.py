"""The cards as SVG, put together from the parts in cards.svg. Board and picture share them."""

from functools import cache
from importlib.resources import files

from klondike.engine.cards import ACE, DECK, SUITS, Card

PARTS = (files("klondike.board") / "static" / "cards.svg").read_text("utf-8")
# For each rank, the heights of its pairs of pips and of the pips on its middle line.
_PIPS = {
    2: ((), (-38, 38)),
    3: ((), (-38, 0, 38)),
    4: ((-38, 38), ()),
    5: ((-38, 38), (0,)),
    6: ((-38, 0, 38), ()),
    7: ((-38, 0, 38), (-19,)),
    8: ((-38, 0, 38), (-19, 19)),
    9: ((-38, -13, 13, 38), (0,)),
    10: ((-38, -13, 13, 38), (-25.5, 25.5)),
}


def ink(four_colour: bool) -> dict[str, str]:
    """The colour of each suit."""
    usual = {"C": "#1f2233", "D": "#c9202f", "H": "#c9202f", "S": "#1f2233"}
    return usual | {"C": "#13793a", "D": "#1560d0"} if four_colour else usual


@cache
def drawings() -> dict[str, str]:
    """The SVG elements that draw "7H", "back", "place-H" and so on, centred on (0, 0)."""
    ready = ("back", "place", "place-again", "place-spent", "last-move", "shade")
    return {
        **{str(card): _face(card) for card in DECK},
        **{name: _use(name) for name in (*ready, *(f"suit-{suit}" for suit in SUITS))},
        **{f"place-{suit}": _use("place") + _use(f"suit-{suit}", size=2.2) for suit in SUITS},
        "place-K": _use("place") + _glyph("K", size=2.2),
        **{f"digit-{digit}": _glyph(str(digit), size=0.7) for digit in range(1, 8)},
    }


def _face(card: Card) -> str:
    pip = f"suit-{card.suit}"
    # The suit stands twice by the rank: one shows in a column, the other in the waste's fan.
    corners = _glyph(card[0], -37.5, -57) + _use(pip, -38.5, -37.5, 0.58) + _use(pip, 38, -57, 0.76)
    if card.rank == ACE:
        middle = _use(pip, size=2.7)
    elif card.rank in _PIPS:
        pairs, singles = _PIPS[card.rank]
        spots = [(x, y) for y in pairs for x in (-18.5, 18.5)] + [(0, y) for y in singles]
        middle = "".join(_use(pip, x, y, -1 if y > 0 else 1) for x, y in spots)
    else:
        figure = _both_ways(_use(f"court-{card[0]}")) + _use("belt")
        middle = f'<g stroke="#2b2640" stroke-width=".7">{figure}</g>{_use(pip, size=0.48)}'
    return _use("blank") + _both_ways(corners) + middle


def _glyph(name: str, x: float = 0, y: float = 0, size: float = 1) -> str:
    stroke = _use(f"glyph-{name}", x, y, size)
    return f'<g fill="none" stroke="currentColor" stroke-width="2.9">{stroke}</g>'


def _both_ways(drawing: str) -> str:
    return f'{drawing}<g transform="rotate(180)">{drawing}</g>'


def _use(name: str, x: float = 0, y: float = 0, size: float = 1) -> str:
    return f'<use href="#{name}" transform="translate({x} {y}) scale({size})"/>'
