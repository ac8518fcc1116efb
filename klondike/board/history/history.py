"""The hand on a board, and the hands that the board can go back to."""

from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from klondike.board.history import folder
from klondike.board.history.hand import Hand
from klondike.board.history.kept import UNREADABLE, HandFile, KeptHand
from klondike.board.history.tally import tally_of
from klondike.engine.game import Game

CHALLENGE = "challenge"  # begins the origin of a hand that no other board may go on with
LATEST = 50  # how many of the folder's files a board can go back to


class History:
    """``live`` is the hand on the board. ``origin`` says what the board was opened with."""

    def __init__(self, game: Game, origin: str) -> None:
        self._folder, self._origin = folder.beside_notebook() / folder.NAME, origin
        self._left: list[KeptHand] = []  # by this board; they outlast a disk that is full
        self._stored: list[KeptHand] = []  # the others in the folder
        self._visited: set[Path] = set()  # by a run of presses on "Previous hand"
        self.tally = tally_of(self._folder)
        self.tally.count_files()
        self.live = self._kept(game)
        self.switch(self.live)
        self.read_folder()

    @property
    def others(self) -> list[KeptHand]:
        """The hands to go back to, the latest first."""
        return sorted(self._left + self._stored, key=lambda live: live.hand.updated, reverse=True)

    @property
    def unfinished(self) -> KeptHand | None:
        """The hand last played, if it is not over. One from a board like this is preferred."""
        played = [live for live in self.others if live.hand.played and not live.hand.set_aside]
        own = [live for live in played if live.hand.origin == self._origin]
        if self.live.hand.played or not played:
            return None
        latest = (own or played)[0]
        return latest if latest.hand.moves and latest.hand.status == "playing" else None

    @property
    def problem(self) -> str:
        """Why some hand is not saved, if one is not."""
        return next((live.problem for live in (self.live, *self._left) if live.problem), "")

    def save(self) -> bool:
        """Save all that is not saved yet. True if another tab had played on in the board's hand.

        The board then takes up what that tab has saved, and its own line is set aside.
        """
        self.live.record()
        if line := self.live.line_left():
            self.add(line)
        on_board = self.live
        for live in (on_board, *self._left):
            if theirs := live.save():
                file, live.file = live.file, HandFile.new(self._folder, live.hand)
                live.hand = replace(live.hand, set_aside=True)
                live.save()
                if live is on_board:
                    self.switch(KeptHand.open(file, theirs))
                    if theirs.id == live.hand.id:
                        self.live.hand = theirs.aided(*live.hand.aids)
            self.tally.add(live.file.path.name, live.saved or live.hand, bool(live.saved))
        return self.live is not on_board

    def add(self, hand: Hand) -> None:
        """Keep a hand in a file of its own."""
        self._left.append(KeptHand(hand, HandFile.new(self._folder, hand)))

    def put(self, game: Game) -> bool:
        """Put a game on the board. True if that leaves a hand to come back to."""
        self._visited.clear()
        return self.switch(self._kept(game))

    def switch(self, live: KeptHand) -> bool:
        old, self.live = self.live, live
        for aid in self.tally.known_of(live.hand):
            live.note(aid)
        for hands in (self._left, self._stored):
            if live in hands:
                hands.remove(live)
        if kept := old is not live and (old.hand.begun or "solver" in old.hand.aids):
            self._left.append(old)
        return kept

    def previous(self) -> None:
        """Go to the latest hand that was not visited yet, and after the oldest start again."""
        self.read_folder()
        self._visited.add(self.live.file.path)
        ahead = [live for live in self.others if live.file.path not in self._visited]
        if not ahead:
            self._visited.clear()
        self.switch((ahead or self.others or [self.live])[0])

    def read_folder(self) -> None:
        """Find the latest hands in the folder, where another tab may have played."""
        mine = {live.file.path for live in (self.live, *self._left)}
        self._stored = []
        latest = {self._folder / name for name in [*folder.listing(self._folder)][:LATEST]}
        for path in latest - mine:
            with suppress(*UNREADABLE):  # hands() names such a file
                live = KeptHand.open(HandFile(path))
                if live.hand.begun and not live.hand.origin.startswith(CHALLENGE):
                    self._stored.append(live)

    def _kept(self, game: Game) -> KeptHand:
        kept: KeptHand | None = game._kept  # noqa: SLF001
        if kept:  # the game has been on some board before
            return kept
        hand = Hand(game, origin=self._origin, played=False).at(game)
        hand = hand.aided("code") if hand.begun else hand
        return KeptHand(hand, HandFile.new(self._folder, hand), game)
