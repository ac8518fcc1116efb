"""People against programs: the deals that a teacher sets, and what the class made of them."""

from __future__ import annotations

import os
import reprlib
from collections.abc import Iterable, Mapping
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from klondike.board.history.folder import chosen
from klondike.board.history.kept import UNREADABLE
from klondike.classroom.challenge.hand_in import FOLDER, ChallengeSpec, HandIn
from klondike.classroom.challenge.widget import ChallengePanel
from klondike.engine.deals import Deal, as_deal
from klondike.engine.rules import Rules
from klondike.experiments.parallel.batches import batch_of, rules_of
from klondike.kernels.search import SUPPORTED_RULES
from klondike.languages.catalogue import Words
from klondike.strategies.autoplay import Strategy
from klondike.support.files import is_litter
from klondike.support.notices import notice
from klondike.support.validation import whole_number

if TYPE_CHECKING:
    from klondike.experiments.groups import HandRecord
    from klondike.experiments.results import Results

MOST_DEALS = 200


class _Student(NamedTuple):
    name: str
    file: str
    id: str  # that of the first hand, which the copies of a file share
    progress: tuple[int, ...]
    outcomes: list[HandRecord]


class Challenge:
    """Deals for everyone to play, in order: seeds or Deals, or a count for the seeds from 0.

    ``title`` tells this challenge's files from those of another on the same deals. Without
    ``aids`` the board has no hints, undo, restart, solver, review or "Show all cards".

    >>> klondike.Challenge("week 1", range(5000, 5010), aids=False)
    Challenge 'week 1': 10 deals; draw 1, unlimited passes, no aids
    """

    def __init__(
        self,
        title: str,
        deals: int | Iterable[int | Deal],
        rules: Rules | None = None,
        *,
        aids: bool = True,
    ) -> None:
        if not isinstance(title, str):
            raise TypeError(f'a challenge starts with a title, such as "week 1", not {title!r:.40}')
        if isinstance(deals, str):
            raise TypeError(f"deals must be a list of seeds or Deals, not {reprlib.repr(deals)}")
        if not isinstance(deals, Iterable):
            deals = range(whole_number(deals, "deals", 1, MOST_DEALS))
        self.title, self.aids = title, bool(aids)
        self.deals = tuple(map(as_deal, islice(deals, MOST_DEALS + 1)))
        if not 0 < len(self.deals) <= MOST_DEALS:
            raise ValueError(f"a challenge has from 1 to {MOST_DEALS} deals")
        if len(set(self.deals)) < len(self.deals):
            raise ValueError("a deal is there twice, and a second try is no fair test")
        self.rules = rules_of(batch_of(self.deals), rules)

    def play(self, *, lang: str | None = None, four_colour: bool = False) -> ChallengePanel:
        """A board that asks for a name, steps through the deals, and writes a file to hand in.

        ``lang`` and ``four_colour`` are as for ``klondike.play``.
        """
        spec = ChallengeSpec(self.title, self.deals, self.rules)
        return ChallengePanel(spec, self.aids, Words(lang), four_colour)

    def results(
        self,
        folder: str | os.PathLike[str] | None = None,
        strategies: Mapping[str, Strategy] | Iterable[Strategy] | Strategy = (),
    ) -> Results:
        """The files in a folder as "class", beside strategies and the solver on the same deals.

        By default the folder is the one that ``play`` writes to.
        """
        from klondike.experiments.compare import compare  # a student's board needs no pandas
        from klondike.experiments.results import Results
        from klondike.experiments.verdicts import solve_many

        place = chosen(folder, FOLDER)
        hands, problems = self._read(place)
        if all(hand.end == "under way" for own in hands.values() for hand in own):
            why = "".join(f"\n{file}: {problem}" for file, problem in problems.items())
            raise ValueError(f"no file in {place.name}/ has a finished hand of {self.title!r}{why}")
        results = Results.from_games({"class": hands})
        deals = results.games.query("end != 'under way'")["deal"].unique()
        results.problems = problems
        if not (rule := self.rules.unsupported(SUPPORTED_RULES)):
            results.ceiling = solve_many(deals, self.rules)
        else:
            notice(f"There is no ceiling, since the solver does not support the rule {rule}.")
        return results.join(compare(strategies, deals, self.rules)) if strategies else results

    def _read(self, place: Path) -> tuple[dict[str, list[HandRecord]], dict[str, str]]:
        """The figures of each student's hands, and what is wrong with every other file."""
        found, problems = [], {}
        for path in sorted(place.rglob("*")):
            file = path.relative_to(place)
            if path.is_file() and not is_litter(file):
                try:
                    found.append(self._figures(path, file.as_posix()))
                except UNREADABLE as error:
                    problems[file.as_posix()] = str(error)

        furthest: dict[str, _Student] = {}
        for student in sorted(found, key=lambda student: student.progress, reverse=True):
            if (other := furthest.setdefault(student.id, student)) is not student:
                problems[student.file] = f"it is a copy, or an earlier state, of {other.file}"
        hands: dict[str, list[HandRecord]] = {}
        for student in sorted(furthest.values()):
            name, number = student.name, 1
            while name in hands:
                name = f"{student.name} ({(number := number + 1)})"
            if number > 1:
                notice(f"Another student has the name in {student.file}, which counts as {name}.")
            hands[name] = student.outcomes
        return hands, dict(sorted(problems.items()))

    def _figures(self, path: Path, file: str) -> _Student:
        """Read a file, and let go of its games: those of a large class would fill the memory."""
        from klondike.experiments.groups import HandRecord

        (work := HandIn(path, ChallengeSpec(self.title, self.deals, self.rules))).read()
        if not (hands := [hand for hand in work.hands if hand.closed or hand.moves]):
            raise ValueError(f"{work.name} has played nothing")
        outcomes = [
            HandRecord.of(h.game, h.aids, "given up" if h.closed else "under way") for h in hands
        ]
        progress = len(hands), hands[-1].closed, hands[-1].moves
        return _Student(work.name, file, work.hands[0].id, progress, outcomes)

    def __repr__(self) -> str:
        aids = "" if self.aids else ", no aids"
        return f"Challenge {self.title!r}: {len(self.deals)} deals; {self.rules}{aids}"
