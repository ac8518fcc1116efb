"""The folder of kept hands: its files, and the table of all hands."""

from __future__ import annotations

import os
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING

from klondike.board.history.hand import Hand
from klondike.board.history.kept import UNREADABLE, HandFile
from klondike.support.notices import notice

if TYPE_CHECKING:
    import pandas as pd

NAME = "klondike-hands"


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
    "seconds": "float64",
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
