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
# "Model not found" is bare text. A widget that lives but fails has elements, and stays in sight.
_DEAD = f"{_OUTPUT}:not(:has(> .jp-OutputArea-output > *))"
_STYLE = (
    f"{_AWAKE} + {_OUTPUT}:has(> * > .kl-still), {_DEAD}:has(+ * > * > .kl-still), "
    "body.jp-Notebook .kl-wake "  # an exported page, which nothing wakes
    f"{{ display: none }} {_DEAD} + {_OUTPUT} .kl-still img {{ display: block !important }}"
)


def show(widget: ipywidgets.DOMWidget, how_to_wake: str, caption: str = "") -> None:
    """Display a widget, with words for the picture that stands in for it."""
    bundle = widget.add_class("kl-awake")._repr_mimebundle_()
    png = bundle.get("image/png")
    image = f'<img alt="" style="display: none" src="data:image/png;base64,{png}">' if png else ""
    words = f'{html.escape(caption)} <span class="kl-wake">{html.escape(how_to_wake)}</span>'
    still = f'<div class="kl-still">{image}<em>{words}</em></div><style>{_STYLE}</style>'
    display(bundle, raw=True)
    display({"text/html": still, "text/plain": f"{caption} {how_to_wake}".strip()}, raw=True)
