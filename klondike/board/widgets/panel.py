"""What a board and a replay share: a box of widgets that has a picture, and its controls."""

from collections.abc import Callable
from typing import Any

import ipywidgets

from klondike.board.rendering.picture import Picture
from klondike.board.widgets import still
from klondike.languages.catalogue import Words

ARROWS = {"ArrowLeft": "←", "ArrowRight": "→"}


class Panel(ipywidgets.Box):  # type: ignore[misc]
    def __init__(self, children: list[ipywidgets.Widget], words: Words, css_class: str) -> None:
        self._caption, self._how_to_wake = words("felt.still"), words("felt.wake")
        super().__init__(children, _dom_classes=[css_class])

    def picture(self) -> Picture:
        """What shows where no kernel runs."""
        raise NotImplementedError

    def _repr_mimebundle_(self, **kwargs: Any) -> dict[str, Any]:
        live = super()._repr_mimebundle_(**kwargs)
        return {**live, "image/png": self.picture()._repr_png_(), "text/plain": repr(self)}

    def _ipython_display_(self) -> None:
        still.show(self, self._how_to_wake, self._caption)


def button(label: str, key: str, words: Words, press: Callable[[], None]) -> ipywidgets.Button:
    """A button that shows its key, if it has one. In the browser, that key clicks it."""
    made = ipywidgets.Button(description=label, tooltip=label)
    if key:
        made.add_class(f"kl-key-{key}")
        made.tooltip = words("felt.key", name=ARROWS.get(key, key.upper()))
    made.on_click(lambda _: press())
    return made


def switch(kind: type, label: str, changed: Callable[[Any], None], **more: Any) -> Any:
    """A labelled checkbox, list or text box, which hands ``changed`` each new value."""
    more |= {"indent": False} if kind is ipywidgets.Checkbox else {}
    more |= {"continuous_update": False} if kind is ipywidgets.Text else {}
    made = kind(description=label, tooltip=label, **more)
    made.observe(lambda change: changed(change["new"]), "value")
    return made
