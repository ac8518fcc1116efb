"""The two usual ways to score a game. Both follow from its moves, so undo restores them."""

from klondike.engine.game import Game
from klondike.engine.moves import Move
from klondike.engine.view import View


def standard(game: Game) -> int:
    """Points for each move, with a total that never falls under 0."""
    views, score = game.views, 0
    for before, move, after in zip(views, game.moves, views[1:], strict=False):
        score = max(score + _points(before, move, after), 0)
    return score


def vegas(cards: int) -> int:
    """The gain with this many cards on the foundations: the deck costs 52, and each pays 5."""
    return 5 * cards - 52


def _points(before: View, move: Move, after: View) -> int:
    if after.pass_number > before.pass_number:
        if before.rules.draw == 1:
            return -100
        return -20 if before.pass_number >= 3 else 0  # the first two turn-overs are free
    if move.card is None:
        return 0
    turned_up = 5 * (sum(before.hidden) - sum(after.hidden))
    if move.column is None:
        return 10 + turned_up
    if move.card in before.waste:
        return 5
    return -15 if after.foundations != before.foundations else turned_up
