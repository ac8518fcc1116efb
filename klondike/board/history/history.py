"""The hands that a board can go back to, and the player's record."""

from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path

from klondike.board.history import folder
from klondike.board.history.folder import Entry
from klondike.board.history.hand import Hand, hand_of
from klondike.board.history.notes import Aid, Notes
from klondike.engine.game import Game

SET_WORK = "challenge"  # begins the origin of a hand that only its own board may go on with


class Record:
    """A hand counts once, however many of its lines were set aside."""

    def __init__(self) -> None:
        self._ids: dict[str, set[str]] = {"played": set(), "won": set(), "unaided": set()}

    def add(self, notes: Notes) -> None:
        won = notes.status == "won"
        counts = (notes.begun, won, won and not notes.aids)
        for ids, counted in zip(self._ids.values(), counts, strict=True):
            if counted:
                ids.add(notes.id)

    def counts(self) -> dict[str, int]:
        return {name: len(ids) for name, ids in self._ids.items()}


class Shelf:
    """``hand`` is the one on the board. The others are in ``place``, or were left by this board."""

    def __init__(self, game: Game, place: Path, origin: str) -> None:
        self._place, self._origin = place, origin
        self._left: list[Hand] = []  # they outlast a disk that cannot be written
        self._passed: set[Path] = set()  # by a run of presses on "Previous hand"
        self._files: list[Entry] = []
        self.hand = hand_of(game, place, origin)
        self.record = Record()
        self.offer: Hand | Entry | None = None  # the hand to continue
        self._look()

    @property
    def has_previous(self) -> bool:
        return bool(self._left or self._files)

    def keep(self) -> None:
        """Save the hand on the board, if it has changed."""
        before = self.hand.notes
        self._left += self.hand.keep()
        if self.hand.notes is not before:
            self.record.add(self.hand.notes)
            self._passed.clear()
            if self.hand.notes.begun:
                self.offer = None

    def set_aside(self) -> None:
        self._left += self.hand.set_aside()

    def put(self, game: Game) -> bool:
        """Put a game on the board. True if that leaves a hand to come back to."""
        self._passed.clear()
        return self._switch(hand_of(game, self._place, self._origin))

    def reopen(self, id_: str, game: Game, aids: tuple[Aid, ...]) -> None:
        """Go on with a hand that is known from elsewhere, in its own file if that still agrees."""
        for entry in folder.read(self._place)[0]:
            if (entry.notes.id, entry.notes.set_aside) == (
                id_,
                False,
            ) and entry.game().moves == game.moves:
                self._take(entry)
                return
        self.put(game)
        self.hand.notes = replace(self.hand.notes, id=id_, aids=aids)

    def resume(self) -> None:
        self._look()  # another kernel may have played on
        if self.offer:
            self._passed.clear()
            self._take(self.offer)
            self.offer = None

    def previous(self) -> None:
        """Go to the latest hand not passed yet, and after the oldest round again."""
        self._look()
        self._passed.add(self.hand.path)
        others = self._others()
        ahead = [other for other in others if other.path not in self._passed]
        if not ahead:
            self._passed.clear()
        if others:
            self._take(_latest(ahead or others))

    def _take(self, other: Hand | Entry) -> None:
        self._switch(other.open() if isinstance(other, Entry) else other)

    def _switch(self, hand: Hand) -> bool:
        old, self.hand = self.hand, hand
        worth_keeping = old is not hand and (old.saved or old.snapshot.moves)
        self._left = [other for other in self._left if other is not hand]
        if worth_keeping:
            self._left.append(old)
        self._look()
        return bool(worth_keeping)

    def _others(self) -> list[Hand | Entry]:
        return [*self._left, *self._files]

    def _look(self) -> None:
        """Read the folder again."""
        mine = {hand.path.name for hand in (self.hand, *self._left)}
        entries = folder.read(self._place)[0]
        free = (entry for entry in entries if not entry.notes.origin.startswith(SET_WORK))
        self._files = [entry for entry in free if entry.path.name not in mine]
        for entry in entries:
            self.record.add(entry.notes)

        # Offer the hand last played, and by choice one from a board that opened as this one did.
        hands = [*self._others(), *([self.hand] if self.hand.saved else [])]
        live = [hand for hand in hands if hand.notes.begun and not hand.notes.set_aside]
        own = [hand for hand in live if hand.notes.origin == self._origin]
        latest = _latest(own or live or [self.hand])
        over = latest.notes.status == "won" or self._origin.startswith(SET_WORK)
        self.offer = None if latest is self.hand or over else latest


def _latest(hands: Iterable[Hand | Entry]) -> Hand | Entry:
    return max(hands, key=lambda hand: hand.notes.updated)
