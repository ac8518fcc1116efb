"""Can a game be won by a player who sees every card? And if it could once, what went wrong?"""

from klondike.solver.answers import Answer, solve
from klondike.solver.answers import decide as decide
from klondike.solver.mistakes import Mistake, find_mistake

__all__ = ["Answer", "Mistake", "find_mistake", "solve"]
