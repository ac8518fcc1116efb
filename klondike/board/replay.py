"""Watching a game move by move, or two side by side."""

import os
import reprlib
from collections.abc import Iterable, Mapping
from itertools import zip_longest
from typing import Any

import ipywidgets

from klondike.board import art, picture
from klondike.board.table import Table, last_move
from klondike.board.widget import Board, as_game
from klondike.board.words import Words
from klondike.engine.deals import Deal
from klondike.engine.game import Game
from klondike.engine.rules import Rules
from klondike.strategies.playing import autoplay

_STEP_MS = 450


def replay(
    what: object,
    deal: Game | Deal | int | None = None,
    rules: Rules | None = None,
    *,
    seed: int = 0,
    lang: str = "en",
    four_colour: bool = False,
) -> "Replay":
    """Watch a game with a slider and a play button, and take over from any move.

    ``what`` is a Game, the path of a saved game, a strategy (with ``deal``, ``rules`` and the
    ``seed`` of its random choices), or a solver's answer or list of moves (with the deal, or the
    Game that they go on from). A dict of two of these, by name, shows them side by side.
    """
    words = Words(lang)
    named = what if isinstance(what, Mapping) else {"": what}
    if len(named) not in (1, 2):
        raise ValueError(f"replay shows one game or two side by side, not {len(named)}")
    games = [_played(each, deal, rules, seed) for each in named.values()]
    if len({(game.deal, game.rules) for game in games}) > 1:
        raise ValueError("games shown side by side must have the same deal and rules")
    start = len(deal.moves) if isinstance(deal, Game) else 0
    return Replay([str(name) for name in named], games, start, words, four_colour)


def _played(what: Any, deal: Game | Deal | int | None, rules: Rules | None, seed: int) -> Game:
    """A game of the replay's own, with all its moves made."""
    if isinstance(what, str | os.PathLike):
        what = Game.load(what)
    if isinstance(what, Game):
        if deal is not None and as_game(deal, None).deal != what.deal:
            raise ValueError("this game was played on another deal: leave deal out")
        return as_game(what, rules).copy()

    is_answer = hasattr(what, "winnable")
    if not (is_answer or callable(what) or isinstance(what, Iterable)):
        raise TypeError(
            "replay takes a Game, a saved game's path, a strategy, a solver's answer, "
            f"a list of moves, or a dict of two of these, not {reprlib.repr(what)}"
        )
    if deal is None:
        raise TypeError("replay needs the deal too, as in replay(what, 7, Rules(draw=3))")
    game = as_game(deal, rules).copy()
    if callable(what):
        if game.moves:
            raise ValueError("a strategy plays from the start: pass game.deal and game.rules")
        return autoplay(what, game.deal, game.rules, seed=seed)
    if is_answer and not what.winnable:
        raise ValueError("the solver found no win, so its answer has no moves to replay")
    for move in what.moves if is_answer else what:
        game.play(move)
    return game


class Replay(ipywidgets.VBox):  # type: ignore[misc]
    """What ``replay`` returns. ``board`` is the board that "Take over" opened, or None."""

    def __init__(
        self, names: list[str], games: list[Game], start: int, words: Words, four_colour: bool
    ) -> None:
        self._names, self._games, self._words, self._four_colour = names, games, words, four_colour
        self.board: Board | None = None
        self._tables = [Table(words, playable=False, title=name) for name in names]
        seats = []
        for table, game in zip(self._tables, games, strict=True):
            table.ink = art.FOUR_COLOUR_INK if four_colour else art.INK
            take_over = self._button("take_over", lambda _, game=game: self._take_over(game))
            seats.append(ipywidgets.VBox([table, take_over]).add_class("kl-seat"))

        steps = {"value": start, "max": max(len(game.moves) for game in games)}
        self._slider = ipywidgets.IntSlider(description=words("replay.move"), **steps)
        self._player = ipywidgets.Play(interval=_STEP_MS, show_repeat=False, **steps)
        ipywidgets.jslink((self._player, "value"), (self._slider, "value"))
        back = self._button("back", lambda _: self._go(self._slider.value - 1))
        forward = self._button("forward", lambda _: self._go(self._slider.value + 1))
        rows = [[self._player, self._slider, back, forward], seats]

        self._summary = ""
        if len(games) == 2:
            rows.insert(1, self._parting())
        self._rows = [ipywidgets.Box(row).add_class("kl-row") for row in rows]
        watch = self._button("watch", lambda _: self._watch())
        self._way_back = ipywidgets.Box([watch]).add_class("kl-row")
        super().__init__(self._rows)
        self.add_class("kl-replay")
        self._slider.observe(lambda _: self._draw(), "value")
        self._draw()

    def __repr__(self) -> str:
        headlines = [repr(game).splitlines()[0] for game in self._games]
        lines = [f"{n}: {h}" if n else h for n, h in zip(self._names, headlines, strict=True)]
        return "\n".join([*lines, self._summary]).strip()

    def _repr_mimebundle_(self, **kwargs: Any) -> dict[str, Any]:
        """Where no kernel runs, the picture shows how each game ends."""
        still = {"image/png": picture.png(self._games, self._tables[0].ink)}
        return {**super()._repr_mimebundle_(**kwargs), **still, "text/plain": repr(self)}

    def _button(self, name: str, on_click: object) -> ipywidgets.Button:
        button = ipywidgets.Button(description=self._words(f"replay.{name}"))
        button.on_click(on_click)
        return button

    def _parting(self) -> list[ipywidgets.Widget]:
        """Say where two games first differ, with a button that goes there."""
        pairs = zip_longest(
            *(game.moves for game in self._games), fillvalue=self._words("replay.stop")
        )
        for index, (first, second) in enumerate(pairs):
            if first != second:
                self._summary = self._words(
                    "replay.part", number=index + 1, first=first, second=second
                )
                go_there = self._button("go_there", lambda _, index=index: self._go(index))
                return [ipywidgets.Label(self._summary), go_there]
        self._summary = self._words("replay.same")
        return [ipywidgets.Label(self._summary)]

    def _go(self, count: int) -> None:
        self._slider.value = count

    def _so_far(self, game: Game) -> Game:
        """The game as far as the slider has come. Redo would play the rest."""
        shown = game.copy()
        shown.rewind(min(self._slider.value, len(game.moves)))
        return shown

    def _draw(self) -> None:
        words = self._words
        for table, game in zip(self._tables, self._games, strict=True):
            shown = self._so_far(game)
            coming = next(iter(game.moves[self._slider.value :]), None)
            message = last_move(shown, words) or words("replay.start")
            if coming:
                message += " " + words("replay.next", move=coming)
            elif game.status == "playing":
                message += " " + words("replay.stopped", n=sum(game.view.foundations))
            table.show(shown, message, hint=coming)

    def _take_over(self, game: Game) -> None:
        """Put a board in the replay's place, with a button that leads back."""
        if self.board is None:
            self.board = Board(self._so_far(game), self._words, self._four_colour)
        else:
            self.board.game = self._so_far(game)
        self._player.playing = False
        self.children = [self._way_back, self.board]

    def _watch(self) -> None:
        self.children = self._rows
