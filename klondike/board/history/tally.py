"""The player's record: what all the kept hands add up to."""

import json
from contextlib import suppress
from functools import cache
from itertools import groupby
from pathlib import Path
from typing import NamedTuple

from klondike.board.history.folder import listing
from klondike.board.history.hand import Aid, Hand
from klondike.board.history.kept import UNREADABLE, HandFile
from klondike.engine.deals import Deal
from klondike.support.files import write_atomically

FILE = ".tally-2"  # the entry of each file, so that few need reading; it may be deleted
_WORTH_NOTING = 200  # files to read, before that file is written
_UNPLAYED, _UNDER_WAY, _LOST, _WON, _WON_UNAIDED = range(5)
_KNOWLEDGE: tuple[Aid, ...] = ("hints", "solver", "reveal")  # aids that tell of the cards


class _Entry(NamedTuple):
    """What one line of play adds to the record."""

    changed: int  # when its file last did; 0 if that is not known
    started: float
    id: str
    deal: str
    aids: str
    grade: int
    seconds: float  # of a win from a whole deal that no program helped with; else 0


class Tally:
    """A hand counts once, by the best of its lines."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._entries: dict[str, _Entry] = {}  # by file name
        self._figures: dict[str, float] = {}  # empty when they have to be worked out

    def figures(self) -> dict[str, float]:
        """The hands played, won and won unaided; the present and best streak; the best time."""
        if not self._figures:
            best: dict[str, int] = {}
            for entry in sorted(self._entries.values(), key=lambda entry: entry.started):
                best[entry.id] = max(entry.grade, best.get(entry.id, _UNPLAYED))
            grades = [grade for grade in best.values() if grade != _UNPLAYED]
            ended = grades[:-1] if grades[-1:] == [_UNDER_WAY] else grades
            runs = [won * len(list(run)) for won, run in groupby(g >= _WON for g in ended)] or [0]
            self._figures = {
                "played": len(grades),
                "won": sum(runs),
                "unaided": grades.count(_WON_UNAIDED),
                "streak": runs[-1],
                "longest": max(runs),
                "seconds": min((e.seconds for e in self._entries.values() if e.seconds), default=0),
            }
        return self._figures

    def known_of(self, hand: Hand) -> set[Aid]:
        """The aids that a hand has yet to take over from others with the same cards."""
        deal = _deal_of(hand)
        earlier = [entry for entry in self._entries.values() if entry.deal == deal]
        aids = {aid for aid in _KNOWLEDGE for entry in earlier if aid in entry.aids}
        if not (hand.played or hand.begun) and any(entry.grade for entry in earlier):
            aids.add("restart")
        return aids.difference(hand.aids)

    def add(self, name: str, hand: Hand, saved: bool) -> None:
        """A hand that is not saved counts for nothing, but its aids are remembered."""
        entry = _entry(hand) if saved else _entry(hand)._replace(grade=_UNPLAYED)
        if entry.grade and entry != self._entries.get(name):
            self._figures = {}
        self._entries[name] = entry

    def count_files(self) -> None:
        """Count afresh. Only the files that have changed since the tally's file are read."""
        noted: dict[str, _Entry] = {}
        with suppress(*UNREADABLE):
            for name, row in dict(json.loads((self._folder / FILE).read_bytes())).items():
                fields = zip(_Entry.__annotations__.values(), row, strict=True)
                noted[name] = _Entry._make(kind(value) for kind, value in fields)
        times = listing(self._folder)
        noted = {name: entry for name, entry in noted.items() if entry.changed == times.get(name)}
        changed = times.keys() - noted.keys()
        for name in changed:
            with suppress(*UNREADABLE):
                noted[name] = _entry(HandFile(self._folder / name).read(), times[name])
        if len(changed) >= _WORTH_NOTING:
            with suppress(OSError):
                write_atomically(self._folder / FILE, json.dumps(noted).encode())
        unsaved = {name: each for name, each in self._entries.items() if each.grade == _UNPLAYED}
        self._entries, self._figures = unsaved | noted, {}


tally_of = cache(Tally)  # the boards of a notebook share one


def _entry(hand: Hand, changed: int = 0) -> _Entry:
    if hand.won:
        grade = _WON if hand.aids else _WON_UNAIDED
    elif hand.begun:
        grade = _UNDER_WAY if hand.status == "playing" and not hand.closed else _LOST
    else:
        grade = _UNPLAYED
    whole = hand.seed is not None or type(hand.game.deal) is Deal  # a seed spares the replaying
    timed = whole and hand.won and "code" not in hand.aids
    seconds, aids = (hand.seconds or 0) if timed else 0, " ".join(hand.aids)
    return _Entry(changed, hand.started.timestamp(), hand.id, _deal_of(hand), aids, grade, seconds)


def _deal_of(hand: Hand) -> str:
    return str(hand.game.deal if hand.seed is None else hand.seed)
