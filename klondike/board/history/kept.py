"""A game on a board, with the hand that describes it and the file that keeps it."""

import secrets
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

from klondike.board.history.hand import Aid, Hand, begins_with, decode, encode, line_of, now
from klondike.engine.game import Game
from klondike.engine.moves import Move
from klondike.support.files import MAX_INPUT, write_atomically

UNREADABLE = (OSError, TypeError, ValueError, OverflowError)  # what a bad file or disk may raise


class HandFile:
    """The file of a hand. It never overwrites what another tab has written there."""

    encode, decode = staticmethod(encode), staticmethod(decode)  # a challenge has another form

    def __init__(self, path: Path) -> None:
        self.path = path
        self._seen = b""  # its bytes, as last read or written here

    @staticmethod
    def new(folder: Path, hand: Hand) -> "HandFile":
        deal = "" if hand.game.deal.seed is None else f"-deal-{hand.game.deal.seed}"
        return HandFile(folder / f"{hand.started:%Y-%m-%d-%H%M}{deal}-{secrets.token_hex(4)}.json")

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


class KeptHand:
    """``game`` is played on, by a board or by a cell, and ``record`` brings ``hand`` up to date."""

    def __init__(self, hand: Hand, file: HandFile, game: Game | None = None) -> None:
        self.game, self.hand, self.file = game or hand.game.copy(), hand, file
        self.game._kept = self  # noqa: SLF001
        self.saved: Hand | None = None  # what the file holds
        self.problem = ""  # why the last save failed
        self._cause: Aid | None = "code"  # what is changing the game; None for a person's move
        self._first = self._before = hand  # the latter as it was when ``line_left`` was last asked
        self._line_left: list[Move] = []

    @staticmethod
    def open(file: HandFile, hand: Hand | None = None) -> "KeptHand":
        kept = KeptHand(hand or file.read(), file)
        kept.saved = kept.hand
        return kept

    @contextmanager
    def using(self, aid: Aid | None) -> Iterator[Game]:
        """Put down to this aid, or for None to the player, what the block does to the game."""
        self._cause = aid
        try:
            yield self.game
        finally:
            self.record()
            self._cause = "code"

    def record(self) -> None:
        """Take in any change of the game. Outside ``using``, a cell has made it."""
        game, hand = self.game, self.hand
        if (game.moves, game.undone) == (hand.game.moves, hand.game.undone):
            return
        hand = hand.aided(self._cause)
        if hand.set_aside:  # the player knows how another line went
            hand = hand.aided("undo")
        if line_of(game) != line_of(hand.game):
            hand = replace(hand, by_person=self._cause is None)
        if self._cause is None and not hand.played:
            hand = replace(hand, played=True, started=now())
        self.hand = replace(hand.at(game), set_aside=False, updated=now())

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
        parted = not begins_with(line_of(self.hand.game), line)
        went_back = before.moves - self.hand.moves > (0 if before.status == "won" else 1)
        if not (parted or went_back) or begins_with(self._line_left, line):
            return None
        self._line_left = line
        whole = Game.from_moves(before.game.deal, before.game.rules, line)
        return replace(before.at(whole), set_aside=True, updated=now())

    def save(self) -> Hand | None:
        """Write what is not saved yet. If another tab has made moves, return its hand instead."""
        self.problem = ""
        if self.hand is self.saved or not self.hand.played:
            return None
        try:
            theirs = self.file.write(self.hand)
            if theirs and (self.saved or self._first).covers(theirs):  # it only took a hint, say
                ahead = max((theirs.seconds or 0) - (self.hand.seconds or 0), 0)
                self.hand = self.hand.aided(*theirs.aids).later(ahead)
                theirs = self.file.write(self.hand)
        except UNREADABLE as error:
            self.problem = getattr(error, "strerror", None) or str(error)
            return None
        self.saved = self.hand
        return theirs
