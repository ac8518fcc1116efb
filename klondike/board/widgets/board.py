"""The board: a table to play on and its controls, tied to a live game."""

from functools import partial
from weakref import WeakSet

from klondike.board.actions import Action, Actions, News, random_seed
from klondike.board.history import folder
from klondike.board.history.history import Shelf
from klondike.board.rendering import art, picture
from klondike.board.widgets.controls import Controls
from klondike.board.widgets.felt import Request, Table, last_move
from klondike.board.widgets.panel import Panel
from klondike.board.widgets.review_panel import ReviewPanel
from klondike.board.widgets.threads import LOCK, Follower
from klondike.engine.deals import Deal
from klondike.engine.game import Game, as_game
from klondike.engine.moves import IllegalMove
from klondike.engine.rules import Rules
from klondike.languages.catalogue import Words

_BOARDS: WeakSet["Board"] = WeakSet()


def play(
    deal: Game | Deal | int | str | None = None,
    rules: Rules | None = None,
    *,
    lang: str = "en",
    four_colour: bool = False,
) -> "Board":
    """A board to play on. ``deal`` is a seed, a Deal, a Game to go on with, or None for any deal.

    ``lang`` is "en" or "lt". ``four_colour`` gives each suit a colour of its own.
    """
    game, words = as_game(random_seed() if deal is None else deal, rules), Words(lang)
    return Board(actions_for(game, words, any_deal=deal is None), words, four_colour)


def actions_for(game: Game, words: Words, any_deal: bool = False) -> Actions:
    origin = f"{'any deal' if any_deal else f'deal {game.deal.seed}'}, {game.rules}"
    return Actions(Shelf(game, folder.beside_notebook() / folder.NAME, origin), words)


class Board(Panel):
    """What ``play`` returns. ``board.game`` is the game on it; moves made in a cell show too."""

    def __init__(self, actions: Actions, words: Words, four_colour: bool) -> None:
        self._actions, self._words = actions, words
        actions.later = self.act
        self._follower = Follower(partial(self._draw, None))
        self._controls = Controls(actions, words, bool(four_colour), self.act)
        self._review = ReviewPanel(actions, words, self.act)
        self._by_key = self._controls.by_key | self._review.by_key
        self._table = Table(words, self._received, list(self._by_key), playable=True)
        super().__init__([self._table, self._controls, self._review], words)
        self.add_class("kl-board")
        self._controls.four_colour.observe(lambda _: self._set_ink(), "value")
        self._set_ink()

        self._shown = actions.shelf.hand.snapshot
        self._epoch = 0  # counts the changes that a click on its way cannot have foreseen
        for older in _BOARDS:  # such as those of a cell that is run again and again
            if older.game is self.game:
                older.rest()
        _BOARDS.add(self)
        offer = actions.shelf.offer
        news = actions.say("news.offer", "advice", n=offer.notes.moves) if offer else None
        self.act(lambda: news)

    @property
    def game(self) -> Game:
        """The game on the board. A new deal, or a change of rules, puts another in its place."""
        return self._actions.game

    @game.setter
    def game(self, game: Game) -> None:
        if not isinstance(game, Game):
            raise TypeError(
                f"board.game must be a Game, such as Game(7), not {type(game).__name__}"
            )
        self.act(partial(self._actions.put, game))

    def act(self, action: Action) -> None:
        """Do something and show the outcome, since an error in a handler would go unseen."""
        with LOCK:
            if self.comm is None:
                return
            self._follower.paused = True
            try:
                news = action()
            except IllegalMove as refusal:
                news = News(self._words.refusal(refusal), "refusal")
            except Exception as error:
                cause = f"{type(error).__name__}: {error}"
                news = self._actions.say("news.error", "refusal", error=cause)
            finally:
                self._follower.paused = False
            self._follower.follow(self.game)
            self._draw(news)

    def rest(self) -> None:
        """Stop following the game, if no page shows this board. Being shown wakes it."""
        if not self._table.viewers:
            self._follower.follow(None)

    def picture(self) -> str:
        self._wake()
        return picture.png([self.game], self._table.ink)

    def close(self) -> None:
        self._follower.follow(None)
        _BOARDS.discard(self)
        super().close()

    def __repr__(self) -> str:
        return repr(self.game)

    def _wake(self) -> None:
        if self._follower.game is None:
            self.act(lambda: None)

    def _received(self, request: Request) -> None:
        match request["action"]:
            case "move":
                self.act(partial(self._move, request["move"], request["epoch"]))
            case "key":
                self.act(self._by_key[request["key"]])
            case "shown":
                self._wake()
            case "hidden":
                self.rest()

    def _move(self, move: str, epoch: int) -> News | None:
        if epoch != self._epoch or self._shown is not self._actions.shelf.hand.snapshot:
            return self._actions.say("news.stale", "refusal")
        news = self._actions.move(move)
        if news is None:  # the move was played, as its sender foresaw
            self._shown = self._actions.shelf.hand.snapshot
        return news

    def _set_ink(self) -> None:
        self._table.ink = art.FOUR_COLOUR_INK if self._controls.four_colour.value else art.INK

    def _draw(self, news: News | None) -> None:
        record, warning = self._actions.keep()
        game, words = self._actions.shelf.hand.snapshot, self._words
        self._epoch += game is not self._shown
        self._shown = game
        message, tone, hint = news or News(last_move(game, words) or words("news.start"))
        self._table.show(game, message, tone, hint, self._epoch, record=record, warning=warning)
        self._controls.follow(game)
        self._review.follow()
