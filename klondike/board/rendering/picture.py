"""A still picture of a game: a PNG, since that shows even in a notebook that is not trusted."""

import base64
import io
from collections.abc import Iterator, Sequence
from itertools import chain

import resvg_py
from PIL import Image

from klondike.board.rendering.art import INK, drawings, parts
from klondike.board.rendering.layout import (
    CARD_HEIGHT,
    CARD_WIDTH,
    MARGIN,
    WIDTH,
    Pile,
    Spot,
    lay_out,
)
from klondike.engine.game import Game
from klondike.engine.view import View

_SCALE = 0.7  # pixels to a unit of the layout
_COLOURS = 64
_FELT, _FELT_MARK, _FELT_TEXT = "#1d6b45", "#4f9572", "#cfe6d9"


def mimebundle(game: Game | View) -> dict[str, str]:
    """What a notebook shows for a game or a view."""
    return {"image/png": png([game]), "text/plain": repr(game)}


def png(games: Sequence[Game | View], ink: dict[str, str] = INK) -> str:
    """The games side by side, in base 64."""
    layouts = [lay_out(game) for game in games]
    lowest = max(pile.spots[-1].y if pile.spots else pile.y for pile in chain(*layouts))
    size = f'width="{WIDTH * len(games)}" height="{lowest + CARD_HEIGHT + MARGIN}"'
    tables = "".join(
        f'<g transform="translate({i * WIDTH})">{"".join(_table(piles, game, ink))}</g>'
        for i, (piles, game) in enumerate(zip(layouts, games, strict=True))
    )
    svg = parts().replace("<svg", f"<svg {size}").replace("</svg>", f"{tables}</svg>")
    painted = resvg_py.svg_to_bytes(svg, background=_FELT, zoom=_SCALE, skip_system_fonts=True)
    image, file = Image.open(io.BytesIO(painted)).convert("RGB"), io.BytesIO()
    image.quantize(_COLOURS, Image.Quantize.FASTOCTREE).save(file, "PNG", optimize=True)
    return base64.b64encode(file.getvalue()).decode("ascii")


def _table(piles: list[Pile], game: Game | View, ink: dict[str, str]) -> Iterator[str]:
    moved = _last_moved(game)
    for pile in piles:
        if pile.mark and not pile.spots:
            yield _put(pile.mark, pile.x, pile.y)
        if pile.name.isdigit():
            yield _put(f"digit-{pile.name}", pile.x, pile.y - CARD_HEIGHT / 2 - 13, _FELT_TEXT)
        for spot in _showing(pile.spots):
            if spot.face:
                yield _put(spot.face, spot.x, spot.y, ink[spot.face.suit])
            else:
                yield _put("back", spot.x, spot.y)
            if spot.face in moved:
                yield _put("last-move", spot.x, spot.y)


def _put(name: str, x: float, y: float, colour: str = _FELT_MARK) -> str:
    """A drawing, where a card with this top left corner would be. Whole pixels compress best."""
    x, y = (round(centre * _SCALE) / _SCALE for centre in (x + CARD_WIDTH / 2, y + CARD_HEIGHT / 2))
    return f'<g color="{colour}" transform="translate({x} {y})">{drawings()[name]}</g>'


def _showing(spots: list[Spot]) -> list[Spot]:
    """All but the cards that lie squarely under another."""
    return list({(spot.x, spot.y): spot for spot in spots}.values())


def _last_moved(game: Game | View) -> Sequence[str]:
    """The cards that the last move played, or the one that it left on top of the waste."""
    if isinstance(game, View) or not game.moves:
        return ()
    move = game.moves[-1]
    if move.card is None:
        return game.view.waste[-1:]
    column = (move.card,) if move.column is None else game.view.columns[move.column]
    return column[column.index(move.card) :]
