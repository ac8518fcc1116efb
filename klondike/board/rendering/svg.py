"""Positions as SVG, and SVG as pixels."""

import html
import io
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from importlib.metadata import distribution

import resvg_py
from PIL import Image

from klondike.board.rendering import art, layout
from klondike.board.rendering.layout import CARD_HEIGHT, CARD_WIDTH, WIDTH
from klondike.engine.game import Game
from klondike.engine.view import View
from klondike.languages.catalogue import Words

_SCALE = 0.7  # pixels to a unit of the layout, unless a width is asked for
_LINE = 26  # the height of a line of the caption
_FELT, _PLACES, _TEXT, _TEXT_WITHOUT_FELT = "#1d6b45", "#4f9572", "#cfe6d9", "#555555"
# Matplotlib brings this font, so a picture is the same on every machine.
_FONT = str(distribution("matplotlib").locate_file("matplotlib/mpl-data/fonts/ttf/DejaVuSans.ttf"))

Frame = Sequence[tuple[str, Game | View]]  # positions side by side, each with a name or ""


@dataclass
class Canvas:
    """Draws each of some frames, all at one size."""

    frames: Sequence[Frame]
    words: Words
    four_colour: bool = False
    reveal: bool = False
    felt: bool = True
    with_rules: bool = True  # a deal has none

    @property
    def pixels(self) -> int:
        """The usual width."""
        return round(_SCALE * WIDTH * len(self.frames[0]))

    @cached_property
    def _height(self) -> float:
        layouts = (layout.lay_out(game, self.reveal) for frame in self.frames for _, game in frame)
        return max(map(layout.height, layouts)) + _LINE * len(self.caption(*self.frames[0][0]))

    def image(self, frame: Frame, pixels: int) -> Image.Image:
        svg = self.document(frame)
        png = resvg_py.svg_to_bytes(svg, width=pixels, skip_system_fonts=True, font_files=[_FONT])
        return Image.open(io.BytesIO(png)).convert("RGB" if self.felt else "RGBA")

    def document(self, frame: Frame) -> str:
        """A whole SVG file. It defines every card, so that any frame's elements can go into it."""
        width, height, drawings = WIDTH * len(frame), self._height, art.drawings().items()
        attributes = (
            f'xmlns:xlink="http://www.w3.org/1999/xlink" viewBox="0 0 {width} {height}" '
            f'width="{width}" height="{height}" font-family="DejaVu Sans, Verdana, sans-serif"'
        )
        defined = "".join(f'<g id="kl-{name}">{drawing}</g>' for name, drawing in drawings)
        felt = f'<rect width="101%" height="101%" fill="{_FELT}"/>' if self.felt else ""
        body = f'<defs>{defined}</defs>{felt}<g id="position">{self.elements(frame)}</g></svg>'
        svg = art.parts().replace("<svg", f"<svg {attributes}").replace("</svg>", body)
        return svg.replace("<use href=", "<use xlink:href=")  # which older programs need

    def elements(self, frame: Frame) -> str:
        colour, parts = _TEXT if self.felt else _TEXT_WITHOUT_FELT, []
        for i, (name, game) in enumerate(frame):
            parts.append(f'<g transform="translate({i * WIDTH})" fill="{colour}">')
            parts.extend(self._cards(game, colour))
            for row, line in enumerate(lines := self.caption(name, game)):
                y = self._height - _LINE * (len(lines) - row - 0.5)
                size = min(18, 1.6 * WIDTH / len(line))
                text = html.escape("".join(filter(str.isprintable, line)))
                parts.append(f'<text x="30" y="{y}" font-size="{size:.1f}">{text}</text>')
            parts.append("</g>")
        return "".join(parts)

    def caption(self, name: str, game: Game | View) -> list[str]:
        """Lines for what the cards do not show: the counts of stock and waste, and the rules."""
        view = game.view if isinstance(game, Game) else game
        counts = self.words("picture.counts", stock=len(view.stock), waste=len(view.waste))
        lines = [self.words("picture.shaded")] if self.reveal else []
        lines.append(f"{name} · {counts}" if name else counts)
        if self.with_rules:
            key = "picture.pass" if view.rules.passes else "picture.rules"
            lines.append(self.words(key, rules=view.rules, n=view.pass_number))
        return lines

    def _cards(self, game: Game | View, text_colour: str) -> Iterator[str]:
        moved, ink = _last_moved(game), art.ink(self.four_colour)
        for name, left, top, mark, spots in layout.lay_out(game, self.reveal):
            if mark and not spots:
                yield _use(mark, left, top)
            if name.isdigit():
                yield _use(f"digit-{name}", left, top - CARD_HEIGHT / 2 - 13, text_colour)
            showing = {(spot.x, spot.y): spot for spot in spots}  # none squarely under another
            for _, face, x, y, hidden in showing.values():
                yield _use(face, x, y, ink[face.suit]) if face else _use("back", x, y)
                if hidden or face in moved:
                    yield _use("shade" if hidden else "last-move", x, y)


def _use(name: str, x: float, y: float, colour: str = _PLACES) -> str:
    """A drawing, where a card with this top left corner would be. Whole pixels compress best."""
    x, y = (round(centre * _SCALE) / _SCALE for centre in (x + CARD_WIDTH / 2, y + CARD_HEIGHT / 2))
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
