"""Still pictures, to show in a notebook or to keep as SVG or PNG."""

import base64
import html
import io
import os
import reprlib
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from importlib.metadata import distribution
from pathlib import Path
from typing import NamedTuple

import resvg_py
from PIL import Image

from klondike.board.rendering import art, layout
from klondike.board.rendering.layout import CARD_HEIGHT, CARD_WIDTH, WIDTH
from klondike.engine.dead_ends import ANY_DEAL
from klondike.engine.deals import Deal
from klondike.engine.game import Game, as_game
from klondike.engine.moves import Move
from klondike.engine.view import View
from klondike.languages.catalogue import Words
from klondike.support.files import write_atomically
from klondike.support.validation import whole_number

_COLOURS = 64  # in a notebook, where pictures should be small
_WIDTH, _MAX_WIDTH = 1600, 10_000  # in pixels: of a saved PNG, and of any image
_SCALE = 0.7  # pixels to a unit of the layout, unless a width is asked for
_LINE = 21  # the height of a line of the caption
_FELT, _PLACES, _TEXT, _TEXT_WITHOUT_FELT = "#1d6b45", "#4f9572", "#cfe6d9", "#555555"
# Matplotlib brings this font, so a picture is the same on every machine.
_FONT = str(distribution("matplotlib").locate_file("matplotlib/mpl-data/fonts/ttf/DejaVuSans.ttf"))


class Shown(NamedTuple):
    name: str  # for the caption; it may be empty
    view: View
    deal: Deal
    move: Move | None = None  # the one that led here


@dataclass
class Drawing:
    positions: Sequence[Shown]  # side by side, in a picture or in a frame of a saved replay
    words: Words
    four_colour: bool = False
    reveal: bool = False
    felt: bool = True
    with_rules: bool = True  # a deal has none

    def __post_init__(self) -> None:
        piles = (layout.lay_out(each.view, each.deal, self.reveal) for each in self.positions)
        self.height = max(map(layout.height, piles)) + _LINE * len(self.caption(self.positions[0]))

    def image(self, pixels: int | None = None) -> Image.Image:
        width = pixels or round(_SCALE * WIDTH * len(self.positions))
        png = resvg_py.svg_to_bytes(
            self.svg(), width=width, skip_system_fonts=True, font_files=[_FONT]
        )
        return Image.open(io.BytesIO(png)).convert("RGB" if self.felt else "RGBA")

    def svg(self) -> str:
        """The text of an SVG file. It defines every card, so any picture's elements fit into it."""
        width, height, drawings = WIDTH * len(self.positions), self.height, art.drawings().items()
        attributes = (
            f'xmlns:xlink="http://www.w3.org/1999/xlink" viewBox="0 0 {width} {height}" '
            f'width="{width}" height="{height}" font-family="DejaVu Sans, Verdana, sans-serif"'
        )
        defined = "".join(f'<g id="kl-{name}">{drawing}</g>' for name, drawing in drawings)
        felt = f'<rect width="101%" height="101%" fill="{_FELT}"/>' if self.felt else ""
        body = f'<defs>{defined}</defs>{felt}<g id="position">{self.elements()}</g></svg>'
        svg = art.PARTS.replace("<svg", f"<svg {attributes}").replace("</svg>", body)
        return svg.replace("<use href=", "<use xlink:href=")  # which older programs need

    def elements(self) -> str:
        colour, parts = _TEXT if self.felt else _TEXT_WITHOUT_FELT, []
        for i, shown in enumerate(self.positions):
            parts.append(f'<g transform="translate({i * WIDTH})" fill="{colour}">')
            parts.extend(self._cards(shown, colour))
            for row, line in enumerate(lines := self.caption(shown)):
                y = self.height - _LINE * (len(lines) - row - 0.5)
                size = min(18, 1.6 * WIDTH / len(line))
                text = html.escape("".join(filter(str.isprintable, line)))
                parts.append(f'<text x="30" y="{y}" font-size="{size:.1f}">{text}</text>')
            parts.append("</g>")
        return "".join(parts)

    def caption(self, shown: Shown) -> list[str]:
        """Lines for what the cards do not show: the counts of stock and waste, and the rules."""
        name, view = shown.name, shown.view
        counts = self.words("picture.counts", stock=len(view.stock), waste=len(view.waste))
        row = self.words("picture.bottom_row") if view.stock or view.waste else ""
        lines = [f"{self.words('picture.shaded')} {row}".strip()] if self.reveal else []
        lines.append(f"{name} · {counts}" if name else counts)
        if self.with_rules:
            key = "picture.pass" if view.rules.passes else "picture.rules"
            lines.append(self.words(key, rules=view.rules, n=view.pass_number))
        return lines

    def _cards(self, shown: Shown, text_colour: str) -> Iterator[str]:
        moved, ink = _last_moved(shown.view, shown.move), art.ink(self.four_colour)
        for name, left, top, mark, spots in layout.lay_out(shown.view, shown.deal, self.reveal):
            if mark and not spots:
                yield _use(mark, left, top)
            if name.isdigit():
                yield _use(f"digit-{name}", left, top - CARD_HEIGHT / 2 - 13, text_colour)
            showing = {(spot.x, spot.y): spot for spot in spots}  # none squarely under another
            for _, face, x, y, hidden in showing.values():
                yield _use(face, x, y, ink[face.suit]) if face else _use("back", x, y)
                if hidden or (face in moved and name != "order"):
                    yield _use("shade" if hidden else "last-move", x, y)


