"""What a board, a replay and a challenge share: a box of widgets that has a picture."""

from collections.abc import Callable
from typing import Any

import ipywidgets

from klondike.board.rendering.picture import Picture
from klondike.board.widgets import still
from klondike.languages.catalogue import Words


class Panel(ipywidgets.VBox):  # type: ignore[misc]
    _picture: Callable[[], Picture]  # each kind has this method, for where no kernel runs

    def __init__(self, words: Words, first: ipywidgets.Widget) -> None:
        self._caption, self._how_to_wake = words("felt.still"), words("felt.wake")
        self._parts = [first]  # all that it has ever shown
        super().__init__([first], _dom_classes=["kl-panel"])

    def close(self) -> None:
        """Take it off the page, and close every widget that it is made of."""
        while self._parts:
            part = self._parts.pop()
            held = [*getattr(part, "children", ()), *part.trait_values(sync=True).values()]
            self._parts += [each for each in held if isinstance(each, ipywidgets.Widget)]
            part.close()
        self.layout.close()
        super().close()

    def _show(self, *parts: ipywidgets.Widget) -> None:
        self._parts += parts
        self.children = parts

    def _repr_mimebundle_(self, **kwargs: Any) -> dict[str, Any]:
        live = super()._repr_mimebundle_(**kwargs)
        return {**live, "image/png": self._picture()._repr_png_(), "text/plain": repr(self)}

    def _ipython_display_(self) -> None:
        still.show(self, self._how_to_wake, self._caption)
