"""Running a scored strategy at compiled speed. Its function is never compiled, only asked.

It is asked beforehand about every combination of core facts. Where it reads an open fact too, it
is asked as play goes: once for each set of values, of the facts that it reads, that a game meets.
"""

import math
import threading
from collections.abc import Iterable, Iterator
from functools import lru_cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from klondike.engine.rules import ANY, Rules, Supported
from klondike.kernels.cards import ALL, Ints
from klondike.kernels.scored import core_facts as core
from klondike.kernels.scored.grades import END, Answers, Questions, Scorer, learn
from klondike.kernels.scored.open_facts import FACTS, Fact
from klondike.kernels.scored.play import Match, play_games
from klondike.kernels.scored.position import GAME_STATE, MOST_CANDIDATES, MOST_DRAWN, RuleNumbers
from klondike.strategies.autoplay import StrategyError
from klondike.strategies.scored.facts import (
    OPEN_FACTS,
    Facts,
    NoPosition,
    every_combination,
    facts_on_demand,
)
from klondike.strategies.scored.questions import WIDTHS, Question
from klondike.strategies.scored.scoring import (
    NEVER,
    Never,
    Scored,
    Uncompilable,
    checked_score,
    print_limit,
)

SUPPORTED_RULES: Supported = {
    "draw": range(1, MOST_DRAWN + 1),
    "passes": ANY,
    "take_back": ANY,
    "spaces": ("kings", "any"),
    "split_runs": ANY,
}

GAMES_AT_ONCE = 128  # that may wait for answers
TREE_SIZE = 4_000_000  # entries of 8 bytes; a full tree is forgotten
FEWEST_GAMES = 500  # a tree that is full after fewer saves no time
UNLIMITED = 2**62  # passes

_SLOW = {  # the bits of the index that are worked out together, and their facts
    core.KING_WAITING: [Fact.KING_WAITING],
    core.OPENS | core.LEADS: [Fact.OPENS_REVEAL, Fact.LEADS_TO_REVEAL],
    core.PLAYABLE_LATER: [Fact.PLAYABLE_LATER],
    3 * core.PLAYABLE_AFTER: [Fact.PLAYABLE_AFTER],
    core.PASSES_LEFT: [Fact.PASSES_LEFT],
}

READS_VIEW = "it reads move.view, which is different at every move"
NEVER_REPEATS = (
    "the facts that it reads are seldom the same twice. Read fewer at a time: "
    "`card in move.covering`, for example, rather than a loop over move.covering"
)


class ScoreTable:
    """What a strategy thinks of moves under some rules. Threads share one; it travels small."""

    _scorer: Scorer
    _tree: Ints
    _used: int  # entries of the tree
    _games: int  # dealt since the tree was new

    def __init__(self, strategy: Scored, name: str, rules: Rules) -> None:
        rules.require(SUPPORTED_RULES, "the compiled code")
        self.name, self.rules, self.draws_at_random = name, rules, strategy.draws_at_random
        self.printing = print_limit(name)
        with self.printing.applied():
            scores, known = zip(*self._core_scores(strategy), strict=True)
        self.grades = np.where(known, grades_of(scores), 0)  # by combination
        self.strategy = None if self.grades.all() else strategy  # if there is more to ask
        self._unpack()

    def play(self, decks: NDArray[np.int8], seed: int, max_moves: int) -> NDArray[np.int32]:
        """Three rows, with a column for each deck: cards on the foundations, moves, capped."""
        match = self.match(decks, GAMES_AT_ONCE if self.strategy else 1, max_moves, seed)
        self.finish(match, dealt=0)
        return match.outcomes

    def match(
        self, decks: NDArray[np.int8], at_once: int, max_moves: int, seed: int = 0, passes: int = 1
    ) -> Match:
        """Room for the games of these decks, which have begun so many ``passes``."""
        rules = self.rules
        any_card, splittable = ALL * (rules.spaces == "any"), ALL * rules.split_runs
        turn_overs = (rules.passes or UNLIMITED) - passes
        numbers = RuleNumbers(rules.draw, turn_overs, any_card, splittable)
        log, outcomes = np.empty(max_moves, np.int16), np.empty((3, len(decks)), np.int32)
        return Match(decks, numbers, seed, log, np.zeros(at_once, GAME_STATE), outcomes)

    def finish(self, match: Match, dealt: int) -> None:
        """Play the games that are under way, and then the decks from number ``dealt`` on."""
        if not self.strategy:
            play_games(self._scorer, match, dealt, None)
            return
        rows, counted = np.empty((len(match.positions) * MOST_CANDIDATES, FACTS), np.uint8), 0
        while True:
            questions = Questions(self._tree, rows, np.zeros(1, np.int64))
            dealt = play_games(self._scorer, match, dealt, questions)
            with self._lock:
                self._games, counted = self._games + dealt - counted, dealt
                try:
                    self._answer(self.strategy, questions)  # with none, it still compiles ``learn``
                except StrategyError as error:
                    error.games = sorted(match.positions["deck"][match.positions["playing"] == 1])
                    raise
            if not questions.asked[0]:
                return

    def _core_scores(self, strategy: Scored) -> Iterator[tuple[float | Never, bool]]:
        """For each combination: its score, and whether the core facts were enough to give it."""
        missed = _asker.missed = []
        for facts in _combinations(self.rules)[0]:
            try:
                score = checked_score(strategy.score, facts)
            except Exception as error:
                if not missed:
                    raise self._failure(repr(facts), error) from error
            if "view" in missed:
                raise Uncompilable(self.name, READS_VIEW)
            yield (0, False) if missed else (score, True)  # even if it caught our exception
            missed.clear()

    def _answer(self, strategy: Scored, questions: Questions) -> None:
        rows, passes = questions.rows[: questions.asked[0]].tobytes(), self.rules.passes or 0
        asked = [Question(rows[i : i + FACTS], passes) for i in range(0, len(rows), FACTS)]
        with self.printing.applied():
            scores = [self._open_score(strategy, question) for question in asked]
        reads = bytes([END]).join([*(question.reads for question in asked), b""])
        answers = Answers(grades_of(scores), np.frombuffer(reads, np.uint8))
        heeded = sum(bits for bits, facts in _SLOW.items() if any(fact in reads for fact in facts))
        self._scorer = self._scorer._replace(heeded=self._scorer.heeded | heeded)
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
        facts = facts_on_demand(question.lookup, _constants(self.rules))
        try:
            score = checked_score(strategy.score, facts)
        except Exception as error:
            if not question.view_read:
                unsaid = {"height", *_constants(self.rules)}
                read = [name for name in OPEN_FACTS if name in vars(facts).keys() - unsaid]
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
        self._scorer = Scorer(table, heeded, self.draws_at_random)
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


def _constants(rules: Rules) -> dict[str, object]:
    """The facts that are the same for every move."""
    return {"rules": rules} if rules.passes else {"rules": rules, "passes_left": math.inf}


@lru_cache(maxsize=16)
def _combinations(rules: Rules) -> tuple[list[Facts], NDArray[np.int64]]:
    """Each combination of core facts, and its index."""
    moves = list(every_combination(rules, _refuse))
    for move in moves:
        vars(move).update(_constants(rules))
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
