"""The board that ``play`` returns."""

from klondike.board.adviser import random_seed
from klondike.board.history.history import History
from klondike.board.rendering.picture import Picture, picture
from klondike.board.scenes import News
from klondike.board.table import Table
from klondike.board.widgets.panel import Panel
from klondike.engine.deals import Deal
from klondike.engine.game import Game, as_game
from klondike.engine.rules import Rules
from klondike.engine.view import View
from klondike.languages.catalogue import Words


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
    table = Table(History(game, origin), words, four_colour)
    news = table.reveal(reveal)
    if unfinished := table.history.unfinished:
        news = table.say("news.offer", "advice", n=unfinished.hand.moves)
    return Board(table, news)


class Board(Panel):
    """What ``play`` returns. ``board.game`` is the game on it; moves made in a cell show too."""

    def __init__(self, table: Table, news: News | None) -> None:
        self._table = table
        super().__init__(table.words, table.screen)
        table.act(lambda: news)

    @property
    def game(self) -> Game:
        """The game on the board. A new deal, or a change of rules, puts another in its place."""
        return self._table.game

    @game.setter
    def game(self, game: Game) -> None:
        if not isinstance(game, Game):
            raise TypeError(f"board.game must be a Game, such as Game(7), not {game!r:.40}")
        self._table.act(lambda: self._table.put(game))

    def close(self) -> None:
        """Take the board off the page, with all its widgets. Its game can still be played."""
        self.game.unwatch(self._table.game_changed)
        super().close()

    def __repr__(self) -> str:
        return repr(self.game)

    def _picture(self) -> Picture:
        table, lang = self._table, self._table.words.lang
        return picture(self.game, reveal=table.revealed, four_colour=table.four_colour, lang=lang)
