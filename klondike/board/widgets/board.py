"""The board: a felt to play on and its controls, tied to a live game."""

import threading
from functools import partial

from klondike.board.actions import Action, Actions, News, random_seed
from klondike.board.history.history import History
from klondike.board.rendering import picture
from klondike.board.widgets.controls import Controls
from klondike.board.widgets.felt import LOCK, Felt, Request, last_move
from klondike.board.widgets.panel import Panel, ink
from klondike.board.widgets.review_panel import ReviewPanel
from klondike.engine.deals import Deal
from klondike.engine.game import Game, as_game
from klondike.engine.moves import IllegalMove
from klondike.engine.rules import Rules
from klondike.engine.view import View
from klondike.languages.catalogue import Words

REDRAW_SECONDS = 0.1  # between redraws, while a cell plays many moves
RETRY_SECONDS = 3.0  # between tries to save, while the disk refuses


def play(
    deal: Game | View | Deal | int | str | None = None,
    rules: Rules | None = None,
    *,
    lang: str | None = None,
    four_colour: bool = False,
    reveal: bool = False,
) -> "Board":
    """A board to play on. Make it the last line of a cell, and it shows.

    :param deal: A seed, a ``Deal``, a ``Game`` to go on with, a ``View`` whose cards are all
        named, or ``None`` for a random deal.
    :param rules: The rules for a seed or a deal. A game or a view brings its own.
    :param lang: ``"en"`` or ``"lt"``. By default it is the choice of ``set_language``.
    :param four_colour: Whether each suit has a colour of its own.
    :param reveal: Whether "Show all cards" is ticked from the start.

    >>> board = klondike.play(7, klondike.Rules(draw=3))
    >>> board.game.play("draw")
    >>> board.game.view.waste
    (4C, 3H, AS)
    """
    game, words = as_game(random_seed() if deal is None else deal, rules), Words(lang)
    origin = f"{'any deal' if deal is None else f'deal {game.deal.seed}'}, {game.rules}"
    actions = Actions(History(game, origin), words)
    actions.history.read_folder()
    actions.history.record.count_files()
    news = actions.reveal(reveal)
    if unfinished := actions.history.unfinished:
        news = actions.say("news.offer", "advice", n=unfinished.hand.moves)
    return Board(actions, four_colour, news)


class Board(Panel):
    """What ``play`` returns. ``board.game`` is the game on it; moves made in a cell show too."""

    def __init__(self, actions: Actions, four_colour: bool, news: News | None) -> None:
        self._actions, self._words = actions, actions.words
        actions.later = self.act
        self._controls = Controls(actions, bool(four_colour), self.act)
        self._review = ReviewPanel(actions, self._words, self.act)
        self._by_key = self._controls.by_key | self._review.by_key
        self._felt = Felt(self._words, self._received, list(self._by_key), playable=True)
        super().__init__([self._felt, self._controls, self._review], self._words, "kl-board")

        self._watched, self._shown, self._news = self.game, actions.live.hand.game, news
        self._watched.watch(self._game_changed)
        self._epoch = 0  # counts the changes that a click on its way cannot have foreseen
        self._acting = False
        self._timers: set[float] = set()  # the delay of each one that is running
        self.act(lambda: news)

    @property
    def game(self) -> Game:
        """The game on the board. A new deal, or a change of rules, puts another in its place."""
        return self._actions.game

    @game.setter
    def game(self, game: Game) -> None:
        if not isinstance(game, Game):
            kind = type(game).__name__
            raise TypeError(f"board.game must be a Game, such as Game(7), not {kind}")
        self.act(partial(self._actions.put, game))

    def act(self, action: Action) -> None:
        """Do something and show the outcome, since an error in a handler would go unseen."""
        with LOCK:
            self._acting = True
            try:
                news = action()
            except IllegalMove as refusal:
                news = News(self._words.refusal(refusal), "refusal")
            except Exception as error:
                cause = f"{type(error).__name__}: {error}"
                news = self._actions.say("news.error", "refusal", error=cause)
            finally:
                self._acting = False
            self._save_and_draw(news)

    def take_over(self, game: Game, reveal: bool) -> None:
        """Go on with a game from a replay. Having watched it counts as an aid."""

        def action() -> News:
            self._actions.put(game)
            self._actions.live.note("code")
            self._actions.reveal(reveal)
            return self._actions.say("replay.taken_over", n=len(game.moves))

        self.act(action)

    def picture(self) -> str:
        colours, reveal = ink(self._controls.four_colour.value), self._actions.revealed
        return picture.png([self.game], colours, reveal, self._words)

    def close(self) -> None:
        """Remove the board from the page. Its hand is kept."""
        self._watched.unwatch(self._game_changed)
        super().close()

    def __repr__(self) -> str:
        return repr(self.game)

    def _received(self, request: Request) -> None:
        if request["action"] == "move":
            self.act(partial(self._move, request["move"], request["epoch"]))
        elif request["action"] == "key":
            self.act(self._by_key[request["key"]])
        elif request["action"] == "shown":
            self._refresh()

    def _move(self, move: str, epoch: int) -> News | None:
        if epoch != self._epoch or self._shown is not self._actions.live.hand.game:
            return self._actions.say("news.stale", "refusal")
        news = self._actions.move(move)
        self._shown = self._actions.live.hand.game  # as the move's sender foresaw
        return news

    def _game_changed(self) -> None:
        """Show a cell's first move at once, and those that follow it together."""
        with LOCK:
            if not self._acting and REDRAW_SECONDS not in self._timers:
                self._refresh()
                self._refresh_after(REDRAW_SECONDS)

    def _refresh(self, timer: float = 0) -> None:
        with LOCK:
            self._timers.discard(timer)
            unchanged = self._shown is self._actions.live.hand.game
            self._save_and_draw(self._news if unchanged else None)

    def _refresh_after(self, seconds: float) -> None:
        if seconds not in self._timers:
            self._timers.add(seconds)
            timer = threading.Timer(seconds, self._refresh, [seconds])
            timer.daemon = True
            timer.start()

    def _save_and_draw(self, news: News | None) -> None:
        actions, words = self._actions, self._words
        news = actions.save() or news
        if problem := actions.history.problem:
            self._refresh_after(RETRY_SECONDS)
        if self.comm is None or self._felt.abandoned:  # as when its cell is run again and again
            return
        if self._watched is not self.game:
            self._watched.unwatch(self._game_changed)
            self._watched = self.game
            self._watched.watch(self._game_changed)
        game = actions.live.hand.game
        self._epoch += game is not self._shown
        self._shown, self._news = game, news
        self._felt.show(
            game,
            news or News(last_move(game, words) or words("news.start")),
            ink(self._controls.four_colour.value),
            actions.revealed,
            epoch=self._epoch,
            record=actions.footer(),
            warning=words("news.not_saving", cause=problem) if problem else "",
        )
        self._controls.follow(game)
        self._review.follow()
