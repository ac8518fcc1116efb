"""Watching a game move by move, or two side by side."""

import os
import reprlib
from collections.abc import Callable, Iterable, Mapping
from functools import partial
from itertools import zip_longest
from typing import Any

import ipywidgets

from klondike.board.actions import Actions, News
from klondike.board.history.history import History
from klondike.board.rendering import animation
from klondike.board.rendering.picture import Picture
from klondike.board.widgets.board import Board
from klondike.board.widgets.felt import Felt
from klondike.board.widgets.panel import Panel, button, switch
from klondike.engine.deals import Deal
from klondike.engine.game import Game, as_game
from klondike.engine.moves import IllegalMove
from klondike.engine.rules import Rules
from klondike.engine.view import View
from klondike.languages.catalogue import Words
from klondike.strategies.autoplay import autoplay

_LONGEST_NAME = 150  # a deal as text is longer


def replay(
    what: Any,
    deal: Game | View | Deal | int | None = None,
    rules: Rules | None = None,
    *,
    seed: int = 0,
    lang: str | None = None,
    four_colour: bool = False,
    reveal: bool = False,
) -> "Replay":
    """Watch a game with a slider and a play button, and take over from any move.

    ``what`` is a Game, the path of a saved game, a strategy (with ``deal``, ``rules`` and the
    ``seed`` of its random choices), a solver's answer, or a list of moves (with the deal, or the
    Game or View that they go on from). A dict of two of these, by name, shows them side by side.
    ``lang``, ``four_colour`` and ``reveal`` are as for ``play``.

    >>> klondike.replay(["draw", "AS>F"], 7, klondike.Rules(draw=3))
    Deal 7 (draw 3, unlimited passes), 2 moves, playing
    """
    words = Words(lang)
    named = what if isinstance(what, Mapping) else {"": what}
    if len(named) not in (1, 2):
        raise ValueError(f"replay shows one game or two side by side, not {len(named)}")
    start = len(deal.moves) if isinstance(deal, Game) else 0
    if answer := next((each.game for each in named.values() if _is_answer(each)), None):
        start = len(answer.moves)
        deal = answer if deal is None else deal
        rules = rules or (None if isinstance(deal, Game | View) else answer.rules)
    games = [_played(each, deal, rules, seed) for each in named.values()]
    if len({(game.deal, game.rules) for game in games}) > 1:
        raise ValueError("games shown side by side must have the same deal and rules")
    return Replay(dict(zip(map(str, named), games, strict=True)), start, words, four_colour, reveal)


def _is_answer(what: object) -> bool:
    """Asked without importing the solver's class, which would load Numba."""
    return hasattr(what, "winnable") and hasattr(what, "moves")


def _played(what: Any, deal: Any, rules: Rules | None, seed: int) -> Game:
    """A game of the replay's own, with all its moves made."""
    if isinstance(what, str) and len(what) > _LONGEST_NAME and not os.path.exists(what):
        raise ValueError("replay takes text as a saved game's path; Deal.parse reads a deal's text")
    if isinstance(what, str | os.PathLike):
        what = Game.load(what)
    if _is_answer(what):
        if not what.winnable:
            raise ValueError("the solver found no win, so its answer has no moves to replay")
        what = Game.from_moves(what.deal, what.rules, what.game.moves + what.moves)
    if isinstance(what, Game):
        if deal is not None and as_game(deal).deal != what.deal:
            raise ValueError("this game was played on another deal: leave deal out")
        return as_game(what, rules).copy()

    if not (callable(what) or isinstance(what, Iterable)):
        raise TypeError(
            "replay takes a Game, a saved game's path, a strategy, a solver's answer, "
            f"a list of moves, or a dict of two of these, not {reprlib.repr(what)}"
        )
    if deal is None:
        raise TypeError("replay needs the deal too, as in replay(what, 7, Rules(draw=3))")
    game = as_game(deal, rules).copy()
    if callable(what):
        return autoplay(what, game, seed=seed)
    for number, move in enumerate(what, 1):
        try:
            game.play(move)
        except IllegalMove as error:
            error.add_note(f"That is move {number}. Were the moves made under {game.rules}?")
            raise
    return game


