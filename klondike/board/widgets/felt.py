"""The felt with its cards. It sends the browser what to draw, and never a hidden card."""

import re
from base64 import b64encode
from collections.abc import Callable
from pathlib import Path
from string import ascii_lowercase
from typing import Any, Literal, TypedDict

import anywidget
import traitlets

from klondike.board.rendering import art, layout
from klondike.board.widgets.panel import ARROWS
from klondike.engine import score
from klondike.engine.game import Game
from klondike.engine.moves import Move
from klondike.engine.view import View
from klondike.languages.catalogue import Words

Tone = Literal["plain", "advice", "refusal", "won", "lost"]

_STATIC = Path(__file__).parent.parent / "static"


class Request(TypedDict):
    """What the browser sends. scripts/types.js describes the traffic in both directions."""

    action: Literal["move", "key", "ping", "shown", "hidden"]
    id: str
    view: str
    move: str
    key: str
    epoch: int


def _module(name: str) -> str:
    """A script with its imports as data URLs, since the browser is handed one text."""

    def inline(path: re.Match[str]) -> str:
        return f'from "data:text/javascript;base64,{b64encode(_module(path[1]).encode()).decode()}"'

    script = (_STATIC / "scripts" / name).read_text("utf-8")
    return re.sub(r'from "\./(\w+\.js)"(?=;)', inline, script)


class Table(anywidget.AnyWidget):
    """Shows a game, and passes requests on to ``receive``: ``keys``, and moves if ``playable``."""

    _esm = _module("index.js")
    _css = (_STATIC / "board.css").read_text("utf-8") + "".join(
        f'.kl-key-{key} {{ --kl-key: "{ARROWS.get(key, key.upper())}" }}'
        for key in (*ascii_lowercase, *ARROWS)
    )

    setup = traitlets.Dict().tag(sync=True)  # what never changes
    ink = traitlets.Dict(art.INK).tag(sync=True)
    scene = traitlets.Dict().tag(sync=True)
    answered = traitlets.Unicode().tag(sync=True)  # the id of the last message dealt with

    def __init__(
        self,
        words: Words,
        receive: Callable[[Request], None],
        keys: list[str],
        *,
        playable: bool,
        title: str = "",
    ) -> None:
        self._words, self._receive = words, receive
        self.viewers: set[str] = set()  # the places that show it
        super().__init__(
            setup={
                "parts": art.parts(),
                "drawings": art.drawings(),
                "felt": [layout.WIDTH, layout.HEIGHT],
                "card": [layout.CARD_WIDTH, layout.CARD_HEIGHT],
                "lang": words.lang,
                "words": words.text["table"],
                "playable": playable,
                "title": title,
                "keys": keys,
            }
        )
        self.add_class("kl-seat")
        self.on_msg(self._received)

    def _received(self, _table: object, request: Request, _buffers: object) -> None:
        if request["action"] == "shown":
            self.viewers.add(request["view"])
        elif request["action"] == "hidden":
            self.viewers.discard(request["view"])
        self._receive(request)
        self.answered = request["id"]  # after the scene, which the next key will act on

    def show(
        self,
        game: Game,
        message: str,
        tone: Tone = "plain",
        hint: Move | None = None,
        epoch: int = 0,
        *,
        record: str = "",
        warning: str = "",
    ) -> None:
        """Draw a game. Once it is won or lost, a plain message says that too."""
        view, status = game.view, game.status
        if tone == "plain" and status != "playing":
            message += " " + self._words(f"news.{status}", n=len(game.moves))
            tone = status
        self.scene = {
            "piles": [self._pile(pile, view) for pile in layout.lay_out(game)],
            "legal": [_ends(move) for move in view.legal_moves()],
            "hint": hint and _ends(hint),
            "figures": self._figures(game),
            "message": message,
            "tone": tone,
            "record": record,
            "warning": warning,
            "won": view.won,
            "epoch": epoch,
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


def last_move(game: Game, words: Words) -> str:
    """What the last move did, or nothing before the first."""
    if not game.moves:
        return ""
    before, after = game.views[-2:]
    return words.move(before, game.moves[-1], after)
