"""A hand on a board: it follows a game as that changes, and is saved in a file."""

import secrets
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from weakref import WeakValueDictionary

from klondike.board.history.hand import Aid, Hand, decode, encode, line_of, now
from klondike.engine.game import Game
from klondike.engine.moves import Move
from klondike.support.files import MAX_INPUT, write_atomically

UNREADABLE = (OSError, TypeError, ValueError, OverflowError)  # what a bad file or disk may raise
BY_GAME: WeakValueDictionary[int, "LiveHand"] = WeakValueDictionary()  # boards may share a game


class HandFile:
    """The file of a hand. It never overwrites what another tab has written there."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self._seen = b""  # its bytes, as last read or written here

    @staticmethod
    def new(folder: Path, hand: Hand) -> "HandFile":
        deal = "" if hand.game.deal.seed is None else f"-deal-{hand.game.deal.seed}"
        return HandFile(folder / f"{hand.started:%Y-%m-%d-%H%M}{deal}-{secrets.token_hex(4)}.json")

    def encode(self, hand: Hand) -> bytes:
        return encode(hand)

    def decode(self, data: bytes) -> Hand:
        return decode(data)

    def read(self) -> Hand:
        data = self._bytes()
        hand, self._seen = self.decode(data), data
        return hand

    def write(self, hand: Hand) -> Hand | None:
        """Save a hand. If another tab has changed the file, return the hand there instead."""
        data = self.encode(hand)
        if self.path.is_file() and self._bytes() != self._seen:
            return self.read()
        self.path.parent.mkdir(exist_ok=True)
        write_atomically(self.path, data)
        self._seen = data
        return None

    def _bytes(self) -> bytes:
        with self.path.open("rb") as file:
            return file.read(MAX_INPUT + 1)  # enough to tell that it is too large


class LiveHand:
    """``game`` may be played on, by a board or by a cell. ``hand`` is always in step with it."""

    def __init__(self, hand: Hand, file: HandFile, game: Game | None = None) -> None:
        self.game, self.hand, self.file = game or hand.game.copy(), hand, file
        self.saved: Hand | None = None  # what the file holds
        self.problem = ""  # why the last save failed
        self._aid: Aid | None = "code"  # what is changing the game; None for a person's move
        self._before = hand  # as it was when ``line_left`` was last asked
        self._line_left: list[Move] = []
        self.game.watch(self._game_changed)
        BY_GAME[id(self.game)] = self

    @staticmethod
    def open(file: HandFile, hand: Hand | None = None) -> "LiveHand":
        live = LiveHand(hand or file.read(), file)
        live.saved = live.hand
        return live

    def play(self, move: str) -> None:
        """Make a person's move."""
        with self.using(None) as game:
            game.play(move)
        if not self.hand.played:
            self.hand = replace(self.hand, played=True, started=now())

    @contextmanager
    def using(self, aid: Aid | None) -> Iterator[Game]:
        """Put down to this aid whatever is done to the game in the block."""
        self._aid = aid
        try:
            yield self.game
        finally:
            self._aid = "code"

    def note(self, aid: Aid) -> None:
        """Count an aid that changes nothing in the game. After a win it is no aid."""
        if self.hand.status != "won":
            self.hand = self.hand.aided(aid)

    def line_left(self) -> Hand | None:
        """The line of play that was left since the last call, as a hand to set aside.

        A line is left by another move after an undo, by going back several moves at once, and by
        going back from a win.
        """
        before, self._before = self._before, self.hand
        line = line_of(before.game)
        parted = line != line_of(self.hand.game)[: len(line)]
        went_back = before.moves - self.hand.moves > (0 if before.status == "won" else 1)
        if not (parted or went_back) or line == self._line_left[: len(line)]:
            return None
        self._line_left = line
        whole = Game.from_moves(before.game.deal, before.game.rules, line)
        return replace(before.at(whole), set_aside=True, updated=now())

    def save(self) -> Hand | None:
        """Write what is not saved yet, and return what ``HandFile.write`` does."""
        hand, self.problem = self.hand, ""
        if hand is self.saved or not hand.played:
            return None
        try:
            theirs = self.file.write(hand)
        except UNREADABLE as error:
            self.problem = getattr(error, "strerror", None) or str(error)
            return None
        self.saved = hand
        return theirs

    def _game_changed(self) -> None:
        hand = self.hand.aided(self._aid)
        if hand.set_aside:  # the player knows how another line went
            hand = hand.aided("undo")
        if line_of(self.game) != line_of(hand.game):
            hand = replace(hand, by_person=self._aid is None)
        self.hand = replace(hand.at(self.game), set_aside=False, updated=now())
