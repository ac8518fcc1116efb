"""A game move by move, as a GIF or as one web page that needs no network and no Python."""

import io
import os
from collections.abc import Mapping
from importlib.resources import files
from pathlib import Path

import jinja2
from PIL import Image

from klondike.board.rendering.svg import Canvas, Frame
from klondike.engine.game import Game
from klondike.engine.view import View
from klondike.languages.catalogue import Words
from klondike.support.files import write_atomically
from klondike.support.validation import whole_number

STEP_MS, _LAST_MS = 450, 3000  # how long a frame shows
_COLOURS = 128
_MAX_WIDTH = 2000  # Pillow holds all the frames of a GIF in memory


def so_far(game: Game, count: int) -> Game:
    """The game as far as a number of moves, without the rest for Redo to bring back."""
    shown = game.copy()
    shown.rewind(min(count, len(game.moves)), forget=True)
    return shown


def frame(games: Mapping[str, Game], count: int, words: Words) -> Frame:
    """Games as they stood after so many moves, each under its name and that number."""
    titles = (f"{name} · " if name else "" for name in games)
    shown = zip(titles, (so_far(game, count) for game in games.values()), strict=True)
    return [(title + words("picture.move", n=len(game.moves)), game) for title, game in shown]


def last_move(game: Game | View, words: Words) -> str:
    """What the last move did, or nothing before the first."""
    if isinstance(game, View) or not game.moves:
        return ""
    return words.move(game.views[-2], game.moves[-1], game.view)


def save(path: str | os.PathLike[str], canvas: Canvas, width: int | None = None) -> None:
    suffix, words = Path(path).suffix.lower(), canvas.words
    if suffix == ".gif":
        pixels = canvas.pixels if width is None else whole_number(width, "width", 1, _MAX_WIDTH)
        write_atomically(path, _gif(canvas, pixels))
    elif suffix != ".html":
        raise ValueError(f"a replay is saved as .gif or .html, not as {Path(path).name!r}")
    elif width is not None:
        raise ValueError("a web page fits its window: leave out width, or save a .gif")
    else:
        start = words("replay.start")
        news = [" | ".join(last_move(g, words) or start for _, g in each) for each in canvas.frames]
        template = (files(__package__) / "replay.html").read_text("utf-8")
        page = jinja2.Template(template, autoescape=True)
        write_atomically(path, page.render(canvas=canvas, news=news, ms=STEP_MS).encode("utf-8"))


def _gif(canvas: Canvas, pixels: int) -> bytes:
    """All frames share their colours, so that only what moves has to be stored."""
    frames, file = canvas.frames, io.BytesIO()
    sample = canvas.image([*frames[0], *frames[len(frames) // 2], *frames[-1]], 3 * canvas.pixels)
    palette, plain = sample.quantize(_COLOURS, Image.Quantize.FASTOCTREE), Image.Dither.NONE
    images = (canvas.image(each, pixels).quantize(palette=palette, dither=plain) for each in frames)
    durations = [STEP_MS] * (len(frames) - 1) + [_LAST_MS]
    next(images).save(file, "GIF", save_all=True, append_images=images, duration=durations, loop=0)
    return file.getvalue()
