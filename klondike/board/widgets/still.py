"""Showing a widget so that its notebook reopens clean.

A widget dies with its kernel, and in a trusted notebook JupyterLab then shows "model not found"
instead of the picture stored with it. So a second output follows, whose style swaps that error
for the picture and a caption. The caption hides while the widget lives.
"""

import html
from importlib.resources import files

import ipywidgets
from IPython.display import display

_STYLE = (files("klondike.board") / "static" / "still.css").read_text("utf-8")


def show(widget: ipywidgets.DOMWidget, how_to_wake: str, caption: str = "") -> None:
    """Display a widget, with words for the picture that stands in for it."""
    bundle = widget.add_class("kl-awake")._repr_mimebundle_()
    png = bundle.get("image/png")
    image = f'<img alt="" style="display: none" src="data:image/png;base64,{png}">' if png else ""
    words = f'{html.escape(caption)} <span class="kl-wake">{html.escape(how_to_wake)}</span>'
    still = f'<div class="kl-still">{image}<em>{words}</em></div><style>{_STYLE}</style>'
    display(bundle, raw=True)
    display({"text/html": still, "text/plain": f"{caption} {how_to_wake}".strip()}, raw=True)
