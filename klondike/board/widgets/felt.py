"""The felt with its cards. It sends the browser what to draw, and no card that does not show."""

import re
import threading
from base64 import b64encode
from collections.abc import Callable
from pathlib import Path
from string import ascii_lowercase
from typing import Any

import anywidget
import ipywidgets
import traitlets

from klondike.board.actions import News
from klondike.board.rendering import art, layout
from klondike.board.widgets.panel import ARROWS
from klondike.engine import score
from klondike.engine.game import Game
from klondike.engine.moves import Move
from klondike.engine.view import View
from klondike.languages.catalogue import LANGUAGES, Words

LOCK = threading.RLock()  # clicks, cells and searches have threads, and boards may share a game
_STATIC = Path(__file__).parent.parent / "static"


def _module(name: str) -> str:
    """A script with its imports as data URLs, since the browser is handed one text."""

    def inline(path: re.Match[str]) -> str:
        return f'from "data:text/javascript;base64,{b64encode(_module(path[1]).encode()).decode()}"'

    script = (_STATIC / "scripts" / name).read_text("utf-8")
    return re.sub(r'from "\./(\w+\.js)"(?=;)', inline, script)


class Channel(ipywidgets.Widget):  # type: ignore[misc]
    """Carries scenes to the browser, and requests back, as scripts/types.js describes them.

    The felt cannot do that itself: anywidget drops every message to a widget whose script took
    over two seconds to load, as it may on a busy machine.
    """

    scene = traitlets.Dict().tag(sync=True)


class Felt(anywidget.AnyWidget):
    """Shows a game. If it has ``on_move``, it can be played on: that gets each move and epoch."""

    _esm = _module("index.js")
    _css = (
        (_STATIC / "board.css").read_text("utf-8")
        + "".join(
            f'.kl-key-{key} {{ --kl-key: "{ARROWS.get(key, key.upper())}" }}'
            for key in (*ascii_lowercase, *ARROWS)
        )
        + "".join(f'.kl-{x} {{ --kl-loading: "{Words(x)("felt.loading")}" }}' for x in LANGUAGES)
    )

    setup = traitlets.Dict().tag(sync=True)  # it never changes

    def __init__(
        self, words: Words, on_move: Callable[[str, int], None] | None = None, title: str = ""
    ) -> None:
        self._words, self._on_move = words, on_move
        self._answered = ""  # the id of the last request
        self.channel = Channel()
        self.channel.on_msg(self._received)
        setup = {
            "channel": self.channel.model_id,
            "parts": art.parts(),
            "drawings": art.drawings(),
            "size": [layout.WIDTH, layout.HEIGHT],
            "card": [layout.CARD_WIDTH, layout.CARD_HEIGHT],
            "lang": words.lang,
            "words": words.text["felt"],
            "playable": on_move is not None,
            "title": title,
        }
        super().__init__(setup=setup, _dom_classes=["kl-seat", f"kl-{words.lang}"])

    def _received(self, _channel: Channel, request: dict[str, Any], _buffers: object) -> None:
        with LOCK:
            self._answered = request["id"]
            if self._on_move and request["action"] == "move":
                self._on_move(request["move"], request["epoch"])
            self.channel.scene = self.channel.scene | {"answered": request["id"]}

    def show(self, game: Game, news: News, four_colour: bool, reveal: bool, **more: Any) -> None:
        """Draw a game. Once it is won or lost, a plain message says that too.

        ``more`` may set the scene's ``epoch``, ``footer`` and ``warning``.
        """
        view, status, (message, tone, hint) = game.view, game.status, news
        if tone == "plain" and status != "playing":
            message += " " + self._words(f"news.{status}", n=len(game.moves))
            tone = status
        piles = layout.lay_out(game, reveal=reveal)
        self.channel.scene = {
            "piles": [self._pile(pile, view) for pile in piles if pile.name != "order"],
            "revealed": [self._pile(pile, view) for pile in piles if pile.name == "order"],
            "height": max(layout.HEIGHT, layout.height(piles)) if reveal else layout.HEIGHT,
            "ink": art.ink(four_colour),
            "legal": [_ends(move) for move in view.legal_moves()],
            "hint": hint and _ends(hint),
            "figures": self._figures(game),
            "message": message,
            "tone": tone,
            "won": view.won,
            "answered": self._answered,
            **{"epoch": 0, "footer": "", "warning": ""} | more,
        }

    def _pile(self, pile: layout.Pile, view: View) -> dict[str, Any]:
        """``free`` is the index of the lowest card that lifts; ``stuck`` says why others do not."""
        words, n = self._words, len(pile.spots)
        free, stuck, note, target = n - 1, "", "", None
        if pile.name == "stock":
            label, free = words("piles.stock", n=n), n
            if not view.can_draw:
                note = words("piles.spent_no_passes" if view.waste else "piles.spent_no_stock")
        elif pile.name == "waste":
            label = words("piles.waste", n=n)
            stuck = words("refusals.under_waste", top=view.waste[-1]) if n else ""
        elif pile.name == "order":
            label, free = words("picture.order"), n
        elif pile.name.isdigit():
            free, target = view.hidden[int(pile.name) - 1], pile.name
            label = words("piles.column", column=pile.name, n=n, hidden=free)
            stuck = words("refusals.not_face_up")
        else:
            label = words("piles.foundation", suit=words.text["suits"][pile.name], n=n)
            target = "F"
        cards = [
            {**spot._asdict(), "label": spot.face and words.card(spot.face)} for spot in pile.spots
        ]
        place = {"name": pile.name, "x": pile.x, "y": pile.y, "mark": pile.mark, "target": target}
        return place | {"label": label, "note": note, "cards": cards, "free": free, "stuck": stuck}

    def _figures(self, game: Game) -> list[tuple[str, str]]:
        limit = f"/{game.rules.passes}" if game.rules.passes else ""
        figures = {
            "moves": str(len(game.moves)),
            "pass": f"{game.view.pass_number}{limit}",
            "score": str(score.standard(game)),
            "vegas": f"{score.vegas(sum(game.view.foundations)):+}".replace("-", "−"),
        }
        return [(self._words(f"figures.{name}"), value) for name, value in figures.items()]


def _ends(move: Move) -> dict[str, str | None]:
    """The card that a move takes, and the name of the pile that it points to."""
    if move.card is None:
        return {"card": None, "pile": "stock"}
    pile = move.card.suit if move.column is None else str(move.column + 1)
    return {"card": move.card, "pile": pile}
