"""Still pictures, to show in a notebook or to keep."""

import base64
import io
import os
import reprlib
from collections.abc import Sequence
from pathlib import Path

from PIL import Image

from klondike.board.rendering import art, layout, svg
from klondike.engine.deals import Deal
from klondike.engine.game import Game, as_game
from klondike.engine.view import View
from klondike.languages.catalogue import Words
from klondike.support.files import write_atomically
from klondike.support.validation import whole_number

_COLOURS = 64  # in a notebook, where pictures should be small
_MAX_WIDTH = 10_000


class Picture:
    """What ``picture`` returns. It draws itself in a notebook, and ``svg`` is its SVG text."""

    def __init__(self, positions: Sequence[Deal | Game | View], style: svg.Style) -> None:
        games = [Game(each) if isinstance(each, Deal) else each for each in positions]
        captions = [_caption(each, style.words) for each in positions]
        bottom = svg.height(games, style)
        content = svg.elements(games, captions, style, bottom)
        self.svg = svg.document(content, len(games), bottom, style)
        self._felt, self._width = style.felt, round(svg.SCALE * layout.WIDTH * len(games))
        self._text = ". ".join(line for lines in captions for line in lines)

    def save(self, path: str | os.PathLike[str], width: int | None = None) -> None:
        """Write a file whose name ends in ``.svg`` or ``.png``.

        ``width`` is a PNG's width in pixels, up to 10,000; the default is 1,232.
        """
        suffix, file = Path(path).suffix.lower(), io.BytesIO()
        if suffix == ".png":
            width = 2 * self._width if width is None else width
            svg.render(self.svg, whole_number(width, "width", 1, _MAX_WIDTH)).save(file, "PNG")
        elif suffix != ".svg":
            raise ValueError(f"a picture is saved as .svg or .png, not as {Path(path).name!r}")
        elif width is not None:
            raise ValueError("an SVG file is sharp at any size: leave out width, or save a .png")
        else:
            file.write(self.svg.encode("utf-8"))
        write_atomically(path, file.getvalue())

    def _repr_png_(self) -> str:
        """A PNG, since that shows even in a notebook that is not trusted."""
        image, file = svg.render(self.svg, self._width), io.BytesIO()
        image = image.convert("RGB") if self._felt else image
        image.quantize(_COLOURS, Image.Quantize.FASTOCTREE).save(file, "PNG", optimize=True)
        return base64.b64encode(file.getvalue()).decode("ascii")

    def __repr__(self) -> str:
        return f"<Picture: {self._text}>"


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
    if reveal and isinstance(position, View):
        position = as_game(position)  # or an error that names the unknown cards
    ink = art.FOUR_COLOUR_INK if four_colour else art.INK
    return Picture([position], svg.Style(Words(lang), ink, bool(reveal), bool(felt)))


def png(
    positions: Sequence[Deal | Game | View],
    ink: dict[str, str] = art.INK,
    reveal: bool = False,
    words: Words | None = None,
) -> str:
    """Positions side by side, in base 64."""
    return Picture(positions, svg.Style(words or Words(), ink, reveal))._repr_png_()


def mimebundle(position: Deal | Game | View) -> dict[str, str]:
    """What a notebook shows for a deal, a game or a view."""
    return {"image/png": png([position]), "text/plain": repr(position)}


def _caption(position: Deal | Game | View, words: Words) -> Sequence[str]:
    if isinstance(position, Deal):  # which has no rules
        name = "" if position.seed is None else words("picture.deal", seed=str(position.seed))
        return svg.caption(Game(position).view, words, name)[:1]
    return svg.caption(position.view if isinstance(position, Game) else position, words)
