"""What "Review my game" works out, in the board's words. It runs on a thread of its own."""

import base64
import io
from collections.abc import Callable
from itertools import count
from typing import TYPE_CHECKING, NamedTuple

from klondike.engine.game import Game
from klondike.languages.catalogue import Words

if TYPE_CHECKING:
    from klondike.analysis.reviews import Mark

_REPORT_EVERY = 10  # moves


class Reviewed(NamedTuple):
    game: Game
    marks: list["Mark"]
    labels: list[str]  # what each marked move cost
    explanations: list[str]  # the same, and the better plan as far as its first card
    summary: str
    picture: str  # a PNG in base 64


def reviewed(game: Game, words: Words, report: Callable[[int], object]) -> Reviewed:
    """``report`` is told now and then how many moves are done."""
    from matplotlib.figure import Figure  # not pyplot, which belongs to the notebook's thread

    from klondike.analysis import plot, reviews  # loads Numba

    def advance(_: int) -> None:
        if (done := next(counter)) % _REPORT_EVERY == 0:
            report(done)

    counter = count(1)
    review = reviews.assess(game, advance)
    figure, file = Figure(plot.SIZE, layout="constrained"), io.BytesIO()
    review.plot(figure.subplots(), lang=words.lang)
    figure.savefig(file, format="png", dpi=160)

    described = [review.describe(mark, words.lang) for mark in review.marks]
    labels, explanations = [cost for cost, _ in described], [" ".join(both) for both in described]
    marked = words("review.marked" if review.marks else "review.unmarked")
    summary = " ".join([*review.summary(words.lang), marked])
    picture = base64.b64encode(file.getvalue()).decode("ascii")
    return Reviewed(game, review.marks, labels, explanations, summary, picture)
