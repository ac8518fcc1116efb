"""A student's board for a challenge: a name, then one deal after another."""

import re
import unicodedata
import zlib
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

import ipywidgets

from klondike.board.actions import MARKS, Actions, News
from klondike.board.history import folder
from klondike.board.history.hand import cause_of
from klondike.board.history.history import SET_WORK, Shelf
from klondike.board.rendering import picture
from klondike.board.widgets.board import Board
from klondike.board.widgets.panel import Panel
from klondike.classroom.challenge import hand_in
from klondike.classroom.challenge.hand_in import Attempt, HandIn
from klondike.engine.game import Game
from klondike.languages.catalogue import Words
from klondike.support.files import write_atomically

LONGEST_NAME = 60
_ALWAYS = ("safe", "finish")
_AIDS = ("undo", "redo", "hint", "restart", "can_win", "mistake", "review", *MARKS)


class Sitting(Panel):
    """What ``Challenge.play`` returns. ``board`` is None until a name is given."""

    def __init__(self, blank: HandIn, aids: bool, words: Words, four_colour: bool) -> None:
        self._blank, self._aids, self._words, self._four_colour = blank, aids, words, four_colour
        self._place = folder.beside_notebook()
        self.board: Board | None = None
        label = words("challenge.name")
        self._name = ipywidgets.Text(description=label, tooltip=label, continuous_update=False)
        self._name.style.description_width = "auto"
        self._ask = words("challenge.ask", title=blank.title, count=len(blank.deals))
        self._note = ipywidgets.Label(self._ask)
        self._top = ipywidgets.Box([self._name, self._note]).add_class("kl-row")
        super().__init__([self._top], words)
        self.add_class("kl-sitting")
        self._name.observe(lambda _: self._sit(), "value")
        self._name.value = self._last_name()

    def picture(self) -> str:
        first = Game(self._blank.deals[0], self._blank.rules)
        return picture.png([self.board.game if self.board else first])

    def __repr__(self) -> str:
        return self._ask

    def _file(self, name: str) -> Path:
        """Two challenges with one title, or two names that look alike here, get two files."""
        exact = replace(self._blank, title="", name=name.casefold()).encode()
        title, safe = (re.sub(r"\W+", "-", text)[:40] for text in (self._blank.title, name))
        stem = f"{title}-{safe}-{zlib.crc32(exact):08x}".lower().strip("-")
        return self._place / hand_in.FOLDER / f"{stem}.json"

    def _last_name(self) -> str:
        files = (self._place / hand_in.FOLDER).glob("*.json")
        for path in sorted(files, key=lambda path: path.lstat().st_mtime, reverse=True):
            with suppress(OSError, TypeError, ValueError):
                name = hand_in.read(path, self._blank.deals, self._blank.rules).name
                if path == self._file(name):
                    return name
        return ""

    def _sit(self) -> None:
        name, words = unicodedata.normalize("NFC", " ".join(self._name.value.split())), self._words
        if not 0 < len(name) <= LONGEST_NAME:
            self._note.value = words("challenge.bad_name", limit=LONGEST_NAME)
            return
        path, work = self._file(name), replace(self._blank, name=name, attempts=[])
        try:
            actions = _Stepping(work, path, self._aids, words)
        except (OSError, TypeError, ValueError) as error:
            self._note.value = words("challenge.damaged", file=path.name, cause=error)
            return
        old, self.board = self.board, Board(actions, words, self._four_colour)
        self.board.act(actions.where_we_are)
        self._note.value, self.children = "", [self._top, self.board]
        if old:
            old.close()


class _Stepping(Actions):
    """The hand on the board is the last of ``work.attempts``."""

    switches = False

    def __init__(self, work: HandIn, path: Path, aids: bool, words: Words) -> None:
        self._work, self._path = work, path
        self._on_disk: bytes | None = None  # the file as this board last saw it
        self._problem, self._warned_at = "", -1
        hands = path.parent.parent / folder.NAME
        origin = f"{SET_WORK} {path.stem}"
        super().__init__(Shelf(Game(work.deals[0], work.rules), hands, origin), words)
        self._load()
        allowed = {name: self.buttons[name] for name in _ALWAYS + _AIDS * aids}
        self.buttons = allowed | {"next": self._next}

    def usable(self, game: Game) -> dict[str, bool]:
        usable = super().usable(game) | {"next": True}
        return dict.fromkeys(usable, False) if self._done else usable

    def press(self, name: str) -> News | None:
        return self._if_current(lambda: Actions.press(self, name))

    def move(self, move: str) -> News | None:
        return self._if_current(lambda: Actions.move(self, move))

    def put(self, game: Game) -> News | None:
        raise ValueError("a challenge sets its own deals")

    def keep(self) -> tuple[str, str]:
        self.shelf.keep()
        hand, attempts = self.shelf.hand, self._work.attempts
        if not self._done:
            attempts[-1] = Attempt(hand.notes.id, hand.snapshot, hand.notes.aids)
        if (data := self._work.encode()) != self._on_disk and not self._overtaken():
            try:
                self._path.parent.mkdir(exist_ok=True)
                write_atomically(self._path, data)
                self._on_disk, self._problem = data, ""
            except OSError as error:
                self._problem = cause_of(error)
        won = sum(attempt.game.view.won for attempt in attempts)
        footer = self._words("challenge.footer", name=self._work.name, won=won, **self._figures())
        return footer, self.not_saving(self._problem)

    def where_we_are(self) -> News:
        return self.say(
            f"challenge.{'done' if self._done else 'dealt'}", "advice", **self._figures()
        )

    @property
    def _done(self) -> bool:
        return self._work.attempts[-1].closed

    def _figures(self) -> dict[str, object]:
        file = f"{self._path.parent.name}/{self._path.name}"
        return {"number": len(self._work.attempts), "count": len(self._work.deals), "file": file}

    def _if_current(self, action: Callable[[], News | None]) -> News | None:
        if self._overtaken():
            self._load()
            return self.say("challenge.elsewhere", "refusal")
        return self.where_we_are() if self._done else action()

    def _overtaken(self) -> bool:
        return self._path.is_file() and self._path.read_bytes() != self._on_disk

    def _load(self) -> None:
        if self._path.is_file():
            self._work = hand_in.read(self._path, self._work.deals, self._work.rules)
            self._on_disk = self._path.read_bytes()
        if self._work.attempts:
            last = self._work.attempts[-1]
            self.shelf.reopen(last.id, last.game.copy(), last.aids)
        else:
            self._deal_next()

    def _next(self) -> News:
        if self.game.status == "playing" and self._warned_at != len(self.game.moves):
            self._warned_at = len(self.game.moves)
            return self.say("challenge.sure", "refusal")
        self._warned_at = -1
        self._work.attempts[-1] = self._work.attempts[-1]._replace(closed=True)
        if len(self._work.attempts) < len(self._work.deals):
            self._deal_next()
        return self.where_we_are()

    def _deal_next(self) -> None:
        self.shelf.put(Game(self._work.deals[len(self._work.attempts)], self._work.rules))
        self._work.attempts.append(Attempt(self.shelf.hand.notes.id, self.game))
