"""Moves that the board may make for the player, because they cannot cost the game."""

from klondike.engine.cards import BY_SUIT, Card
from klondike.engine.game import Game
from klondike.engine.moves import DRAW, Move
from klondike.engine.view import View


def is_safe(card: Card, view: View) -> bool:
    """Will no column ever need this card? docs/internals/solver.md has the reason."""
    same, other = (
        min(view.height(ace.suit) for ace, *_ in BY_SUIT if (ace.colour == card.colour) == alike)
        for alike in (True, False)
    )
    if other >= card.rank - 1 and not view.rules.take_back:
        return True
    return other >= card.rank - 2 and same >= card.rank - 3


def safe_move(view: View) -> Move | None:
    """A safe card's move to its foundation. Taking a waste card may shift later draws."""
    for move in view.legal_moves():
        if move.card and move.column is None and is_safe(move.card, view):
            shifts = view.rules.draw > 1 and len(view.waste + view.stock) > 1
            if not (shifts and move.card in view.waste):
                return move
    return None


def finishing_moves(game: Game) -> list[Move]:
    """Moves that win just by drawing and sending cards up, if the player can be sure of it."""
    view = game.view
    any_order_wins = view.rules.draw == 1 and view.rules.passes is None
    if any(view.hidden) or (None in view.stock and not any_order_wins):
        return []
    trial = game.copy()
    while trial.view.turn_overs < view.turn_overs + 2 and (legal := trial.legal_moves()):
        ups = [move for move in legal if move.card and move.column is None]
        if not ups and DRAW not in legal:
            break
        trial.play(ups[0] if ups else DRAW)
    return trial.moves[len(game.moves) :] if trial.view.won else []
