"""People against programs: the deals that a teacher sets, and what the class made of them."""

from __future__ import annotations

import os
import reprlib
from collections.abc import Iterable, Mapping
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING

from klondike.board.history.folder import beside_notebook
from klondike.classroom.challenge import hand_in
from klondike.classroom.challenge.hand_in import HandIn
from klondike.classroom.challenge.widget import Sitting
from klondike.engine.deals import Deal, as_deal
from klondike.engine.rules import Rules, as_rules
from klondike.languages.catalogue import Words
from klondike.strategies.autoplay import Strategy
from klondike.support.validation import whole_number

if TYPE_CHECKING:
    from klondike.experiments.results import Results

MOST_DEALS = 200


class Challenge:
    """Deals for everyone to play, in order: seeds or Deals, or a count for the seeds from 0.

    Without ``aids`` the board has no hints, undo, restart or solver.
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
        self.title, self.rules, self.aids = title, as_rules(rules), bool(aids)
        self.deals = tuple(map(as_deal, islice(deals, MOST_DEALS + 1)))
        if not 0 < len(self.deals) <= MOST_DEALS:
            raise ValueError(f"a challenge has from 1 to {MOST_DEALS} deals")
        if len(set(self.deals)) < len(self.deals):
            raise ValueError("a deal is there twice, and a second try is no fair test")

    def play(self, *, lang: str = "en", four_colour: bool = False) -> Sitting:
        """A board that asks for a name, steps through the deals, and writes a file to hand in."""
        blank = HandIn(self.title, self.deals, self.rules, name="")
        return Sitting(blank, self.aids, Words(lang), four_colour)

    def results(
        self,
        folder: str | os.PathLike[str] | None = None,
        strategies: Mapping[str, Strategy] | Iterable[Strategy] | Strategy = (),
    ) -> Results:
        """The files in a folder as "class", beside strategies and the solver on the same deals.

        By default the folder is the one that ``play`` writes to.
        """
        from klondike.experiments.compare import compare  # a student's board needs no pandas
        from klondike.experiments.groups import Outcome
        from klondike.experiments.results import Results
        from klondike.experiments.verdicts import solve_many

        place = beside_notebook() / hand_in.FOLDER if folder is None else Path(folder).expanduser()
        if folder is not None and not place.is_dir():
            raise NotADirectoryError(f"there is no folder called {os.fspath(folder)!r}")
        students, problems = self._read(place)
        hands = {
            work.name: [
                Outcome.of(a.game, a.aids, "given up" if a.closed else "under way")
                for a in work.attempts
                if a.closed or a.game.moves
            ]
            for work in students
        }
        if all(hand.end == "under way" for own in hands.values() for hand in own):
            why = "".join(f"\n{file}: {problem}" for file, problem in problems.items())
            raise ValueError(f"no file in {place.name}/ has a finished hand of {self.title!r}{why}")
        results = Results.from_games({"class": hands})
        deals = results.games.query("end != 'under way'")["deal"].unique()
        results.ceiling, results.problems = solve_many(deals, self.rules), problems
        return results.join(compare(strategies, deals, self.rules)) if strategies else results

    def _read(self, place: Path) -> tuple[list[HandIn], dict[str, str]]:
        """One hand-in for each student, and what is wrong with every other file."""
        found, problems = {}, {}
        for path in sorted(place.rglob("*")):
            file = path.relative_to(place)
            if path.is_file() and not any(part.startswith((".", "__")) for part in file.parts):
                try:
                    found[file.as_posix()] = hand_in.read(path, self.deals, self.rules)
                except (OSError, TypeError, ValueError) as error:
                    problems[file.as_posix()] = str(error)

        kept: dict[str, HandIn] = {}
        for name, work in sorted(found.items(), key=lambda pair: _progress(pair[1]), reverse=True):
            if problem := _clash(work, kept):
                problems[name] = problem
            else:
                kept[name] = work
        return sorted(kept.values(), key=lambda work: work.name), dict(sorted(problems.items()))

    def __repr__(self) -> str:
        aids = "" if self.aids else ", no aids"
        return f"Challenge {self.title!r}: {len(self.deals)} deals; {self.rules}{aids}"


def _progress(work: HandIn) -> list[int]:
    return [len(work.attempts), *(len(a.game.moves) + a.closed for a in work.attempts[-1:])]


def _clash(work: HandIn, kept: dict[str, HandIn]) -> str:
    if not any(attempt.closed or attempt.game.moves for attempt in work.attempts):
        return f"{work.name} has played nothing"
    for file, other in kept.items():
        if work.attempts[0].id == other.attempts[0].id:
            return f"it is a copy, or an earlier state, of {file}"
        if work.name.casefold() == other.name.casefold():
            return f'{file} has the same name. If these are two people, change "name" in one'
    return ""
