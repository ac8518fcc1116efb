"""A game move by move, as a GIF or as one web page that needs no network and no Python."""

import io
import os
from collections.abc import Iterator, Mapping
from importlib.resources import files
from pathlib import Path

import jinja2
from PIL import Image

from klondike.board.rendering import art, layout, svg
from klondike.engine.game import Game
from klondike.languages.catalogue import Words
from klondike.support.files import write_atomically
from klondike.support.validation import whole_number

_STEP_MS, _LAST_MS = 450, 3000  # how long a frame shows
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
    suffix, style = Path(path).suffix.lower(), svg.Style(words or Words(), ink, reveal)
    if suffix not in (".gif", ".html"):
        raise ValueError(f"a replay is saved as .gif or .html, not as {Path(path).name!r}")
    if suffix == ".html" and width is not None:
        raise ValueError("a web page fits its window: leave out width, or save a .gif")
    steps = list(_steps(list(games.values()), start))
    bottom, frames = max(svg.height(step, style) for step in steps), []
    for step in steps:
        captions = [
            svg.caption(
                game.view, style.words, name, style.words("picture.move", n=len(game.moves))
            )
            for name, game in zip(games, step, strict=True)
        ]
        frames.append(svg.elements(step, captions, style, bottom))
    if suffix == ".gif":
        width = round(svg.SCALE * layout.WIDTH * len(games)) if width is None else width
        documents = [svg.document(frame, len(games), bottom, style) for frame in frames]
        data = _gif(documents, whole_number(width, "width", 1, _MAX_WIDTH))
    else:
        template = (files(__package__) / "replay.html").read_text("utf-8")
        page = jinja2.Template(template, autoescape=True).render(
            svg=svg.document(frames[0], len(games), bottom, style),
            frames=frames,
            news=[_news(step, number, style.words) for number, step in enumerate(steps, start)],
            words=style.words,
            step_ms=_STEP_MS,
        )
        data = page.encode("utf-8")
    write_atomically(path, data)


def _steps(games: list[Game], start: int) -> Iterator[list[Game]]:
    """The games as they stood after each number of moves."""
    for count in range(start, max(len(game.moves) for game in games) + 1):
        copies = [game.copy() for game in games]
        for copy in copies:
            copy.rewind(min(count, len(copy.moves)))
        yield copies


def _news(games: list[Game], number: int, words: Words) -> str:
    """What the moves with this number did."""
    moved = (game for game in games if len(game.moves) == number > 0)
    news = (words.move(game.views[-2], game.moves[-1], game.view) for game in moved)
    return " | ".join(news) or words("replay.start")


def _gif(documents: list[str], width: int) -> bytes:
    """All frames share the first one's colours, so that only what moves has to be stored."""
    images, file = (svg.render(each, width).convert("RGB") for each in documents), io.BytesIO()
    first = next(images).quantize(method=Image.Quantize.FASTOCTREE)
    rest = (image.quantize(palette=first, dither=Image.Dither.NONE) for image in images)
    durations = [_STEP_MS] * (len(documents) - 1) + [_LAST_MS]
    first.save(file, "GIF", save_all=True, append_images=rest, duration=durations, loop=0)
    return file.getvalue()
