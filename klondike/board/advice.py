"""Help that does not peek: the hint, and finishing a game that is as good as won."""

import random

from klondike.board.words import Words
from klondike.engine.game import Game
from klondike.engine.lost import is_lost
from klondike.engine.moves import DRAW, Move
from klondike.engine.view import View
from klondike.strategies import expert
from klondike.strategies.useful import useful_moves


def hint(view: View, words: Words) -> tuple[Move | None, str]:
    """The expert's move, and the reason for it in the words of the tips."""
    move = None if is_lost(view) else expert(view, random.Random(0))
    if move is None:
        return None, words("refusals.won" if view.won else "hints.none")
    useful = useful_moves(view)
    if move.card is None:
        kept = [
            m.card for m, facts in useful.items() if m.card and m.column is None and facts.needed
        ]
        why = "hold_back" if kept else "draw" if view.stock else "turn_over"
        return move, words("hints.hint", advice=words(f"hints.{why}", card=next(iter(kept), None)))

    facts = useful[move]
    reasons = {
        "reveals": facts.reveals,
        "opens_reveal": facts.opens_reveal,
        "needed" if facts.needed else "not_needed": move.column is None,
        "empties": facts.empties,
        "splits": facts.splits,
        "from_waste": move.card in view.waste,
    }
    why = next((reason for reason, holds in reasons.items() if holds), "other")
    if move.column is None:
        what = words("hints.to_foundation", card=move.card)
    else:
        what = words("hints.to_column", card=move.card, column=move.column + 1)
    return move, words("hints.hint", advice=f"{what} {words(f'hints.{why}', n=facts.hidden)}")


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
