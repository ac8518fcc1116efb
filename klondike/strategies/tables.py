"""Running a scored strategy at compiled speed: its scores become a table for the kernel."""

from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from klondike.engine.rules import Rules
from klondike.kernels.scored import facts as index
from klondike.kernels.scored.play import Player, play_games
from klondike.strategies.facts import Facts, every_combination
from klondike.strategies.playing import StrategyError
from klondike.strategies.scoring import Scored


def _index(move: Facts) -> int:
    return (
        index.RANK * move.rank
        + index.HIDDEN * move.hidden
        + index.FROM_WASTE * (move.source == "waste")
        + index.TO_FOUNDATION * (move.target == "foundation")
        + index.BARE * (move.reveals or move.empties)
        + index.NEEDED * move.needed
        + index.LAST_PASS * move.last_pass
        + index.KING_WAITING * move.king_waiting
        + index.OPENS * move.opens_reveal
        + index.LEADS * move.leads_to_reveal
        + index.PLAYABLE_LATER * move.playable_later
        + index.PLAYABLE_AFTER * move.playable_after
    )


@lru_cache(maxsize=16)
def _combinations(rules: Rules) -> tuple[list[Facts], NDArray[np.int64]]:
    combinations = list(every_combination(rules))
    return combinations, np.array([_index(facts) for facts in combinations])


class ScoreTable:
    """Every score that a strategy can give under some rules. Small, so it travels to workers."""

    def __init__(self, strategy: Scored, name: str, rules: Rules) -> None:
        scores = []
        for facts in _combinations(rules)[0]:
            try:
                scores.append(strategy._checked(facts))
            except Exception as error:
                message = f"strategy {name!r} failed on {facts}: {type(error).__name__}: {error}"
                raise StrategyError(message, name) from error
        # Only the order and the sign of scores matter, so small integers stand in for them.
        levels, order = np.unique(scores, return_inverse=True)
        self.scores = (order - np.count_nonzero(levels < 0)).astype(np.int16)
        self.rules, self.dithers = rules, strategy._dithers

    def play(self, decks: NDArray[np.int8], seed: int, log: NDArray[np.uint8]) -> NDArray[np.int32]:
        """See ``play_games``. The length of ``log`` is the move cap."""
        places = _combinations(self.rules)[1]
        table = np.zeros(index.TABLE_SIZE, np.int16)
        table[places] = self.scores
        heeded = sum(bits for bits in index.DETAILS if np.any(table[places & ~bits] != self.scores))
        player = Player(table, heeded, self.dithers)
        return play_games(player, decks, self.rules.draw, self.rules.passes or 2**62, seed, log)
