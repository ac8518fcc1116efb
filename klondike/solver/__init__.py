"""Can a game be won by a player who sees every card? And if it could once, what went wrong?"""

from klondike.solver.answers import VERDICTS, Answer, decide, judge_moves, solve
from klondike.solver.mistakes import Mistake, find_mistake
from klondike.solver.searching import MEMORY, SECONDS

__all__ = [
    "MEMORY",
    "SECONDS",
    "VERDICTS",
    "Answer",
    "Mistake",
    "decide",
    "find_mistake",
    "judge_moves",
    "solve",
]
