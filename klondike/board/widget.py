"""The board: a table to play on and its controls, tied to a live game."""

import secrets
import threading
import time
from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING, Any, NamedTuple

import ipywidgets

from klondike.board import advice, art, picture
from klondike.board.controls import Controls
from klondike.board.table import Table, Tone, last_move
from klondike.board.words import Words
from klondike.engine.checks import MAX_SEED
from klondike.engine.deals import Deal
from klondike.engine.game import Game
from klondike.engine.moves import IllegalMove, Move
from klondike.engine.rules import Rules

if TYPE_CHECKING:
    from klondike.solver import Mistake

_RANDOM_DEALS = 1_000_000  # a random deal's number is short enough to pass on
_REDRAW_SECONDS = 0.1  # between redraws, while a cell plays
_SOLVER_SECONDS = 10
_WINNABLE_TRIES = 100

# One for all boards, as they may share a game. Cells, clicks and the solver each have a thread.
_LOCK = threading.RLock()


def play(
    deal: Game | Deal | int | None = None,
    rules: Rules | None = None,
    *,
    lang: str = "en",
    four_colour: bool = False,
) -> "Board":
    """A board to play on. ``deal`` is a seed, a Deal, a Game to go on with, or None for any deal.

    ``lang`` is "en" or "lt". ``four_colour`` gives each suit a colour of its own.
    """
    return Board(as_game(_random_seed() if deal is None else deal, rules), Words(lang), four_colour)


def as_game(deal: Game | Deal | int, rules: Rules | None) -> Game:
    if not isinstance(deal, Game):
        return Game(deal, rules)
    if rules not in (None, deal.rules):
        raise ValueError(
            f"this game has its own rules ({deal.rules}): leave rules out, or pass game.deal"
        )
    return deal


class _News(NamedTuple):
    """What the board says after an action, and the move that it points to."""

    message: str
    tone: Tone = "plain"
    hint: Move | None = None


