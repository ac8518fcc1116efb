"""A review under the board: its plot, and a button for each marked move."""

import html
from collections.abc import Callable
from functools import partial

import ipywidgets

from klondike.board.actions import MARKS, Action, Actions
from klondike.board.reviewing import Reviewed
from klondike.board.widgets.panel import button
from klondike.languages.catalogue import Words

_KEYS = "ijk"


class ReviewPanel(ipywidgets.Box):  # type: ignore[misc]
    """Hidden until there is a review. Like ``Controls``, it hands ``act`` each button's action."""

    def __init__(self, actions: Actions, words: Words, act: Callable[[Action], None]) -> None:
        self._actions = actions
        self._shown: Reviewed | None = None
        self.by_key: dict[str, Action] = {
            key: partial(actions.press, name)
            for key, name in zip(_KEYS, MARKS, strict=True)
            if name in actions.controls
        }
        self.buttons = [button("", key, words, partial(act, do)) for key, do in self.by_key.items()]
        self.plot = ipywidgets.HTML(tooltip="")
        marks = ipywidgets.Box(self.buttons).add_class("kl-group")
        super().__init__([self.plot, marks], layout={"display": "none"})
        self.add_class("kl-reviewed")

    def follow(self) -> None:
        review = self._actions.reviewed
        if review is self._shown:
            return
        self._shown, self.layout.display = review, None if review else "none"
        if review:
            source = f"data:image/png;base64,{review.picture}"
            self.plot.value = f'<img src="{source}" alt="{html.escape(review.summary)}">'
            for made in self.buttons:
                made.layout.display = "none"
            for made, label in zip(self.buttons, review.labels, strict=False):
                made.description, made.layout.display = label, None
