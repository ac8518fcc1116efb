"""Watching a game move by move, or two side by side."""

import os
import reprlib
from collections.abc import Iterable, Mapping
from itertools import zip_longest
from typing import Any

import ipywidgets

from klondike.board import scenes
from klondike.board.history.history import History
from klondike.board.rendering import animation
from klondike.board.rendering.picture import Drawing, Picture, Shown
from klondike.board.scenes import News
from klondike.board.table import Table
from klondike.board.widgets.board import Board
from klondike.board.widgets.panel import Panel
from klondike.board.widgets.screen import Request, Screen
from klondike.engine.deals import Deal, as_deal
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
    Deal 7 (draw 3, unlimited passes), pass 1, 2 moves, playing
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
        if deal is not None and _deal_of(deal) != what.deal:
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


def _deal_of(start: Any) -> Deal:
    return as_game(start).deal if isinstance(start, Game | View) else as_deal(start)


class Replay(Panel):
    """What ``replay`` returns. ``board`` is the board that "Take over" opened, or None."""

    def __init__(
        self, games: dict[str, Game], start: int, words: Words, four_colour: bool, reveal: bool
    ) -> None:
        self._named, self._games, self._words = games, list(games.values()), words
        self._four_colour, self._reveal = bool(four_colour), bool(reveal)
        self._lines = [(name, game.deal, game.views, game.moves) for name, game in games.items()]
        self._start = self._count = start
        self._end = max(len(game.moves) for game in self._games)
        self._summary, self._parting = self._compare() if len(games) == 2 else ("", None)
        self._pictured = self._parting or start + (self._end - start) // 3  # a third of the way
        self.board: Board | None = None

        self._screen = Screen("replay", words, self._handle)
        self._way_back = ipywidgets.Button(description=words("replay.watch"))
        self._way_back.on_click(lambda _: self._show(self._screen))
        super().__init__(words, self._screen)
        self._parts.append(self._way_back.add_class("kl-way-back"))
        self._caption = f"{words('replay.still', n=self._pictured)} {self._summary}".strip()
        self._draw()

    def save(self, path: str | os.PathLike[str], *, width: int | None = None) -> None:
        """Write the replay as a ``.gif``, or as one ``.html`` page that steps through it offline.

        ``width`` is in pixels. All cards show if "Show all cards" is ticked. The limits are 5,000
        moves, and for a GIF a width of 2,000 and a thousand million pixels in all.

        >>> klondike.replay(["draw", "AS>F"], 7, klondike.Rules(draw=3)).save("ace.html")
        """
        animation.save(path, self._frame, range(self._start, self._end + 1), width)

    def __repr__(self) -> str:
        headlines = {name: repr(game).splitlines()[0] for name, game in self._named.items()}
        lines = [f"{name}: {line}" if name else line for name, line in headlines.items()]
        return "\n".join([*lines, self._summary]).strip()

    def _picture(self) -> Picture:
        return Picture(self._frame(self._pictured))

    def _frame(self, count: int) -> Drawing:
        shown = []
        for name, deal, views, moves in self._lines:
            caption = self._words("picture.move", n=(n := min(count, len(moves))))
            caption = f"{name} · {caption}" if name else caption
            shown.append(Shown(caption, views[n], deal, moves[n - 1] if n else None))
        return Drawing(shown, self._words, self._four_colour, self._reveal)

    def _compare(self) -> tuple[str, int | None]:
        """Where two games first differ, in words and as the move's number."""
        words, lines = self._words, (game.moves for game in self._games)
        pairs = zip_longest(*lines, fillvalue=words("replay.stop"))
        for number, (first, second) in enumerate(pairs, 1):
            if first != second:
                return words("replay.part", number=number, first=first, second=second), number
        return words("replay.same"), None

    def _handle(self, request: Request) -> None:
        action, value = request["action"], request["value"]
        if action == "move":
            self._count = value
        elif action == "reveal":
            self._reveal = value
        elif action == "take_over":
            self._take_over(self._so_far(self._games[value]))
        self._draw()

    def _so_far(self, game: Game) -> Game:
        """A game as far as it is shown, without the rest for Redo to bring back."""
        shown = game.copy()
        shown.rewind(min(self._count, len(game.moves)), forget=True)
        if shown.view.won:
            shown.player = game.player or "code"
        return shown

    def _draw(self) -> None:
        words, felts = self._words, []
        for name, game in self._named.items():
            shown, coming = self._so_far(game), next(iter(game.moves[self._count :]), None)
            message = scenes.last_move(shown, words) or words("replay.start")
            if coming:
                message += " " + words("replay.next", move=coming)
            elif game.status == "playing":
                message += " " + words("replay.stopped", n=sum(game.view.foundations))
            felts.append(scenes.felt(shown, name, News(message, hint=coming), words, self._reveal))
        values = {"move": self._count, "end": self._end, "parting": self._parting}
        values |= {"reveal": self._reveal, "four_colour": self._four_colour}
        self._screen.show(felts=felts, values=values, note=self._summary)

    def _take_over(self, game: Game) -> None:
        """Put a board in the replay's place, with a button that leads back."""
        history = History(game, f"deal {game.deal.seed}, {game.rules}")
        history.live.note("code")  # having watched counts as an aid, even with no move made
        table = Table(history, self._words, self._four_colour)
        table.reveal(self._reveal)
        self.board = Board(table, table.say("replay.taken_over", n=len(game.moves)))
        self._show(self._way_back, self.board)
