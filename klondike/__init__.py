"""Klondike Solitaire for teaching: play a hand, write a strategy, put it on trial."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from klondike import strategies
from klondike.engine.cards import Card
from klondike.engine.deals import Deal
from klondike.engine.game import Game
from klondike.engine.moves import IllegalMove, Move
from klondike.engine.rules import Rules
from klondike.engine.view import View
from klondike.strategies.facts import Facts
from klondike.strategies.playing import Strategy, StrategyError, autoplay
from klondike.strategies.scoring import Scored, scored
from klondike.strategies.useful import useful_moves

if TYPE_CHECKING:
    from klondike.board.advice import Advice, hint
    from klondike.board.folder import hands
    from klondike.board.replay import Replay, replay
    from klondike.board.widget import Board, play
    from klondike.classroom.challenge import Challenge
    from klondike.classroom.tournament import Tournament, tournament
    from klondike.experiments.compare import compare
    from klondike.experiments.results import Results
    from klondike.experiments.statistics import Difference
    from klondike.experiments.verdicts import Verdicts, solve_many
    from klondike.odds.chances import chance
    from klondike.odds.reviews import Review, review
    from klondike.solver import Answer, Mistake, find_mistake, solve

__version__ = "1.0.0"
__all__ = [
    "Advice",
    "Answer",
    "Board",
    "Card",
    "Challenge",
    "Deal",
    "Difference",
    "Facts",
    "Game",
    "IllegalMove",
    "Mistake",
    "Move",
    "Replay",
    "Results",
    "Review",
    "Rules",
    "Scored",
    "Strategy",
    "StrategyError",
    "Tournament",
    "Verdicts",
    "View",
    "autoplay",
    "chance",
    "compare",
    "find_mistake",
    "hands",
    "hint",
    "play",
    "replay",
    "review",
    "scored",
    "solve",
    "solve_many",
    "strategies",
    "tournament",
    "useful_moves",
]

# These need widgets, Numba or pandas, so each is imported when it is first used.
_HOMES = {
    "Advice": "klondike.board.advice",
    "Answer": "klondike.solver",
    "Board": "klondike.board.widget",
    "Challenge": "klondike.classroom.challenge",
    "Difference": "klondike.experiments.statistics",
    "Mistake": "klondike.solver",
    "Replay": "klondike.board.replay",
    "Review": "klondike.odds.reviews",
    "Tournament": "klondike.classroom.tournament",
    "Verdicts": "klondike.experiments.verdicts",
    "Results": "klondike.experiments.results",
    "chance": "klondike.odds.chances",
    "compare": "klondike.experiments.compare",
    "find_mistake": "klondike.solver",
    "hands": "klondike.board.folder",
    "hint": "klondike.board.advice",
    "play": "klondike.board.widget",
    "replay": "klondike.board.replay",
    "review": "klondike.odds.reviews",
    "solve": "klondike.solver",
    "solve_many": "klondike.experiments.verdicts",
    "tournament": "klondike.classroom.tournament",
}


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'klondike' has no attribute {name!r}")
    return getattr(import_module(_HOMES[name]), name)


def __dir__() -> list[str]:
    return __all__