class Replay(Panel):
    """What ``replay`` returns. ``board`` is the board that "Take over" opened, or None."""

    def __init__(
        self, games: dict[str, Game], start: int, words: Words, four_colour: bool, reveal: bool
    ) -> None:
        self._named, self._games = games, list(games.values())
        self._start, self._words, self._four_colour = start, words, four_colour
        self.board: Board | None = None

        steps = {"value": start, "max": max(len(game.moves) for game in self._games)}
        self._slider = switch(ipywidgets.IntSlider, words("replay.move"), self._draw, **steps)
        label = words("controls.reveal")
        self._reveal = switch(ipywidgets.Checkbox, label, self._draw, value=bool(reveal))
        self._clock = ipywidgets.Play(
            interval=animation.STEP_MS, **steps
        )  # hidden: its buttons are mute
        ipywidgets.jslink((self._clock, "value"), (self._slider, "value"))
        self._play = self._button("play", "p", self._play_or_pause)
        back = self._button("back", "ArrowLeft", lambda: self._go(self._slider.value - 1))
        forward = self._button("forward", "ArrowRight", lambda: self._go(self._slider.value + 1))
        rows = [[self._clock, self._play, self._slider, back, forward, self._reveal]]
        self._summary, self._pictured = "", start + (steps["max"] - start) // 3
        if len(games) == 2:
            rows.append(self._parting())

        take_overs = [
            self._button("take_over", key, partial(self._take_over, game))
            for key, game in zip("ty", self._games, strict=False)
        ]
        self._felts = [Felt(words, title=name) for name in games]
        seats = zip(self._felts, take_overs, strict=True)
        rows.append([ipywidgets.VBox(seat).add_class("kl-seat") for seat in seats])

        self._rows = [ipywidgets.Box(row).add_class("kl-row") for row in rows]
        self._way_back = ipywidgets.Box([self._button("watch", "", self._watch)]).add_class(
            "kl-row"
        )
        super().__init__(self._rows, words, "kl-replay")
        self._caption = f"{words('replay.still', n=self._pictured)} {self._summary}".strip()
        self._clock.observe(lambda _: self._label_play(), "playing")
        self._draw()

    def save(self, path: str | os.PathLike[str], *, width: int | None = None) -> None:
        """Write the replay as a ``.gif``, or as one ``.html`` page that steps through it offline.

        ``width`` is in pixels. All cards show if "Show all cards" is ticked.

        >>> klondike.replay(["draw", "AS>F"], 7, klondike.Rules(draw=3)).save("ace.html")
        """
        counts = range(self._start, self._slider.max + 1)
        animation.save(path, [self._frame(count) for count in counts], width)

    def picture(self) -> Picture:
        """The position where two games part, or else a third of the way through."""
        return self._frame(self._pictured)

    def _frame(self, count: int) -> Picture:
        shown = []
        for name, game in self._named.items():
            move = self._words("picture.move", n=min(count, len(game.moves)))
            shown.append((f"{name} · {move}" if name else move, animation.so_far(game, count)))
        return Picture(shown, self._words, self._four_colour, self._reveal.value)

    def __repr__(self) -> str:
        headlines = {name: repr(game).splitlines()[0] for name, game in self._named.items()}
        lines = [f"{name}: {line}" if name else line for name, line in headlines.items()]
        return "\n".join([*lines, self._summary]).strip()

    def _button(self, name: str, key: str, press: Callable[[], None]) -> ipywidgets.Button:
        return button(self._words(f"replay.{name}"), key, self._words, press)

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
                self._pictured = index + 1
                go_there = self._button("go_there", "g", partial(self._go, index))
                return [ipywidgets.Label(self._summary), go_there]
        self._summary = self._words("replay.same")
        return [ipywidgets.Label(self._summary)]

    def _go(self, count: int) -> None:
        self._slider.value = count

    def _play_or_pause(self) -> None:
        if self._slider.value == self._slider.max:
            self._go(0)
        self._clock.playing = not self._clock.playing

    def _label_play(self) -> None:
        self._play.description = self._words(f"replay.{'pause' if self._clock.playing else 'play'}")

    def _draw(self, _change: object = None) -> None:
        words, count = self._words, self._slider.value
        for felt, game in zip(self._felts, self._games, strict=True):
            shown, coming = animation.so_far(game, count), next(iter(game.moves[count:]), None)
            message = animation.last_move(shown, words) or words("replay.start")
            if coming:
                message += " " + words("replay.next", move=coming)
            elif game.status == "playing":
                message += " " + words("replay.stopped", n=sum(game.view.foundations))
            felt.show(shown, News(message, hint=coming), self._four_colour, self._reveal.value)

    def _take_over(self, game: Game) -> None:
        """Put a board in the replay's place, with a button that leads back."""
        shown = animation.so_far(game, self._slider.value)
        if shown.view.won:
            shown.player = game.player or "code"
        actions = Actions(History(shown, f"deal {game.deal.seed}, {game.rules}"), self._words)
        actions.live.note("code")  # having watched counts as an aid, even with no move made
        actions.reveal(self._reveal.value)
        news = actions.say("replay.taken_over", n=len(shown.moves))
        self.board = Board(actions, self._four_colour, news)
        self._clock.playing = False
        self.children = [self._way_back, self.board]

    def _watch(self) -> None:
        self.children = self._rows
