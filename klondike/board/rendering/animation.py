"""A game move by move, as a GIF or as one web page that needs no network and no Python."""

import io
import os
from dataclasses import replace
from importlib.resources import files
from pathlib import Path

import jinja2
from PIL import Image

from klondike.board.rendering.picture import Picture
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


def last_move(game: Game | View, words: Words) -> str:
    """What the last move did, or nothing before the first."""
    if isinstance(game, View) or not game.moves:
        return ""
    return words.move(game.views[-2], game.moves[-1], game.view)


def save(path: str | os.PathLike[str], frames: list[Picture], width: int | None = None) -> None:
    """Write the frames, all made as high as the highest."""
    suffix, words = Path(path).suffix.lower(), frames[0].words
    height = max(frame.height for frame in frames)
    for frame in frames:
        frame.height = height
    if suffix == ".gif":
        pixels = None if width is None else whole_number(width, "width", 1, _MAX_WIDTH)
        write_atomically(path, _gif(frames, pixels))
    elif suffix != ".html":
        raise ValueError(f"a replay is saved as .gif or .html, not as {Path(path).name!r}")
    elif width is not None:
        raise ValueError("a web page fits its window: leave out width, or save a .gif")
    else:
        start = words("replay.start")
        news = [" | ".join(last_move(g, words) or start for _, g in f.positions) for f in frames]
        template = (files(__package__) / "replay.html").read_text("utf-8")
        page = jinja2.Template(template, autoescape=True)
        write_atomically(path, page.render(frames=frames, news=news, ms=STEP_MS).encode("utf-8"))


def _gif(frames: list[Picture], pixels: int | None) -> bytes:
    """All frames share their colours, so that only what moves has to be stored."""
    some = [*frames[0].positions, *frames[len(frames) // 2].positions, *frames[-1].positions]
    sample = replace(frames[0], positions=some).image()
    palette = sample.quantize(_COLOURS, Image.Quantize.FASTOCTREE)
    images = (f.image(pixels).quantize(palette=palette, dither=Image.Dither.NONE) for f in frames)
    durations, file = [STEP_MS] * (len(frames) - 1) + [_LAST_MS], io.BytesIO()
    next(images).save(file, "GIF", save_all=True, append_images=images, duration=durations, loop=0)
    return file.getvalue()
