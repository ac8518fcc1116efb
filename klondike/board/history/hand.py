"""A hand: a game on a board, written to a file of its own whenever it changes."""

import secrets
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace
from datetime import datetime
from pathlib import Path
from weakref import WeakValueDictionary

from klondike.board.history.notes import Aid, Notes, encode
from klondike.engine.game import Game
from klondike.engine.moves import Move
from klondike.support.files import write_atomically

_BY_GAME: WeakValueDictionary[int, "Hand"] = WeakValueDictionary()  # boards may share a game


def hand_of(game: Game, folder: Path, origin: str) -> "Hand":
    """The hand that a game already is, or a new one."""
    if hand := _BY_GAME.get(id(game)):
        return hand
    notes = Notes(secrets.token_hex(8), origin, _now(), _now())
    return Hand(game, notes.aided("code") if _line(game) else notes, folder)


class Hand:
    """Nothing is written before a person's first ``turn``. ``source`` is the file it came from."""

    def __init__(
        self, game: Game, notes: Notes, folder: Path, source: tuple[Path, bytes] | None = None
    ) -> None:
        self.game, self.notes, self.folder = game, notes.about(game), folder
        self.snapshot = game.copy()  # safe to read while a cell plays on in another thread
        self.path = source[0] if source else self._new_path()
        self._source = source[1] if source else None
        self.problem = ""  # why the last save failed
        self._touched = self._in_turn = self._changed = False
        self._kept = self.snapshot  # as it was at the last ``keep``
        self._aside: list[Move] = []  # the last line that was set aside
        game.watch(self._game_changed)
        _BY_GAME[id(game)] = self

    @property
    def saved(self) -> bool:
        """Has it a file, or would it have one if the disk allowed?"""
        return self._touched or self._source is not None or self.notes.set_aside

    @contextmanager
    def turn(self, *aids: Aid) -> Iterator[Game]:
        """What is done to the game in this block is a person's doing, with these aids."""
        self._in_turn = True
        try:
            yield self.game
        finally:
            self._in_turn = False
        if not self.saved:
            self.notes = replace(self.notes, started=_now())
        if self.notes.set_aside:  # the player knows how another line went
            aids += ("undo",)
        self.notes = replace(self.notes.aided(*aids), set_aside=False)
        self._touched = self._changed = True

    def set_aside(self, game: Game | None = None) -> list["Hand"]:
        """Keep a line of play as a hand of its own, unless that was just done."""
        game = (game or self.snapshot).copy()
        line = _line(game)
        if line == self._aside[: len(line)]:
            return []
        self._aside = line
        aside = Hand(game, replace(self.notes, set_aside=True, updated=_now()), self.folder)
        aside.save()
        return [aside]

    def keep(self) -> list["Hand"]:
        """Save what has changed. Moves that the change would discard come back as a new hand."""
        if not (self._changed and self.saved):
            return []
        self._changed = False
        before, now = self._kept, self.snapshot
        line, aside = _line(before), []
        if line != _line(now)[: len(line)]:
            aside = self.set_aside(Game.from_moves(before.deal, before.rules, line))
        self._kept = now
        self.notes = replace(self.notes.about(now), updated=_now())
        self.save()
        return aside

    def save(self) -> None:
        try:
            self.folder.mkdir(exist_ok=True)
            if self._source is not None:
                self._claim(self._source)
            write_atomically(self.path, encode(self._kept, self.notes))
        except (OSError, ValueError) as error:
            self.problem = cause_of(error)
        else:
            self.problem = ""

    def _claim(self, source: bytes) -> None:
        """Move the file to a name of our own, as another kernel may still be writing to it."""
        mine = self._new_path()
        with suppress(FileNotFoundError):
            self.path.rename(mine)
            if mine.read_bytes() != source:  # the other has played on, and keeps its moves
                mine = self._new_path()
        self.path, self._source = mine, None

    def _new_path(self) -> Path:
        deal = "" if self.game.deal.seed is None else f"-deal-{self.game.deal.seed}"
        return self.folder / f"{self.notes.started:%Y-%m-%d-%H%M}{deal}-{secrets.token_hex(4)}.json"

    def _game_changed(self) -> None:
        self.snapshot, self._changed = self.game.copy(), True
        if not self._in_turn:
            self.notes = self.notes.aided("code")


def cause_of(error: OSError | ValueError) -> str:
    """Why a file could not be written, without its long name."""
    return error.strerror if isinstance(error, OSError) and error.strerror else str(error)


def _line(game: Game) -> list[Move]:
    return game.moves + game.undone


def _now() -> datetime:
    return datetime.now().astimezone()
