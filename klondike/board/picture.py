"""A still picture of a game: a PNG, since that shows even in a notebook that is not trusted."""

import base64
import io
from collections.abc import Sequence

from PIL import Image

from klondike.board.art import INK
from klondike.board.layout import CARD_HEIGHT, CARD_WIDTH, MARGIN, WIDTH, Spot, lay_out
from klondike.board.raster import sprite
from klondike.engine.game import Game

_SCALE = 0.7  # pixels to a unit of the layout
_COLOURS = 64
_FELT, _FELT_MARK, _FELT_TEXT = "#1d6b45", "#4f9572", "#cfe6d9"


def mimebundle(game: Game) -> dict[str, str]:
    """What a notebook shows for a game."""
    return {"image/png": png([game]), "text/plain": repr(game)}


def png(games: Sequence[Game], ink: dict[str, str] = INK) -> str:
    """The games side by side, in base 64."""
    pictures = [_picture(game, ink) for game in games]
    width, height = pictures[0].width, max(picture.height for picture in pictures)
    sheet = Image.new("RGB", (width * len(pictures), height), _FELT)
    for i, picture in enumerate(pictures):
        sheet.paste(picture, (i * width, 0))
    file = io.BytesIO()
    sheet.quantize(_COLOURS, Image.Quantize.FASTOCTREE).save(file, "PNG", optimize=True)
    return base64.b64encode(file.getvalue()).decode("ascii")


def _picture(game: Game, ink: dict[str, str]) -> Image.Image:
    piles = lay_out(game)
    bottom = (
        max(pile.spots[-1].y if pile.spots else pile.y for pile in piles) + CARD_HEIGHT + MARGIN
    )
    image = Image.new("RGB", (round(WIDTH * _SCALE), round(bottom * _SCALE)), _FELT)

    def put(name: str, x: float, y: float, colour: str = _FELT_MARK) -> None:
        """Paint a drawing where a card with this top left corner would have its centre."""
        art = sprite(name, colour, _SCALE)
        left = round((x + CARD_WIDTH / 2) * _SCALE) - art.width // 2
        top = round((y + CARD_HEIGHT / 2) * _SCALE) - art.height // 2
        image.paste(art, (left, top), art)

    moved = _last_moved(game)
    for pile in piles:
        if pile.mark and not pile.spots:
            put(pile.mark, pile.x, pile.y)
        if pile.name.isdigit():
            put(f"digit-{pile.name}", pile.x, pile.y - CARD_HEIGHT / 2 - 13, _FELT_TEXT)
        for spot in _showing(pile.spots):
            if spot.face:
                put(spot.face, spot.x, spot.y, ink[spot.face.suit])
            else:
                put("back", spot.x, spot.y)
            if spot.face in moved:
                put("last-move", spot.x, spot.y)
    return image


def _showing(spots: list[Spot]) -> list[Spot]:
    """All but the cards that lie squarely under another."""
    return list({(spot.x, spot.y): spot for spot in spots}.values())


def _last_moved(game: Game) -> Sequence[str]:
    """The cards that the last move played, or the one that it left on top of the waste."""
    if not game.moves:
        return ()
    move = game.moves[-1]
    if move.card is None:
        return game.view.waste[-1:]
    column = (move.card,) if move.column is None else game.view.columns[move.column]
    return column[column.index(move.card) :]
