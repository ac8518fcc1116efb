"""What a board and a replay share: a box of widgets with a picture, buttons, and one close."""

from collections.abc import Callable
from typing import Any

import ipywidgets

from klondike.board.widgets import still
from klondike.languages.catalogue import Words

ARROWS = {"ArrowLeft": "←", "ArrowRight": "→"}


class Panel(ipywidgets.Box):  # type: ignore[misc]
    def __init__(self, children: list[ipywidgets.Widget], words: Words) -> None:
        self._caption = words("table.still")
        super().__init__(children)

    def picture(self) -> str:
        """What shows where no kernel runs: a PNG in base 64."""
        raise NotImplementedError

    def close(self) -> None:
        if self.comm is not None:
            _close_parts(self)
        super().close()

    def _repr_mimebundle_(self, **kwargs: Any) -> dict[str, Any]:
        live = super()._repr_mimebundle_(**kwargs)
        return {**live, "image/png": self.picture(), "text/plain": repr(self)}

    def _ipython_display_(self) -> None:
        still.show(self, self._caption)


def _close_parts(widget: ipywidgets.Widget) -> None:
    """ipywidgets leaves a closed widget's children, layout and style open."""
    for part in (*getattr(widget, "children", ()), widget.layout, getattr(widget, "style", None)):
        if isinstance(part, ipywidgets.DOMWidget):
            _close_parts(part)
        if part is not None:
            part.close()


def button(label: str, key: str, words: Words, press: Callable[[], None]) -> ipywidgets.Button:
    """A button that shows its key."""
    tooltip = words("table.key", name=ARROWS.get(key, key.upper()))
    made = ipywidgets.Button(description=label, tooltip=tooltip).add_class(f"kl-key-{key}")
    made.on_click(lambda _: press())
    return made
