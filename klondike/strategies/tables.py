"""Running a scored strategy at compiled speed. Its function is never compiled, only asked.

It is asked beforehand about every combination of core facts. Where it reads an open fact too, it
is asked as play goes: once for each set of values, of the facts that it reads, that a game meets.
"""

import threading
from collections.abc import Iterator
from functools import lru_cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from klondike.engine.rules import Rules
from klondike.kernels.scored import core_facts as core
from klondike.kernels.scored.grades import Player, Questions, grades_of
from klondike.kernels.scored.open_facts import FACTS
from klondike.kernels.scored.play import WAITING, Match, play_games
from klondike.strategies.facts import OPEN_FACTS, Facts, NoPosition, every_combination
from klondike.strategies.playing import StrategyError
from klondike.strategies.printing import Limited
from klondike.strategies.questions import TREE_SIZE, Question, Tree
from klondike.strategies.scoring import Scored, Uncompilable

MOST_QUESTIONS = 256  # from one call of the kernel
FEWEST_GAMES = 500  # a tree that is full after fewer saves no time
UNLIMITED = 2**62  # passes

READS_VIEW = "it reads move.view, which is different at every move"
NEVER_REPEATS = (
    "the facts that it reads are seldom the same twice. Read fewer at a time: "
    "`card in move.covering`, for example, rather than a loop over move.covering"
)


class ScoreTable:
    """What a strategy thinks of moves under some rules. Threads share one; it travels small."""

    def __init__(self, strategy: Scored, name: str, rules: Rules) -> None:
        self.name, self.rules, self.dithers = name, rules, strategy.dithers
        strategy.printing.lines = 0
        with Limited(strategy.printing):
            scores = list(self._core_scores(strategy))
        self.grades = np.where(np.isnan(scores), 0, grades_of(scores))  # by combination
        self.strategy = None if self.grades.all() else strategy  # if there is more to ask
        self._unpack()

    def play(self, decks: NDArray[np.int8], seed: int, log: NDArray[np.uint8]) -> NDArray[np.int32]:
        """Three rows: cards on the foundations, moves, capped.

        The length of ``log`` is the move cap. Given one deck, it gets that game's moves.
        """
        player = Player(self._table, self._heeded, self.dithers)
        match = Match(self.rules.draw, self.rules.passes or UNLIMITED, seed, log)
        outcomes = np.full((3, len(decks)), WAITING, np.int32)
        if not self.strategy:
            play_games(player, match, decks, outcomes, None)
            return outcomes
        rows, waiting = np.empty((MOST_QUESTIONS, FACTS), np.uint8), len(decks)
        while True:
            tree, asked = self._tree, np.zeros(1, np.int64)
            play_games(player, match, decks, outcomes, Questions(tree.entries, rows, asked))
            with self._lock:
                before, waiting = waiting, int(np.count_nonzero(outcomes[1] == WAITING))
                tree.games += before - waiting
                if not waiting:
                    return outcomes
                self._answer(self.strategy, rows[: asked[0]].tobytes())

    def _core_scores(self, strategy: Scored) -> Iterator[float]:
        """For each combination: its score, or NaN if the function wants an open fact too."""
        missed = _asker.missed = []
        for facts in _combinations(self.rules)[0]:
            try:
                score = strategy.checked_score(facts)
            except Exception as error:
                if not missed:
                    raise self._failure(repr(facts), error) from error
            if "view" in missed:
                raise Uncompilable(self.name, READS_VIEW)
            yield np.nan if missed else score  # even if the function caught our exception
            missed.clear()

    def _answer(self, strategy: Scored, rows: bytes) -> None:
        distinct = dict.fromkeys(rows[i : i + FACTS] for i in range(0, len(rows), FACTS))
        questions = [Question(numbers) for numbers in distinct]
        with Limited(strategy.printing):
            scores = [self._open_score(strategy, question) for question in questions]
        for question, grade in zip(questions, grades_of(scores).tolist(), strict=True):
            if not self._tree.add(question, grade):
                if self._tree.games < FEWEST_GAMES:
                    raise Uncompilable(self.name, NEVER_REPEATS)
                self._tree = Tree(TREE_SIZE)  # what is forgotten is asked again

    def _open_score(self, strategy: Scored, question: Question) -> float:
        facts, score = Facts.on_demand(question.lookup, {"rules": self.rules}), 0.0
        try:
            score = strategy.checked_score(facts)
        except Exception as error:
            if not question.view_read:
                read = [name for name in OPEN_FACTS if name in vars(facts) and name != "height"]
                shown = ", ".join(f"{name}={getattr(facts, name)!r}" for name in read)
                raise self._failure(f"{facts} with {shown}", error) from error
        if question.view_read:
            raise Uncompilable(self.name, READS_VIEW)
        return score

    def _failure(self, facts: str, error: Exception) -> StrategyError:
        message = f"strategy {self.name!r} failed on {facts}: {type(error).__name__}: {error}"
        return StrategyError(message, self.name)

    def _unpack(self) -> None:
        """Make all that does not travel."""
        places = _combinations(self.rules)[1]
        self._table = np.zeros(core.TABLE_SIZE, np.int64)
        self._table[places] = self.grades
        self._heeded = sum(
            bits for bits in core.SLOW_FACTS if np.any(self._table[places & ~bits] != self.grades)
        )
        self._tree: Tree = Tree(TREE_SIZE if self.strategy else 1)
        self._lock = threading.Lock()

    def __getstate__(self) -> dict[str, Any]:
        return {name: value for name, value in vars(self).items() if not name.startswith("_")}

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state)
        self._unpack()


_asker = threading.local()


def _refuse(name: str) -> None:
    _asker.missed.append(name)
    raise NoPosition(name)


@lru_cache(maxsize=16)
def _combinations(rules: Rules) -> tuple[list[Facts], NDArray[np.int64]]:
    """Each combination of core facts, and its index."""
    moves = list(every_combination(rules, _refuse))
    return moves, np.array([_index(move) for move in moves])


def _index(move: Facts) -> int:
    return (
        core.RANK * move.rank
        + core.HIDDEN * move.hidden
        + core.FROM_WASTE * (move.source == "waste")
        + core.TO_FOUNDATION * (move.target == "foundation")
        + core.BARES * (move.reveals or move.empties)
        + core.NEEDED * move.needed
        + core.LAST_PASS * move.last_pass
        + core.KING_WAITING * move.king_waiting
        + core.OPENS * move.opens_reveal
        + core.LEADS * move.leads_to_reveal
        + core.PLAYABLE_LATER * move.playable_later
        + core.PLAYABLE_AFTER * move.playable_after
    )