def _use(name: str, x: float, y: float, colour: str = _PLACES) -> str:
    """A drawing, where a card with this top left corner would be. Whole pixels compress best."""
    x, y = (round(centre * _SCALE) / _SCALE for centre in (x + CARD_WIDTH / 2, y + CARD_HEIGHT / 2))
    return f'<use href="#kl-{name}" x="{x:.2f}" y="{y:.2f}" color="{colour}"/>'


def _last_moved(view: View, move: Move | None) -> Sequence[str]:
    """The cards that the last move played, or the one that it left on top of the waste."""
    if move is None:
        return ()
    if move.card is None:
        return view.waste[-1:]
    column = (move.card,) if move.column is None else view.columns[move.column]
    return column[column.index(move.card) :]


class Picture:
    """What ``picture`` returns. It draws itself in a notebook."""

    def __init__(self, drawing: Drawing) -> None:
        self._drawing = drawing
        self.svg = drawing.svg()  #: The text of an SVG file.

    def save(self, path: str | os.PathLike[str], width: int | None = None) -> None:
        """Write a file whose name ends in ``.svg`` or ``.png``.

        ``width`` is a PNG's width in pixels, up to 10,000; the default is 1,600.
        """
        suffix, file = Path(path).suffix.lower(), io.BytesIO()
        if suffix == ".png":
            self.image(_WIDTH if width is None else width).save(file, "PNG")
        elif suffix != ".svg":
            raise ValueError(f"a picture is saved as .svg or .png, not as {Path(path).name!r}")
        elif width is not None:
            raise ValueError("an SVG file is sharp at any size: leave out width, or save a .png")
        else:
            file.write(self.svg.encode("utf-8"))
        write_atomically(path, file.getvalue())

    def image(self, pixels: int | None = None) -> Image.Image:
        """The picture as a Pillow image, so many pixels wide, up to 10,000."""
        width = None if pixels is None else whole_number(pixels, "the width", 1, _MAX_WIDTH)
        return self._drawing.image(width)

    def _repr_png_(self) -> str:
        """A PNG, since that shows even in a notebook that is not trusted."""
        image, file = self.image().quantize(_COLOURS, Image.Quantize.FASTOCTREE), io.BytesIO()
        image.save(file, "PNG", optimize=True)
        return base64.b64encode(file.getvalue()).decode("ascii")

    def __repr__(self) -> str:
        return f"<Picture: {' | '.join(self._drawing.caption(self._drawing.positions[0]))}>"


def picture(
    position: Deal | View | Game,
    *,
    reveal: bool = False,
    felt: bool = True,
    four_colour: bool = False,
    lang: str | None = None,
) -> Picture:
    """A picture of a deal, a view or a game as it now stands, to show or to save.

    ``reveal`` shows the hidden cards too, shaded, with the waste and the stock in a row below.
    Without the ``felt`` the background is transparent. ``four_colour`` gives each suit a colour of
    its own, and ``lang`` is the language of the caption.

    >>> slide = klondike.picture(klondike.Deal.from_seed(7), reveal=True)
    >>> slide.save("deal.svg")
    >>> slide.save("deal.png", width=1000)
    """
    if not isinstance(position, Deal | View | Game):
        raise TypeError(
            "picture needs a Deal, a View or a Game, such as Deal.from_seed(7) or "
            f"View.parse(text), not {reprlib.repr(position)}"
        )
    words, name = Words(lang), ""
    if isinstance(position, Deal) and position.seed is not None:
        name = words("picture.deal", seed=str(position.seed))
    if type(position) is Deal:  # it looks the same under any rules that its text may state
        position = Deal(position.columns, position.stock)
    if isinstance(position, View) and not reveal:
        shown = Shown(name, position, ANY_DEAL)
    else:  # for a view that cannot be revealed, as_game names the unknown cards
        game = as_game(position)
        shown = Shown(name, game.view, game.deal, *game.moves[-1:])
    with_rules = not isinstance(position, Deal)
    return Picture(Drawing([shown], words, four_colour, reveal, felt, with_rules))


def mimebundle(position: Deal | Game | View) -> dict[str, str]:
    """What a notebook shows for a deal, a game or a view."""
    return {"image/png": picture(position)._repr_png_(), "text/plain": repr(position)}
