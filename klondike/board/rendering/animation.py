"""A game move by move, as a GIF or as one web page that needs no network and no Python."""

import io
import os
from collections.abc import Callable
from dataclasses import replace
from importlib.resources import files
from itertools import pairwise
from pathlib import Path

import jinja2
from PIL import Image

from klondike.board.rendering.picture import Drawing
from klondike.support.files import write_atomically
from klondike.support.validation import whole_number

STEP_MS, _LAST_MS = 450, 3000  # how long a frame shows
_COLOURS = 128
_MAX_MOVES, _MAX_WIDTH = 5000, 2000
_MAX_PIXELS = 10**9  # in all the frames of a GIF, which Pillow holds in memory at a byte each


def save(
    path: str | os.PathLike[str], frame: Callable[[int], Drawing], counts: range, width: int | None
) -> None:
    """Write the frame after each of these counts of moves, all made as high as the highest."""
    suffix, moves = Path(path).suffix.lower(), len(counts) - 1
    if suffix not in (".gif", ".html"):
        raise ValueError(f"a replay is saved as .gif or .html, not as {Path(path).name!r}")
    if suffix == ".html" and width is not None:
        raise ValueError("a web page fits its window: leave out width, or save a .gif")
    if moves > _MAX_MOVES:
        raise ValueError(f"a saved replay has at most {_MAX_MOVES:,} moves, and this has {moves:,}")
    pixels = None if width is None else whole_number(width, "width", 1, _MAX_WIDTH)
    frames = [frame(count) for count in counts]
    height = max(each.height for each in frames)
    for each in frames:
        each.height = height
    write_atomically(path, _gif(frames, pixels) if suffix == ".gif" else _page(frames))


def _page(frames: list[Drawing]) -> bytes:
    words = frames[0].words
    news = [words("replay.start")]
    for before, frame in pairwise(frames):
        steps = zip(before.positions, frame.positions, strict=True)
        moved = ((old.view, new.move, new.view) for old, new in steps if old.view is not new.view)
        news.append(" | ".join(words.move(old, move, new) for old, move, new in moved if move))
    template = (files(__package__) / "replay.html").read_text("utf-8")
    page: jinja2.Template = jinja2.Template(template, autoescape=True)
    return page.render(frames=frames, news=news, ms=STEP_MS).encode("utf-8")


def _gif(frames: list[Drawing], pixels: int | None) -> bytes:
    """All frames share their colours, so that only what moves has to be stored."""
    first = frames[0].image(pixels)
    if (total := len(frames) * first.width * first.height) > _MAX_PIXELS:
        raise ValueError(
            f"the frames of a GIF have at most {_MAX_PIXELS:,} pixels in all, and these would have "
            f"{total:,}: give a smaller width, or save a .html"
        )
    some = [*frames[0].positions, *frames[len(frames) // 2].positions, *frames[-1].positions]
    sample = replace(frames[0], positions=some).image()
    palette = sample.quantize(_COLOURS, Image.Quantize.FASTOCTREE)
    images = (f.image(pixels).quantize(palette=palette, dither=Image.Dither.NONE) for f in frames)
    durations, file = [STEP_MS] * (len(frames) - 1) + [_LAST_MS], io.BytesIO()
    next(images).save(file, "GIF", save_all=True, append_images=images, duration=durations, loop=0)
    return file.getvalue()
