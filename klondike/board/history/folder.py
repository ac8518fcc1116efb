"""The folder of kept hands: its files, the player's tally, and the table of all hands."""

from __future__ import annotations

import json
import os
from collections import Counter
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING

from klondike.board.history.hand import Hand
from klondike.board.history.live import UNREADABLE, HandFile
from klondike.support.files import write_atomically
from klondike.support.notices import notice

if TYPE_CHECKING:
    import pandas as pd

NAME = "klondike-hands"
TALLY_FILE = ".tally-1"  # what each file adds to the tally; it may be deleted at any time
_WORTH_NOTING = 200  # files to read, before the tally's file is written


def beside_notebook() -> Path:
    """The notebook's folder, even after a ``%cd``; outside Jupyter, the current one."""
    notebook = Path(os.getenv("JPY_SESSION_NAME", ""))
    return notebook.parent if notebook.is_absolute() and notebook.parent.is_dir() else Path.cwd()


def chosen(folder: str | os.PathLike[str] | None, default: str) -> Path:
    """A folder that the user names, or else the one called ``default`` beside the notebook."""
    if folder is None:
        return beside_notebook() / default
    if not Path(folder).expanduser().is_dir():
        raise NotADirectoryError(f"there is no folder called {os.fspath(folder)!r}")
    return Path(folder).expanduser()


def listing(folder: Path) -> dict[str, int]:
    """The name of each JSON file with the time of its last change, the latest first."""
    times = {}
    with suppress(OSError):  # there may be no folder yet
        for file in os.scandir(folder):
            with suppress(OSError):
                if file.name.endswith(".json"):
                    times[file.name] = file.stat().st_mtime_ns
    return dict(sorted(times.items(), key=lambda item: item[::-1], reverse=True))


class Tally:
    """How many hands were played and won. Each counts once, by the best of its lines."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._best: dict[str, int] = {}  # by id: 1 if played, 2 if won, 3 if won unaided

    def counts(self) -> dict[str, int]:
        grades = Counter(self._best.values())
        won = grades[2] + grades[3]
        return {"played": grades[1] + won, "won": won, "unaided": grades[3]}

    def add(self, hand: Hand) -> None:
        self._best[hand.id] = max(_grade(hand), self._best.get(hand.id, 0))

    def count_files(self) -> None:
        """Count afresh. Only the files that have changed since the tally's file are read."""
        noted: dict[str, tuple[int, str, int]] = {}
        with suppress(*UNREADABLE):
            rows = json.loads((self._folder / TALLY_FILE).read_bytes())
            noted = {name: (time, str(id_), int(grade)) for name, time, id_, grade in rows}
        times = listing(self._folder)
        noted = {name: row for name, row in noted.items() if row[0] == times.get(name)}
        changed = times.keys() - noted.keys()
        for name in changed:
            with suppress(*UNREADABLE):
                hand = HandFile(self._folder / name).read()
                noted[name] = times[name], hand.id, _grade(hand)
        if len(changed) >= _WORTH_NOTING:
            rows = [(name, *row) for name, row in noted.items()]
            with suppress(OSError):
                write_atomically(self._folder / TALLY_FILE, json.dumps(rows).encode())
        by_grade = sorted(noted.values(), key=lambda row: row[2])
        self._best = {id_: grade for _, id_, grade in by_grade}


tally_of = cache(Tally)  # the boards of a notebook share one


def _grade(hand: Hand) -> int:
    if hand.won:
        return 2 if hand.aids else 3
    return 1 if hand.begun else 0


def hands(folder: str | os.PathLike[str] | None = None) -> pd.DataFrame:
    """A table of the hands played on boards, oldest first, each with its ``game``.

    ``folder`` holds their files, or holds the klondike-hands folder that does. By default it is
    the notebook's. A file that cannot be read is left out, with a notice.

    >>> hands = klondike.hands()
    >>> print(len(hands), "played,", hands.won.sum(), "won")
    0 played, 0 won
    """
    import pandas as pd

    place = chosen(folder, NAME)
    place = place / NAME if (place / NAME).is_dir() else place
    found, faults = {}, []
    for name in sorted(listing(place)):
        try:
            found[place / name] = HandFile(place / name).read()
        except UNREADABLE as error:
            faults.append(f"{name}: {error}")
    if faults:
        more = f"; and {len(faults) - 5} more" if len(faults) > 5 else ""
        notice(f"Left out {'; '.join(faults[:5])}{more}")
    in_order = sorted(found.items(), key=lambda item: (item[1].started, item[1].updated))
    rows = [_row(path, hand) for path, hand in in_order if hand.begun]
    return pd.DataFrame(rows, columns=list(_COLUMNS), dtype=object).astype(_COLUMNS)


_COLUMNS = {
    "played": "datetime64[s]",
    "deal": "Int64",
    "rules": "object",
    "moves": "int64",
    "foundation": "int64",
    "status": "str",
    "won": "bool",
    "aids": "object",
    "set_aside": "bool",
    "hand": "str",
    "file": "object",
    "game": "object",
}


def _row(path: Path, hand: Hand) -> dict[str, object]:
    started = hand.started.replace(tzinfo=None, microsecond=0)
    own = {"played": started, "deal": hand.seed, "hand": hand.id, "file": path}
    return {name: own[name] if name in own else getattr(hand, name) for name in _COLUMNS}
