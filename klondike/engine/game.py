"""A game: a deal, its rules, and the moves made so far."""

from __future__ import annotations

import copy
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any, Literal

from klondike.engine.dead_ends import is_lost
from klondike.engine.deals import Deal, StartPosition, as_deal
from klondike.engine.moves import Move
from klondike.engine.printing import as_table
from klondike.engine.rules import Rules, as_rules
from klondike.engine.view import View, after, opening, position_of
from klondike.support.files import FilePath, write_atomically
from klondike.support.validation import whole_number

# What somebody who saves a game under a name with one of these endings is looking for.
_OTHER_SAVERS = {
    (".png", ".svg", ".jpg", ".jpeg", ".pdf"): "klondike.picture(game).save writes PNG and SVG",
    (".gif", ".html", ".htm", ".mp4"): "klondike.replay(game).save writes GIF and HTML",
}


class Game:
    """One hand of Klondike.

    :param deal: A seed, a ``Deal``, a deal's text, or a ``View`` in which every card is named.
    :param rules: The ``Rules``. The default is a position's own, or else ``Rules()``.

    >>> game = klondike.Game(7, klondike.Rules(draw=3))
    >>> game.play("draw")
    >>> game.legal_moves()
    [AS>F, draw]
    >>> game.undo()
    >>> game.moves, game.status
    ([], 'playing')
    """

    player: str | None = None  # the strategy that made every move, until anything changes
    _kept: Any = None  # a board's notes on this game, which any other board that gets it shares

    def __init__(self, deal: Deal | int | str | View, rules: Rules | None = None) -> None:
        if isinstance(deal, View):
            _check_same_rules(rules, deal.rules, "position")
            deal = position_of(deal)
        if isinstance(deal, StartPosition) and rules is not None:
            deal = deal.under(as_rules(rules))
        self._deal = as_deal(deal)
        self._views = [opening(self._deal, rules)]
        self._moves: list[Move] = []
        self._undone: list[Move] = []
        self._watchers: list[Callable[[], None]] = []

    @classmethod
    def from_position(cls, position: str | bytes | View | Game, rules: Rules | None = None) -> Game:
        """A new game that starts from a position: a text, a view, or where another game stands.

        Every card must be named, a face-down one as <KH>, or a ``ValueError`` lists the missing
        ones. The player knows what the position shows, so cards that were unseen stay unseen.

        >>> text = "stock 0; foundations KC KD KH JS; 1:; 2: <KS> QS; 3:; 4:; 5:; 6:; 7:"
        >>> game = klondike.Game.from_position(text)
        >>> game.play("QS>F")
        >>> game.view.columns[1]
        (KS,)
        """
        if isinstance(position, Game):
            fresh = position.view._replace(turn_overs=0, best=sum(position.view.foundations))
            return cls(position_of(fresh, position.deal), rules)
        return cls(position if isinstance(position, View) else View.parse(position, rules), rules)

    @property
    def deal(self) -> Deal:
        """Where every card lay before the first move."""
        return self._deal

    @property
    def rules(self) -> Rules:
        """The rules of this game."""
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
        """Every move that the rules allow now."""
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
        """Take back the last move."""
        if not self._moves:
            raise ValueError("there is no move to undo")
        self.rewind(len(self._moves) - 1)

    def redo(self) -> None:
        """Play the last undone move again. Playing a different one forgets the undone moves."""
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
        """Stop calling a function that was given to ``watch``."""
        self._watchers = [other for other in self._watchers if other != watcher]

    def save(self, path: FilePath) -> None:
        """Write the deal, the rules and the moves as JSON. A failure leaves an old file whole."""
        from klondike.formats import saved_games

        for endings, advice in _OTHER_SAVERS.items():
            if Path(path).suffix.lower() in endings:
                raise ValueError(f"game.save writes JSON, so it cannot make {path}: {advice}")
        document = saved_games.to_document(self._deal, self.rules, self._moves)
        write_atomically(path, saved_games.encode(document))

    @classmethod
    def load(cls, path: FilePath) -> Game:
        """Read a saved game, checking every move. A ValueError says what is wrong with it."""
        from klondike.formats import saved_games

        try:
            return cls.from_moves(*saved_games.decode(saved_games.read(path)))
        except (TypeError, ValueError) as error:
            raise ValueError(f"cannot load {path}: {error}") from None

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
        state: dict[str, object] = vars(self) | {"_watchers": [], "_kept": None}
        return {name: copy.copy(value) for name, value in state.items()}

    def __repr__(self) -> str:
        name = "Game" if self._deal.seed is None else f"Deal {self._deal.seed}"
        moves = "1 move" if len(self._moves) == 1 else f"{len(self._moves)} moves"
        heading = f"{name} ({self.rules}), pass {self.view.pass_number}, {moves}, {self.status}"
        return f"{heading}\n{as_table(self.view)}"

    def _repr_mimebundle_(self, **_: object) -> dict[str, str]:
        from klondike.board.rendering.picture import mimebundle

        return mimebundle(self)


def as_game(game: Game | Deal | int | str | View, rules: Rules | None = None) -> Game:
    """A Game as it is, or a fresh one from whatever ``Game`` accepts."""
    if not isinstance(game, Game):
        return Game(game, rules)
    _check_same_rules(rules, game.rules, "game", ", or pass game.deal")
    return game


def _check_same_rules(given: Rules | None, own: Rules, what: str, advice: str = "") -> None:
    if given is not None and as_rules(given) != own:
        raise ValueError(f"this {what} has its own rules ({own}): leave out rules={advice}")
