"""Showing a widget so that its notebook reopens clean.

A widget dies with its kernel, and in a trusted notebook JupyterLab then shows "model not found"
instead of the picture stored with it. So a second output follows, whose style swaps that error
for the picture and a caption. The caption hides while the widget lives.
"""

import html

import ipywidgets
from IPython.display import display

# Each :has() looks only as deep as it must, or every move of a card would restyle the notebook.
_OUTPUT = ".jp-OutputArea-child"
_AWAKE = f"{_OUTPUT}:has(> * > .kl-awake)"
_DEAD = f"{_OUTPUT}:not(:has(> * > .kl-awake, > .jp-RenderedImage))"
_STYLE = (
    f"{_AWAKE} + {_OUTPUT}:has(> * > .kl-still), {_DEAD}:has(+ * > * > .kl-still) "
    f"{{ display: none }} {_DEAD} + {_OUTPUT} .kl-still img {{ display: block !important }}"
)


def show(widget: ipywidgets.DOMWidget, caption: str) -> None:
    """Display a widget, with a caption that says how to wake it."""
    bundle = widget.add_class("kl-awake")._repr_mimebundle_()
    png = bundle.get("image/png")
    image = f'<img alt="" style="display: none" src="data:image/png;base64,{png}">' if png else ""
    still = f'<div class="kl-still">{image}<em>{html.escape(caption)}</em></div>'
    display(bundle, raw=True)
    display({"text/html": f"{still}<style>{_STYLE}</style>", "text/plain": caption}, raw=True)
