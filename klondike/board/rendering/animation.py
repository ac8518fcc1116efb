"""A game move by move, as a GIF or as one web page that needs no network and no Python."""

import io
import os
from collections.abc import Mapping
from importlib.resources import files
from pathlib import Path

import jinja2
from PIL import Image

from klondike.board.rendering import art
from klondike.board.rendering.svg import Canvas
from klondike.engine.game import Game
from klondike.languages.catalogue import Words
from klondike.support.files import write_atomically
from klondike.support.validation import whole_number

_STEP_MS, _LAST_MS = 450, 3000  # how long a frame shows
_COLOURS = 128
_MAX_WIDTH = 2000  # Pillow holds all the frames of a GIF in memory


def save(
    path: str | os.PathLike[str],
    games: Mapping[str, Game],
    start: int = 0,
    words: Words | None = None,
    ink: dict[str, str] = art.INK,
    reveal: bool = False,
    width: int | None = None,
) -> None:
    """Write games side by side, each under its name, from move number ``start`` to the end."""
    suffix, words = Path(path).suffix.lower(), words or Words()
    counts = range(start, max(len(game.moves) for game in games.values()) + 1)
    frames = [[_after(count, *named, words) for named in games.items()] for count in counts]
    canvas = Canvas(frames, words, ink, reveal)
    if suffix == ".gif":
        pixels = canvas.pixels if width is None else whole_number(width, "width", 1, _MAX_WIDTH)
        write_atomically(path, _gif(canvas, pixels))
    elif suffix != ".html":
        raise ValueError(f"a replay is saved as .gif or .html, not as {Path(path).name!r}")
    elif width is not None:
        raise ValueError("a web page fits its window: leave out width, or save a .gif")
    else:
        news = [" | ".join(_news(game, n, words) for game in games.values()) for n in counts]
        template = (files(__package__) / "replay.html").read_text("utf-8")
        page = jinja2.Template(template, autoescape=True)
        write_atomically(path, page.render(canvas=canvas, news=news, ms=_STEP_MS).encode("utf-8"))


def _after(count: int, name: str, game: Game, words: Words) -> tuple[str, Game]:
    """A game as it stood after so many moves, with its name and that number."""
    game = game.copy()
    game.rewind(min(count, len(game.moves)))
    number = words("picture.move", n=len(game.moves))
    return f"{name} · {number}" if name else number, game


def _news(game: Game, number: int, words: Words) -> str:
    """What the move with this number did."""
    if not 0 < number <= len(game.moves):
        return words("picture.end" if number else "picture.start")
    return words.move(game.views[number - 1], game.moves[number - 1], game.views[number])


def _gif(canvas: Canvas, pixels: int) -> bytes:
    """All frames share their colours, so that only what moves has to be stored."""
    frames, file = canvas.frames, io.BytesIO()
    sample = canvas.image([*frames[0], *frames[len(frames) // 2], *frames[-1]], 3 * canvas.pixels)
    palette, plain = sample.quantize(_COLOURS, Image.Quantize.FASTOCTREE), Image.Dither.NONE
    images = (canvas.image(each, pixels).quantize(palette=palette, dither=plain) for each in frames)
    durations = [_STEP_MS] * (len(frames) - 1) + [_LAST_MS]
    next(images).save(file, "GIF", save_all=True, append_images=images, duration=durations, loop=0)
    return file.getvalue()
