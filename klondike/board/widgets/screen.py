"""The widget that draws felts and controls in the browser, and hears what the player asks for."""

import re
import threading
from base64 import b64encode
from collections.abc import Callable
from pathlib import Path
from typing import Any, Literal

import anywidget
import ipywidgets
import traitlets

from klondike.board.rendering import animation, art, layout
from klondike.engine.cards import DECK
from klondike.engine.rules import HOUSE_RULES, MAX_DRAW, Rules
from klondike.languages.catalogue import LANGUAGES, Words

LOCK = threading.RLock()  # clicks, cells and searches have threads, and boards may share a game
_STATIC = Path(__file__).parent.parent / "static"
Request = dict[str, Any]


def _module(name: str) -> str:
    """A script with its imports as data URLs, since the browser is handed one text."""

    def inline(path: re.Match[str]) -> str:
        return f'from "data:text/javascript;base64,{b64encode(_module(path[1]).encode()).decode()}"'

    script = (_STATIC / "scripts" / name).read_text("utf-8")
    return re.sub(r'from "\./(\w+\.js)"(?=;)', inline, script)


class Channel(ipywidgets.Widget):  # type: ignore[misc]
    """Carries scenes to the browser, and requests back, as scripts/types.js describes them.

    The screen cannot do that itself: anywidget drops every message to a widget whose script took
    over two seconds to load, as it may on a busy machine, and logs "Failed to initialize model".
    """

    scene = traitlets.Dict().tag(sync=True)
    plot = traitlets.Unicode().tag(sync=True)  # of a review; too large to go with every scene


class Screen(anywidget.AnyWidget):
    """``handle`` gets each request, and must answer it with ``show``."""

    _esm = _module("index.js")
    _css = (_STATIC / "board.css").read_text("utf-8") + "".join(
        f'.kl-{lang} {{ --kl-loading: "{Words(lang)("felt.loading")}" }}' for lang in LANGUAGES
    )

    setup = traitlets.Dict().tag(sync=True)  # it never changes
    channel = anywidget.WidgetTrait().tag(sync=True)

    def __init__(
        self, kind: Literal["board", "replay"], words: Words, handle: Callable[[Request], None]
    ) -> None:
        self._handle, self._answered = handle, ""  # the id of the last request
        setup = {
            "kind": kind,
            "parts": art.PARTS,
            "drawings": art.drawings(),
            "inks": [art.ink(four_colour=False), art.ink(four_colour=True)],
            "size": [layout.WIDTH, layout.HEIGHT],
            "card": [layout.CARD_WIDTH, layout.CARD_HEIGHT],
            "stepMs": animation.STEP_MS,
            "lang": words.lang,
            "words": {part: words.text[part] for part in ("felt", "controls", "replay", "rules")},
            "names": {card: words.card(card) for card in DECK},
            "maxDraw": MAX_DRAW,
            "houseRules": [(name, on, getattr(Rules(), name)) for name, on in HOUSE_RULES],
        }
        classes = ["kl-screen", f"kl-{words.lang}"]
        super().__init__(setup=setup, channel=Channel(), _dom_classes=classes)
        self.channel.on_msg(self._received)

    def show(self, **scene: Any) -> None:
        self.channel.scene = scene | {"answered": self._answered}

    def _received(self, _channel: Channel, request: Request, _buffers: object) -> None:
        with LOCK:
            self._answered = request["id"]
            self._handle(request)
