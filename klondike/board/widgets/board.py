"""The board: a felt to play on and its controls, tied to a live game."""

import threading
from functools import partial

from klondike.board.actions import Action, Actions, News, random_seed
from klondike.board.history.history import History
from klondike.board.rendering.animation import last_move
from klondike.board.rendering.picture import Picture, picture
from klondike.board.widgets.controls import Controls
from klondike.board.widgets.felt import LOCK, Felt
from klondike.board.widgets.panel import Panel
from klondike.board.widgets.review_panel import ReviewPanel
from klondike.engine.deals import Deal
from klondike.engine.game import Game, as_game
from klondike.engine.moves import IllegalMove
from klondike.engine.rules import Rules
from klondike.engine.view import View
from klondike.languages.catalogue import Words

REDRAW_SECONDS = 0.05  # from a move in a cell to the redraw, which shows later ones too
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
        self._review = ReviewPanel(actions, self.act)
        self._felt = Felt(self._words, lambda *move: self.act(partial(self._move, *move)))
        super().__init__([self._felt, self._controls, self._review], self._words, "kl-board")

        self._watched: Game | None = None
        self._shown, self._news = actions.live.hand.game, news
        self._epoch = 0  # counts the changes that a click on its way cannot have foreseen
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
            try:
                news = action()
            except IllegalMove as refusal:
                news = News(self._words.refusal(refusal), "refusal")
            except Exception as error:
                cause = f"{type(error).__name__}: {error}"
                news = self._actions.say("news.error", "refusal", error=cause)
            self._save_and_draw(news)

    def picture(self) -> Picture:
        four_colour, reveal = self._controls.four_colour.value, self._actions.revealed
        return picture(self.game, reveal=reveal, four_colour=four_colour, lang=self._words.lang)

    def __repr__(self) -> str:
        return repr(self.game)

    def _move(self, move: str, epoch: int) -> News | None:
        if epoch != self._epoch or self._shown is not self._actions.live.hand.game:
            return self._actions.say("news.stale", "refusal")
        news = self._actions.move(move)
        self._shown = self._actions.live.hand.game  # as the move's sender foresaw
        return news

    def _refresh_after(self, seconds: float) -> None:
        """Catch up with moves made elsewhere, and try again to save what the disk refused."""

        def refresh() -> None:
            with LOCK:
                self._timers.discard(seconds)
                if self._shown is not self._actions.live.hand.game:
                    self._save_and_draw(None)
                elif self._actions.history.problem:
                    self._save_and_draw(self._news)

        if seconds not in self._timers:
            self._timers.add(seconds)
            timer = threading.Timer(seconds, refresh)
            timer.daemon = True
            timer.start()

    def _save_and_draw(self, news: News | None) -> None:
        actions, words = self._actions, self._words
        news = actions.save() or news
        if problem := actions.history.problem:
            self._refresh_after(RETRY_SECONDS)
        if self._watched is not self.game:
            self._watched = self.game
            self.game.watch(partial(self._refresh_after, REDRAW_SECONDS))
        game = actions.live.hand.game
        self._epoch += game is not self._shown
        self._shown, self._news = game, news
        self._felt.show(
            game,
            news or News(last_move(game, words) or words("news.start")),
            self._controls.four_colour.value,
            actions.revealed,
            epoch=self._epoch,
            footer=actions.footer(),
            warning=words("news.not_saving", cause=problem) if problem else "",
        )
        self._controls.follow(game)
        self._review.follow()
