"""What "Review my game" works out, in the board's words. It runs on a thread of its own."""

import base64
import io
import time
from collections.abc import Callable
from typing import TYPE_CHECKING, NamedTuple

from klondike.engine.game import Game
from klondike.languages.catalogue import Words

if TYPE_CHECKING:
    from klondike.analysis.reviews import Mark

_REPORT_SECONDS = 1.0


class Reviewed(NamedTuple):
    game: Game
    marks: list["Mark"]
    summary: str
    picture: str  # a PNG in base 64


def reviewed(game: Game, words: Words, report: Callable[[int], object]) -> Reviewed:
    """``report`` is told now and then how many moves are done."""
    from matplotlib.figure import Figure  # not pyplot, which belongs to the notebook's thread

    from klondike.analysis import plot
    from klondike.analysis.reviews import assess  # loads Numba

    done, due = 0, time.monotonic() + _REPORT_SECONDS

    def advance(count: int) -> None:
        nonlocal done, due
        done += count
        if time.monotonic() > due:
            report(done)
            due = time.monotonic() + _REPORT_SECONDS

    def say(key: str, **values: object) -> str:
        return words(f"plot.{key}", **values)

    review = assess(game, advance)
    figure, file = Figure(plot.SIZE, layout="constrained"), io.BytesIO()
    plot.draw(review, figure.subplots(), say, None)
    figure.savefig(file, format="png", dpi=120)
    verdict = words("review.marked" if review.marks else "review.unmarked")
    summary = f"{words('review.summary', **review.points())} {verdict}"
    return Reviewed(game, review.marks, summary, base64.b64encode(file.getvalue()).decode())


def explain(mark: "Mark", words: Words) -> str:
    """What a marked move cost, and the better plan as far as its first card."""
    first = next((move for move in mark.line if move.card), None)
    plan = "look" if first is None else "play" if first == mark.better else "draw_then"
    return f"{label(mark, words)}. {words(f'review.{plan}', better=first)}"


def label(mark: "Mark", words: Words) -> str:
    return words("review.cost", number=mark.number, move=mark.move, n=round(100 * mark.cost))
