"""Positions as SVG, and SVG as pixels."""

import html
import io
from collections.abc import Iterator, Sequence
from importlib.metadata import distribution
from typing import NamedTuple

import resvg_py
from PIL import Image

from klondike.board.rendering import art, layout
from klondike.board.rendering.layout import CARD_HEIGHT, CARD_WIDTH, WIDTH, Pile
from klondike.engine.game import Game
from klondike.engine.view import View
from klondike.languages.catalogue import Words

SCALE = 0.7  # pixels to a unit of the layout, unless a width is asked for
_LINE = 26  # the height of a line of the caption
_FELT, _PLACES, _TEXT, _TEXT_WITHOUT_FELT = "#1d6b45", "#4f9572", "#cfe6d9", "#555555"
# Matplotlib brings this font, so a picture is the same on every machine.
_FONT = str(distribution("matplotlib").locate_file("matplotlib/mpl-data/fonts/ttf/DejaVuSans.ttf"))


class Style(NamedTuple):
    words: Words
    ink: dict[str, str] = art.INK
    reveal: bool = False
    felt: bool = True


def height(games: Sequence[Game | View], style: Style) -> float:
    """What the tallest of some positions needs, with its caption."""
    return max(layout.height(layout.lay_out(game, style.reveal)) for game in games) + 2 * _LINE


def caption(view: View, words: Words, *first: str) -> tuple[str, str]:
    """Two lines for what the cards do not show: the counts of stock and waste, and the rules."""
    counts = [words("piles.stock", n=len(view.stock)), words("piles.waste", n=len(view.waste))]
    rules = words(
        "picture.pass" if view.rules.passes else "picture.rules",
        rules=view.rules,
        n=view.pass_number,
    )
    return " · ".join(filter(None, [*first, *counts])), rules


def elements(
    games: Sequence[Game | View], captions: Sequence[Sequence[str]], style: Style, bottom: float
) -> str:
    """Positions side by side, each with its caption at the ``bottom``."""
    colour, parts = _TEXT if style.felt else _TEXT_WITHOUT_FELT, []
    for i, (game, lines) in enumerate(zip(games, captions, strict=True)):
        parts.append(f'<g transform="translate({i * WIDTH})" fill="{colour}">')
        for pile in layout.lay_out(game, style.reveal):
            parts.extend(_pile(pile, _last_moved(game), style.ink, colour))
        for row, line in enumerate(lines, -len(lines)):
            size = min(18, 1.6 * WIDTH / len(line))  # a long line shrinks to fit
            text = html.escape("".join(filter(str.isprintable, line)))
            place = f'x="30" y="{bottom + _LINE * row + 12}"'
            parts.append(f'<text {place} font-size="{size:.1f}">{text}</text>')
        parts.append("</g>")
    return "".join(parts)


def document(content: str, count: int, bottom: float, style: Style) -> str:
    """A whole SVG file, for the elements of ``count`` positions."""
    width, drawings = WIDTH * count, art.drawings().items()
    attributes = (
        f'xmlns:xlink="http://www.w3.org/1999/xlink" viewBox="0 0 {width} {bottom}" '
        f'width="{width}" height="{bottom}" font-family="DejaVu Sans, Verdana, sans-serif"'
    )
    defined = "".join(f'<g id="kl-{name}">{drawing}</g>' for name, drawing in drawings)
    felt = f'<rect width="{width}" height="{2 * bottom}" fill="{_FELT}"/>' if style.felt else ""
    body = f'<defs>{defined}</defs>{felt}<g id="position">{content}</g></svg>'
    svg = art.parts().replace("<svg", f"<svg {attributes}").replace("</svg>", body)
    return svg.replace(
        ' href="#', ' xlink:href="#'
    )  # the older spelling, which every program reads


def render(svg: str, width: int) -> Image.Image:
    """An SVG file as an image that is so many pixels wide."""
    png = resvg_py.svg_to_bytes(svg, width=width, skip_system_fonts=True, font_files=[_FONT])
    return Image.open(io.BytesIO(png))


def _pile(pile: Pile, moved: Sequence[str], ink: dict[str, str], text: str) -> Iterator[str]:
    if pile.mark and not pile.spots:
        yield _use(pile.mark, pile.x, pile.y)
    if pile.name.isdigit():
        yield _use(f"digit-{pile.name}", pile.x, pile.y - CARD_HEIGHT / 2 - 13, text)
    showing = {(spot.x, spot.y): spot for spot in pile.spots}  # not those squarely under another
    for _, face, x, y, hidden in showing.values():
        yield _use(face, x, y, ink[face.suit]) if face else _use("back", x, y)
        if hidden or face in moved:
            yield _use("shade" if hidden else "last-move", x, y)


def _use(name: str, x: float, y: float, colour: str = _PLACES) -> str:
    """A drawing, where a card with this top left corner would be. Whole pixels compress best."""
    x, y = (round(centre * SCALE) / SCALE for centre in (x + CARD_WIDTH / 2, y + CARD_HEIGHT / 2))
    return f'<use href="#kl-{name}" x="{x:.2f}" y="{y:.2f}" color="{colour}"/>'


def _last_moved(game: Game | View) -> Sequence[str]:
    """The cards that the last move played, or the one that it left on top of the waste."""
    if isinstance(game, View) or not game.moves:
        return ()
    move = game.moves[-1]
    if move.card is None:
        return game.view.waste[-1:]
    column = (move.card,) if move.column is None else game.view.columns[move.column]
    return column[column.index(move.card) :]
