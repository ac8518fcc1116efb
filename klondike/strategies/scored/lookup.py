"""Running a scored strategy at compiled speed. Its function is never compiled, only asked.

It is asked beforehand about every combination of core facts. Where it reads an open fact too, it
is asked as play goes: once for each set of values, of the facts that it reads, that a game meets.
"""

import threading
from collections.abc import Iterable, Iterator
from functools import lru_cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from klondike.engine.rules import ANY, Rules, Supported
from klondike.kernels.cards import Ints
from klondike.kernels.scored import core_facts as core
from klondike.kernels.scored.grades import END, Answers, Player, Questions, learn
from klondike.kernels.scored.open_facts import FACTS, Fact
from klondike.kernels.scored.play import Match, play_games
from klondike.kernels.scored.position import MOST_CANDIDATES, MOST_DRAWN, POSITION
from klondike.strategies.autoplay import StrategyError
from klondike.strategies.scored.facts import OPEN_FACTS, Facts, NoPosition, every_combination
from klondike.strategies.scored.questions import WIDTHS, Question
from klondike.strategies.scored.scoring import NEVER, Never, Scored, Uncompilable

SUPPORTED_RULES: Supported = {"draw": range(1, MOST_DRAWN + 1), "passes": ANY, "take_back": ANY}

GAMES_AT_ONCE = 128  # that may wait for answers
TREE_SIZE = 4_000_000  # entries of 8 bytes; a full tree is forgotten
FEWEST_GAMES = 500  # a tree that is full after fewer saves no time
UNLIMITED = 2**62  # passes

_SLOW = {  # the bits of the index that are worked out together, and their facts
    core.KING_WAITING: [Fact.KING_WAITING],
    core.OPENS | core.LEADS: [Fact.OPENS_REVEAL, Fact.LEADS_TO_REVEAL],
    core.PLAYABLE_LATER: [Fact.PLAYABLE_LATER],
    3 * core.PLAYABLE_AFTER: [Fact.PLAYABLE_AFTER],
}

READS_VIEW = "it reads move.view, which is different at every move"
NEVER_REPEATS = (
    "the facts that it reads are seldom the same twice. Read fewer at a time: "
    "`card in move.covering`, for example, rather than a loop over move.covering"
)


class ScoreTable:
    """What a strategy thinks of moves under some rules. Threads share one; it travels small."""

    _player: Player
    _tree: Ints
    _used: int  # entries of the tree
    _games: int  # dealt since the tree was new

    def __init__(self, strategy: Scored, name: str, rules: Rules) -> None:
        rules.require(SUPPORTED_RULES, "the compiled code")
        self.name, self.rules, self.draws_at_random = name, rules, strategy.draws_at_random
        strategy.printing.reset()
        with strategy.printing.applied():
            scores, known = zip(*self._core_scores(strategy), strict=True)
        self.grades = np.where(known, grades_of(scores), 0)  # by combination
        self.strategy = None if self.grades.all() else strategy  # if there is more to ask
        self._unpack()

    def play(self, decks: NDArray[np.int8], seed: int, log: NDArray[np.uint8]) -> NDArray[np.int32]:
        """Three rows: cards on the foundations, moves, capped.

        The length of ``log`` is the move cap. Given one deck, it gets that game's moves.
        """
        positions = np.zeros(GAMES_AT_ONCE if self.strategy else 1, POSITION)
        outcomes = np.empty((3, len(decks)), np.int32)
        passes = self.rules.passes or UNLIMITED
        match = Match(decks, self.rules.draw, passes, seed, log, positions, outcomes)
        if not self.strategy:
            play_games(self._player, match, 0, None)
            return outcomes

        rows, dealt = np.empty((GAMES_AT_ONCE * MOST_CANDIDATES, FACTS), np.uint8), 0
        while True:
            questions = Questions(self._tree, rows, np.zeros(1, np.int64))
            before, dealt = dealt, play_games(self._player, match, dealt, questions)
            with self._lock:
                self._games += dealt - before
                self._answer(self.strategy, questions)  # with none, this still compiles ``learn``
            if not questions.asked[0]:
                return outcomes

    def _core_scores(self, strategy: Scored) -> Iterator[tuple[float | Never, bool]]:
        """For each combination: its score, and whether the core facts were enough to give it."""
        missed = _asker.missed = []
        for facts in _combinations(self.rules)[0]:
            try:
                score = strategy.checked_score(facts)
            except Exception as error:
                if not missed:
                    raise self._failure(repr(facts), error) from error
            if "view" in missed:
                raise Uncompilable(self.name, READS_VIEW)
            yield (0, False) if missed else (score, True)  # even if it caught our exception
            missed.clear()

    def _answer(self, strategy: Scored, questions: Questions) -> None:
        rows = questions.rows[: questions.asked[0]].tobytes()
        asked = [Question(rows[i : i + FACTS]) for i in range(0, len(rows), FACTS)]
        with strategy.printing.applied():
            scores = [self._open_score(strategy, question) for question in asked]
        reads = bytes([END]).join([*(question.reads for question in asked), b""])
        answers = Answers(grades_of(scores), np.frombuffer(reads, np.uint8))
        heeded = sum(bits for bits, facts in _SLOW.items() if any(fact in reads for fact in facts))
        self._player = self._player._replace(heeded=self._player.heeded | heeded)
        used = learn(questions._replace(tree=self._tree), answers, WIDTHS, self._used)
        if used:
            self._used = used
        elif self._games < FEWEST_GAMES:
            raise Uncompilable(self.name, NEVER_REPEATS)
        else:
            self._forget()

    def _forget(self) -> None:
        self._tree = np.zeros(TREE_SIZE if self.strategy else 1, np.int64)
        self._used, self._games = 1, 0

    def _open_score(self, strategy: Scored, question: Question) -> float | Never:
        facts = Facts.on_demand(question.lookup, {"rules": self.rules})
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
        table = np.zeros(core.TABLE_SIZE, np.int64)
        table[places] = self.grades
        heeded = sum(bits for bits in _SLOW if np.any(table[places & ~bits] != self.grades))
        self._player = Player(table, heeded, self.draws_at_random)
        self._lock = threading.Lock()
        self._forget()

    def __getstate__(self) -> dict[str, Any]:
        return {name: value for name, value in vars(self).items() if not name.startswith("_")}

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state)
        self._unpack()


def grades_of(scores: Iterable[float | Never]) -> Ints:
    """The bits of a float's size sort as it does. Those of NaN, negated, are ``NO_MOVE``."""
    values = np.array([np.nan if score is NEVER else score for score in scores], np.float64)
    sizes = np.abs(values).view(np.int64)
    return np.where(values >= 0, sizes + 1, -sizes)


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
