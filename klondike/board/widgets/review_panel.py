"""A review under the board: its plot, and a button for each marked move."""

import html
import io
from base64 import b64encode
from collections.abc import Callable
from functools import partial

import ipywidgets

from klondike.board.actions import MARKS, Action, Actions
from klondike.board.widgets.panel import button


class ReviewPanel(ipywidgets.Box):  # type: ignore[misc]
    """Hidden until there is a review. Like ``Controls``, it hands ``act`` each button's action."""

    def __init__(self, actions: Actions, act: Callable[[Action], None]) -> None:
        self._actions, self._shown = actions, actions.reviewed
        self.buttons = [
            button("", key, actions.words, partial(act, partial(actions.press, name)))
            for key, name in zip("ijk", MARKS, strict=True)
            if name in actions.usable(actions.game)
        ]
        self.plot = ipywidgets.HTML(tooltip="")
        parts = [self.plot, ipywidgets.Box(self.buttons).add_class("kl-group")]
        super().__init__(parts, layout={"display": "none"}, _dom_classes=["kl-reviewed"])

    def follow(self) -> None:
        review, lang = self._actions.reviewed, self._actions.words.lang
        if review is self._shown:
            return
        self._shown, self.layout.display = review, None if review else "none"
        if review:
            from matplotlib.figure import Figure  # not pyplot, which is for the notebook's thread

            from klondike.analysis.plot import SIZE

            figure, file = Figure(SIZE, layout="constrained"), io.BytesIO()
            review.plot(figure.subplots(), lang=lang)
            figure.savefig(file, format="png", dpi=160)
            source = f"data:image/png;base64,{b64encode(file.getvalue()).decode()}"
            summary = html.escape(" ".join(review.summary(lang)))
            self.plot.value = f'<img src="{source}" alt="{summary}">'
            for made in self.buttons:
                made.layout.display = "none"
            for made, mark in zip(self.buttons, review.marks, strict=False):
                made.description, made.layout.display = review.describe(mark, lang)[0], None
