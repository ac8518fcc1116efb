"""A panel of controls for a lesson, which leaves a readable note where no kernel runs."""

from collections.abc import Callable
from typing import Any

import ipywidgets

from klondike.board.widgets import still


class _Panel(ipywidgets.interactive):  # type: ignore[misc]
    def __repr__(self) -> str:
        return "A panel of controls"


def panel(function: Callable[..., object], button: str, /, **controls: Any) -> None:
    """Show a control for each argument, as ``ipywidgets.interact`` does, and a button to call."""
    widget = _Panel(function, {"manual": True, "manual_name": button}, **controls)
    still.show(widget, "To wake this panel, run the cells from the top.")
