"""Still pictures, to show in a notebook or to keep."""

import base64
import io
import os
import reprlib
from pathlib import Path

from PIL import Image

from klondike.board.rendering.svg import Canvas
from klondike.engine.deals import Deal
from klondike.engine.game import Game, as_game
from klondike.engine.view import View
from klondike.languages.catalogue import Words
from klondike.support.files import write_atomically
from klondike.support.validation import whole_number

_COLOURS = 64  # in a notebook, where pictures should be small
_WIDTH, _MAX_WIDTH = 1600, 10_000  # of a saved PNG


class Picture:
    """What ``picture`` returns. It draws itself in a notebook, and ``svg`` is its SVG text."""

    def __init__(self, canvas: Canvas) -> None:
        self._canvas, self._frame = canvas, canvas.frames[0]
        self.svg = canvas.document(self._frame)

    def save(self, path: str | os.PathLike[str], width: int | None = None) -> None:
        """Write a file whose name ends in ``.svg`` or ``.png``.

        ``width`` is a PNG's width in pixels, up to 10,000; the default is 1,600.
        """
        suffix, file = Path(path).suffix.lower(), io.BytesIO()
        if suffix == ".png":
            pixels = _WIDTH if width is None else whole_number(width, "width", 1, _MAX_WIDTH)
            self._canvas.image(self._frame, pixels).save(file, "PNG")
        elif suffix != ".svg":
            raise ValueError(f"a picture is saved as .svg or .png, not as {Path(path).name!r}")
        elif width is not None:
            raise ValueError("an SVG file is sharp at any size: leave out width, or save a .png")
        else:
            file.write(self.svg.encode("utf-8"))
        write_atomically(path, file.getvalue())

    def _repr_png_(self) -> str:
        """A PNG, since that shows even in a notebook that is not trusted."""
        image, file = self._canvas.image(self._frame, self._canvas.pixels), io.BytesIO()
        image.quantize(_COLOURS, Image.Quantize.FASTOCTREE).save(file, "PNG", optimize=True)
        return base64.b64encode(file.getvalue()).decode("ascii")

    def __repr__(self) -> str:
        return f"<Picture: {'. '.join(self._canvas.caption(*self._frame[0]))}>"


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
    # For a view that cannot be revealed, as_game names the unknown cards.
    game = position if isinstance(position, View) and not reveal else as_game(position).copy()
    with_rules = not isinstance(position, Deal)
    return Picture(Canvas([[(name, game)]], words, four_colour, reveal, felt, with_rules))


def mimebundle(position: Deal | Game | View) -> dict[str, str]:
    """What a notebook shows for a deal, a game or a view."""
    return {"image/png": picture(position)._repr_png_(), "text/plain": repr(position)}
