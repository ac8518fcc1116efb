"""A game: a deal, its rules, and the moves made so far."""

from __future__ import annotations

import copy
import os
from collections.abc import Callable
from pathlib import Path
from typing import Any, ClassVar, Literal

from klondike.engine.deals import Deal, as_deal
from klondike.engine.files import MAX_INPUT, write_atomically
from klondike.engine.lost import is_lost
from klondike.engine.moves import Move
from klondike.engine.rules import Rules, as_rules
from klondike.engine.saving import decode, encode
from klondike.engine.view import View, after, opening


class Game:
    """One hand of Klondike. ``deal`` is a Deal or a seed."""

    _painter: ClassVar[Callable[[Game], Any]]

    def __init__(self, deal: Deal | int, rules: Rules | None = None) -> None:
        self._deal = as_deal(deal)
        self._views = [opening(self._deal, as_rules(rules))]
        self._moves: list[Move] = []
        self._undone: list[Move] = []
        self._watchers: list[Callable[[], None]] = []  # boards, to be told of every change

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
        self._views.append(after(self.view, move, self._deal))
        self._moves.append(move)
        if self._undone and self._undone.pop() != move:
            self._undone.clear()
        self._changed()

    def undo(self) -> None:
        if not self._moves:
            raise ValueError("there is no move to undo")
        self._rewind(len(self._moves) - 1)

    def redo(self) -> None:
        if not self._undone:
            raise ValueError("there is no move to redo")
        self.play(self._undone[-1])

    def restart(self) -> None:
        """Go back to the start of the same deal. Redo can bring the moves back."""
        self._rewind(0)

    def copy(self) -> Game:
        """The same game, to be played on separately."""
        return copy.copy(self)

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write the deal, the rules and the moves as JSON. A failure leaves an old file whole."""
        write_atomically(path, encode(self._deal, self.rules, self._moves))

    @classmethod
    def load(cls, path: str | os.PathLike[str]) -> Game:
        """Read a saved game, checking every move. A ValueError says what is wrong with it."""
        with Path(path).expanduser().open("rb") as file:
            data = file.read(MAX_INPUT + 1)
        place = ""
        try:
            deal, rules, moves = decode(data)
            game = cls(deal, rules)
            for number, move in enumerate(moves, 1):
                place = f"move {number}: "
                game.play(move)
        except (TypeError, ValueError) as error:
            raise ValueError(f"cannot load {os.fspath(path)}: {place}{error}") from None
        return game

    def _rewind(self, count: int) -> None:
        """Undo all but the first ``count`` moves."""
        self._undone += reversed(self._moves[count:])
        del self._moves[count:], self._views[count + 1 :]
        self._changed()

    def _changed(self) -> None:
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
        return Game._painter(self)