class Board(ipywidgets.Box):  # type: ignore[misc]
    """What ``play`` returns. ``board.game`` is the game on it; moves made in a cell show too."""

    def __init__(self, game: Game, words: Words, four_colour: bool) -> None:
        self._game, self._words = game, words
        self._table = Table(words, playable=True)
        self._controls = Controls(words, bool(four_colour), self._pressed)
        self._shelf: list[Game] = []  # hands put aside, the latest last
        self._epoch = 0  # counts the changes that a click on its way cannot have foreseen
        self._acting = False
        self._solver: threading.Thread | None = None
        self._undrawn: Game | None = None  # a cell's latest position, while its redraw waits
        self._drawn_at = 0.0
        super().__init__([self._table, self._controls])
        self.add_class("kl-board")
        self._table.on_msg(self._received)
        game._watchers.append(self._game_changed)
        self._act(self._colours)

    @property
    def game(self) -> Game:
        """The game on the board. A new deal, or a change of rules, puts another in its place."""
        return self._game

    @game.setter
    def game(self, game: Game) -> None:
        if not isinstance(game, Game):
            raise TypeError(
                f"board.game must be a Game, such as Game(7), not {type(game).__name__}"
            )
        self._act(partial(self._switch, game))

    def close(self) -> None:
        if self._game_changed in self._game._watchers:
            self._game._watchers.remove(self._game_changed)
        super().close()

    def __repr__(self) -> str:
        return repr(self._game)

    def _repr_mimebundle_(self, **kwargs: Any) -> dict[str, Any]:
        still = {"image/png": picture.png([self._game], self._table.ink), "text/plain": repr(self)}
        return {**super()._repr_mimebundle_(**kwargs), **still}

    # Keeping the table in step

    def _pressed(self, name: str) -> None:
        self._act(getattr(self, f"_{name}"))

    def _received(self, _table: Table, wish: dict[str, Any], _buffers: object) -> None:
        if wish["action"] == "move":
            self._act(partial(self._move, wish["move"], wish["epoch"]))
        elif wish["action"] in ("undo", "redo", "hint"):
            self._pressed(wish["action"])
        self._table.answered = wish["id"]  # after the scene, which the next key will act on

    def _act(self, action: Callable[[], _News | None]) -> None:
        """Do something and show the outcome, since an error in a handler would go unseen."""
        with _LOCK:
            self._acting = True
            try:
                news = action()
            except IllegalMove as refusal:
                news = _News(self._words.refusal(refusal), "refusal")
            except Exception as error:
                news = self._failure(error)
            finally:
                self._acting = False
            self._draw(self._game, news)

    def _game_changed(self) -> None:
        with _LOCK:
            if self._acting:
                return
            self._epoch += 1
            timer_is_set, self._undrawn = self._undrawn is not None, self._game.copy()
            if time.monotonic() - self._drawn_at > _REDRAW_SECONDS:
                self._catch_up()
            elif not timer_is_set:
                threading.Timer(_REDRAW_SECONDS, self._catch_up).start()

    def _catch_up(self) -> None:
        with _LOCK:
            if self._undrawn:
                self._draw(self._undrawn, None)

    def _draw(self, game: Game, news: _News | None) -> None:
        message, tone, hint = news or _News(
            last_move(game, self._words) or self._words("news.start")
        )
        self._table.show(game, message, tone, hint=hint, epoch=self._epoch)
        idle, open_, begun = self._solver is None, not game.view.won, bool(game.moves)
        self._controls.follow(game)
        self._controls.enable(
            undo=begun,
            redo=bool(game._undone),
            hint=open_,
            restart=begun,
            finish=bool(advice.finishing_moves(game)),
            can_win=idle and open_,
            mistake=idle and open_ and begun,
            winnable_deal=idle,
            previous=bool(self._shelf),
        )
        self._undrawn, self._drawn_at = None, time.monotonic()

    def _say(self, key: str, tone: Tone = "plain", **values: object) -> _News:
        return _News(self._words(key, **values), tone)

    def _failure(self, error: Exception) -> _News:
        return self._say("news.error", "refusal", error=f"{type(error).__name__}: {error}")

    # Playing

    def _move(self, move: str, epoch: int) -> _News | None:
        if epoch != self._epoch:
            return self._say("news.stale", "refusal")
        self._game.play(move)
        return None

    def _undo(self) -> _News:
        if not self._game.moves:
            return self._say("news.no_undo", "refusal")
        self._game.undo()
        return self._say("news.undone")

    def _redo(self) -> _News | None:
        if not self._game._undone:
            return self._say("news.no_redo", "refusal")
        self._game.redo()
        return None

    def _hint(self) -> _News:
        move, message = advice.hint(self._game.view, self._words)
        return _News(message, "advice", move)

    def _finish(self) -> None:
        for move in advice.finishing_moves(self._game):
            self._game.play(move)

    def _colours(self) -> None:
        self._table.ink = art.FOUR_COLOUR_INK if self._controls.four_colour.value else art.INK

    # Changing hands

    def _restart(self) -> _News | None:
        news = self._shelve(self._game.copy())
        self._game.restart()
        self._epoch += 1
        return news

    def _new_deal(self) -> _News | None:
        return self._switch(Game(_random_seed(), self._game.rules))

    def _deal(self) -> _News | None:
        try:
            deal = Deal.from_seed(int(self._controls.deal.value))
        except ValueError:
            return self._say("news.bad_deal", "refusal", limit=MAX_SEED)
        return None if deal == self._game.deal else self._switch(Game(deal, self._game.rules))

    def _rules(self) -> _News | None:
        return self._switch(Game(self._game.deal, self._controls.rules))

    def _previous(self) -> _News | None:
        if not self._shelf:
            return None
        if self._switch(self._shelf.pop()):
            self._shelf.insert(0, self._shelf.pop())  # so that pressing again goes further back
        return self._say("news.resumed")

    def _switch(self, game: Game) -> _News | None:
        old, self._game = self._game, game
        old._watchers.remove(self._game_changed)
        game._watchers.append(self._game_changed)
        self._epoch += 1
        return None if old is game else self._shelve(old)

    def _shelve(self, game: Game) -> _News | None:
        if not (game.moves or game._undone):
            return None
        self._shelf.append(game)
        return self._say("news.shelved")

    # Asking the solver

    def _can_win(self) -> _News:
        def tell(winnable: bool | None) -> _News:
            verdict = {True: "yes", False: "no", None: "unknown"}[winnable]
            return self._say(f"solver.{verdict}", "advice")

        return self._consult("solver.thinking", _is_winnable, tell)

    def _mistake(self) -> _News:
        def tell(mistake: "Mistake") -> _News:
            if mistake.index is None:
                verdicts = {"still winnable": "yes", "never winnable": "never"}
                return self._say(f"solver.{verdicts.get(mistake.verdict, 'unknown')}", "advice")
            self._game.rewind(mistake.index)
            self._epoch += 1
            moves = {"move": mistake.move, "better": mistake.better}
            news = self._say("solver.found", "advice", number=mistake.index + 1, **moves)
            return news._replace(hint=mistake.better)

        return self._consult("solver.thinking", _find_mistake, tell)

    def _winnable_deal(self) -> _News:
        def tell(game: Game | None) -> _News:
            if game is None:
                return self._say("solver.no_deal", "refusal")
            self._switch(game)
            return self._say("solver.winnable", "advice")

        return self._consult("solver.searching", _winnable_game, tell)

    def _consult(
        self, waiting: str, ask: Callable[[Game], Any], tell: Callable[[Any], _News]
    ) -> _News:
        """Run ``ask`` on its own thread, and ``tell`` its answer if the position still stands."""
        asked = self._game.copy()

        def deliver(outcome: Callable[[], _News]) -> _News:
            self._solver = None
            if (self._game.deal, self._game.views) != (asked.deal, asked.views):
                return self._say("solver.moved_on", "advice")
            return outcome()

        def work() -> None:
            try:
                outcome = partial(tell, ask(asked))
            except Exception as error:
                outcome = partial(self._failure, error)
            self._act(partial(deliver, outcome))

        if self._solver is None:
            self._solver = threading.Thread(target=work, daemon=True)
            self._solver.start()
        return self._say(waiting, "advice")


def _random_seed() -> int:
    return secrets.randbelow(_RANDOM_DEALS)


def _is_winnable(game: Game) -> bool | None:
    from klondike.solver import decide

    return decide(game, seconds=_SOLVER_SECONDS)[0]


def _find_mistake(game: Game) -> "Mistake":
    from klondike.solver import find_mistake

    return find_mistake(game, _SOLVER_SECONDS)


def _winnable_game(like: Game) -> Game | None:
    from klondike.solver import decide

    games = (Game(_random_seed(), like.rules) for _ in range(_WINNABLE_TRIES))
    return next((game for game in games if decide(game, seconds=0.3)[0]), None)
