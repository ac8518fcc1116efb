"""A game: a deal, its rules, and the moves made so far."""

from __future__ import annotations

import copy
import os
from collections.abc import Callable, Iterable
from pathlib import Path
from pkgutil import resolve_name
from typing import Any, Literal

from klondike.engine.dead_ends import is_lost
from klondike.engine.deals import Deal, as_deal
from klondike.engine.moves import Move
from klondike.engine.rules import Rules, as_rules
from klondike.engine.view import PAINTER, View, after, opening
from klondike.formats.saved_games import as_record, decode, encode, read_record
from klondike.support.files import MAX_INPUT, write_atomically
from klondike.support.validation import whole_number


class Game:
    """One hand of Klondike. ``deal`` is a Deal, a seed or a deal's text."""

    player: str | None = None  # the strategy that made every move, until anything changes

    def __init__(self, deal: Deal | int | str, rules: Rules | None = None) -> None:
        self._deal = as_deal(deal)
        self._views = [opening(self._deal, as_rules(rules))]
        self._moves: list[Move] = []
        self._undone: list[Move] = []
        self._watchers: list[Callable[[], None]] = []

    @property
    def deal(self) -> Deal:
        return self._deal

    @property
    def rules(self) -> Rules:
        return self.view.rules

    @property
    def view(self) -> View:
        """All that a player with perfect memory knows now."""
        return self._views[-1]

    @property
    def views(self) -> list[View]:
        """The view before the first move, and after each move."""
        return list(self._views)

    @property
    def moves(self) -> list[Move]:
        """The moves so far."""
        return list(self._moves)

    @property
    def undone(self) -> list[Move]:
        """The moves that redo would bring back, the next one first."""
        return self._undone[::-1]

    @property
    def status(self) -> Literal["playing", "won", "lost"]:
        """Lost means that no progress is left. It blocks neither moves nor undo."""
        if self.view.won:
            return "won"
        return "lost" if is_lost(self.view) else "playing"

    def legal_moves(self) -> list[Move]:
        return self.view.legal_moves()

    def play(self, move: str) -> None:
        """Make a move such as "draw", "7H>4" or "7H>F", or raise IllegalMove and change nothing."""
        move = move if isinstance(move, Move) else Move(move)
        self._views.append(after(self._views[-1], move, self._deal))
        self._moves.append(move)
        if self._undone and self._undone.pop() != move:
            self._undone.clear()
        self._changed()

    def undo(self) -> None:
        if not self._moves:
            raise ValueError("there is no move to undo")
        self.rewind(len(self._moves) - 1)

    def redo(self) -> None:
        if not self._undone:
            raise ValueError("there is no move to redo")
        self.play(self._undone[-1])

    def restart(self) -> None:
        """Go back to the start of the same deal. Redo can bring the moves back."""
        self.rewind(0)

    def rewind(self, count: int, *, forget: bool = False) -> None:
        """Undo all but the first ``count`` moves. Redo brings them back, unless we ``forget``."""
        count = whole_number(count, "count", 0, len(self._moves))
        self._undone = [] if forget else self._undone + self._moves[count:][::-1]
        del self._moves[count:], self._views[count + 1 :]
        self._changed()

    def copy(self) -> Game:
        """The same game, to be played on separately."""
        return copy.copy(self)

    def watch(self, watcher: Callable[[], None]) -> None:
        """Call a function after every change, until ``unwatch``."""
        self._watchers.append(watcher)

    def unwatch(self, watcher: Callable[[], None]) -> None:
        self._watchers = [other for other in self._watchers if other != watcher]

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write the deal, the rules and the moves as JSON. A failure leaves an old file whole."""
        write_atomically(path, encode(as_record(self._deal, self.rules, self._moves)))

    @classmethod
    def load(cls, path: str | os.PathLike[str]) -> Game:
        """Read a saved game, checking every move. A ValueError says what is wrong with it."""
        with Path(path).expanduser().open("rb") as file:
            data = file.read(MAX_INPUT + 1)
        try:
            return cls.from_moves(*decode(read_record(data)))
        except (TypeError, ValueError) as error:
            raise ValueError(f"cannot load {os.fspath(path)}: {error}") from None

    @classmethod
    def from_moves(cls, deal: Deal | int, rules: Rules | None, moves: Iterable[str]) -> Game:
        """The game after these moves. A ValueError names the first that cannot be played."""
        game = cls(deal, rules)
        for number, move in enumerate(moves, 1):
            try:
                game.play(move)
            except ValueError as error:
                raise ValueError(f"move {number}: {error}") from None
        return game

    def _changed(self) -> None:
        self.player = None
        for watcher in tuple(self._watchers):  # one may stop watching when told
            watcher()

    def __getstate__(self) -> dict[str, object]:
        """A copy or a pickle gets lists of its own, and no boards."""
        return {name: copy.copy(value) for name, value in vars(self).items()} | {"_watchers": []}

    def __repr__(self) -> str:
        name = "Game" if self._deal.seed is None else f"Deal {self._deal.seed}"
        moves = "1 move" if len(self._moves) == 1 else f"{len(self._moves)} moves"
        return f"{name} ({self.rules}), {moves}, {self.status}\n{self.view}"

    def _repr_mimebundle_(self, **_: object) -> Any:
        return resolve_name(PAINTER)(self)


def as_game(game: Game | Deal | int | str, rules: Rules | None = None) -> Game:
    """A Game as it is, or a fresh one from a Deal or a seed."""
    if not isinstance(game, Game):
        return Game(game, rules)
    if rules is not None and as_rules(rules) != game.rules:
        raise ValueError(
            f"this game has its own rules ({game.rules}): leave out rules=, or pass game.deal"
        )
    return game
