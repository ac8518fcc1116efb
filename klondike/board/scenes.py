"""What the browser is told of a felt, as scripts/types.js has it. No hidden card is in it."""

from typing import Any, Literal, NamedTuple

from klondike.board.rendering import layout
from klondike.engine import score
from klondike.engine.game import Game
from klondike.engine.moves import Move
from klondike.languages.catalogue import Words

Tone = Literal["plain", "advice", "refusal"]


class News(NamedTuple):
    """What the board says after an action, and the move that it points to."""

    message: str
    tone: Tone = "plain"
    hint: Move | None = None


def felt(game: Game, title: str, news: News, words: Words, reveal: bool) -> dict[str, Any]:
    """Once the game is won or lost, a plain message says that too."""
    view, status, (message, tone, hint) = game.view, game.status, news
    if tone == "plain" and status != "playing":
        message += " " + words(f"news.{status}", n=len(game.moves))
    piles = layout.lay_out(view, game.deal, reveal)
    figures = {
        "moves": str(len(game.moves)),
        "pass": f"{view.pass_number}/{game.rules.passes}" if game.rules.passes else "",
        "score": str(score.standard(game)),
        "vegas": f"{score.vegas(sum(view.foundations)):+}".replace("-", "−"),
    }
    return {
        "title": title,
        "piles": [(*pile, _label(pile, words)) for pile in piles],
        "legal": view.legal_moves(),
        "hint": hint,
        "figures": figures,
        "message": message,
        "tone": tone,
        "status": status,
    }


def last_move(game: Game, words: Words) -> str:
    """What the last move did, or nothing before the first."""
    return words.move(game.views[-2], game.moves[-1], game.view) if game.moves else ""


def _label(pile: layout.Pile, words: Words) -> str:
    """For a screen reader."""
    name, n = pile.name, len(pile.spots)
    if name.isdigit():
        hidden = sum(spot.hidden or not spot.face for spot in pile.spots)
        return words("piles.column", column=name, n=n, hidden=hidden)
    suit = words.text["suits"].get(name)
    return words(f"piles.{'foundation' if suit else name}", suit=suit, n=n)
