"""The folder of kept hands, read quickly however many there are."""

from __future__ import annotations

import os
import warnings
from functools import lru_cache
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

from klondike.board.history.hand import Hand
from klondike.board.history.notes import Notes, decode, game_of
from klondike.engine.game import Game
from klondike.formats import saved_games
from klondike.support.files import MAX_INPUT

if TYPE_CHECKING:
    import pandas as pd

NAME = "klondike-hands"


def beside_notebook() -> Path:
    """The notebook's folder, even after a ``%cd``; outside Jupyter, the current one."""
    notebook = Path(os.getenv("JPY_SESSION_NAME", ""))
    return notebook.parent if notebook.is_absolute() and notebook.parent.is_dir() else Path.cwd()


class Entry(NamedTuple):
    """A hand's file, read but not replayed."""

    path: Path
    data: bytes
    notes: Notes

    def game(self) -> Game:
        return game_of(decode(self.data)[0], self.notes.undone)

    def open(self) -> Hand:
        return Hand(self.game(), self.notes, self.path.parent, (self.path, self.data))


def read(folder: Path) -> tuple[list[Entry], list[str]]:
    """The hands in a folder, and what is wrong with each file that is not one."""
    entries, faults = [], []
    try:
        files = [file for file in os.scandir(folder) if file.name.endswith(".json")]
    except OSError:
        return [], []
    for file in files:
        try:
            stat = file.stat()
            entries.append(_entry(file.path, stat.st_ino, stat.st_mtime_ns, stat.st_size))
        except (OSError, TypeError, ValueError, OverflowError) as error:
            faults.append(f"{file.name}: {error}")
    return entries, sorted(faults)


@lru_cache(maxsize=50_000)
def _entry(name: str, *_stamp: int) -> Entry:
    with open(name, "rb") as file:
        data = file.read(MAX_INPUT + 1)
    return Entry(Path(name), data, decode(data)[1])


class _Unread(Game):
    """A game that is replayed when it is first used."""

    _STATE = frozenset(vars(Game(0)))

    def __init__(self, entry: Entry) -> None:
        self._entry = entry

    def __getattr__(self, name: str) -> Any:
        if name not in self._STATE:
            raise AttributeError(f"'Game' object has no attribute {name!r}")
        vars(self).update(vars(self._entry.game()) | vars(self))
        return vars(self)[name]


def hands(folder: str | os.PathLike[str] | None = None) -> pd.DataFrame:
    """The hands played on boards, oldest first, each with its ``game``.

    ``folder`` holds their files, or holds the klondike-hands folder that does. By default it is
    the notebook's. A file that cannot be read is left out, with a warning.
    """
    import pandas as pd

    place = beside_notebook() / NAME if folder is None else Path(folder).expanduser()
    if folder is not None and not place.is_dir():
        raise NotADirectoryError(f"there is no folder called {os.fspath(folder)!r}")
    entries, faults = read(place / NAME if (place / NAME).is_dir() else place)
    if faults:
        more = f"; and {len(faults) - 5} more" if len(faults) > 5 else ""
        warnings.warn(f"left out {'; '.join(faults[:5])}{more}", stacklevel=2)
    entries.sort(key=lambda entry: (entry.notes.started, entry.notes.updated))
    rows = [_row(entry) for entry in entries if entry.notes.begun]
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


def _row(entry: Entry) -> dict[str, object]:
    record, notes = saved_games.read_record(entry.data), entry.notes
    return {
        "played": notes.started.replace(tzinfo=None, microsecond=0),
        "deal": record.get("seed"),
        "rules": saved_games.read_rules(record),
        "moves": notes.moves,
        "foundation": notes.foundation,
        "status": notes.status,
        "won": notes.status == "won",
        "aids": notes.aids,
        "set_aside": notes.set_aside,
        "hand": notes.id,
        "file": entry.path,
        "game": _Unread(entry),
    }
