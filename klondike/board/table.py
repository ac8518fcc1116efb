"""The one way in which a board changes: apply an action, then save, then draw."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

from klondike.board import scenes
from klondike.board.adviser import Adviser, random_seed
from klondike.board.history.hand import line_of
from klondike.board.history.history import History
from klondike.board.history.kept import KeptHand
from klondike.board.scenes import News, Tone
from klondike.board.widgets.screen import LOCK, Request, Screen
from klondike.engine.cards import Card
from klondike.engine.deals import Deal
from klondike.engine.game import Game
from klondike.engine.moves import COLUMNS, DRAW, IllegalMove, Move
from klondike.engine.rules import Rules
from klondike.engine.view import View
from klondike.kernels import lookahead, search
from klondike.languages.catalogue import Words
from klondike.strategies.planning.safe_cards import safe_move
from klondike.support.validation import MAX_SEED

_QUESTIONS = ("hint", "can_win", "mistake", "review", "mark", "winnable_deal")  # the adviser's
_ALWAYS = ("move", "tap", "new_deal", "deal", "rules", "reveal")


class Table:
    """A click, a cell's move and a search's answer all come to ``act``."""

    def __init__(self, history: History, words: Words, four_colour: bool) -> None:
        self.history, self.words, self.four_colour = history, words, bool(four_colour)
        self.screen = Screen("board", words, lambda asked: self.act(lambda: self._carry_out(asked)))
        self.adviser = Adviser(self)
        self._acting, self._shown = False, history.live.hand.game
        self._epoch = 0  # counts the changes that a click on its way cannot have foreseen
        self._news: News | None = None
        self._revealed: KeptHand | None = None
        self.game.watch(self.game_changed)

    @property
    def live(self) -> KeptHand:
        return self.history.live

    @property
    def game(self) -> Game:
        return self.live.game

    @property
    def revealed(self) -> bool:
        """Are all cards shown? They are hidden again for any other hand."""
        return self._revealed is self.live

    def say(self, key: str, tone: Tone = "plain", **values: object) -> News:
        return News(self.words(key, **values), tone)

    def act(self, action: Callable[[], News | None]) -> None:
        """An error is shown on the board, since in a widget's handler it would go unseen."""
        with LOCK:
            self._acting, followed = True, self.game
            try:
                self.live.record()
                news = action()
            except IllegalMove as refusal:
                news = News(self.words.refusal(refusal), "refusal")
            except Exception as error:
                news = self.say("news.error", "refusal", error=f"{type(error).__name__}: {error}")
            finally:
                self._acting = False
            self._news = self.say("news.elsewhere", "refusal") if self.history.save() else news
            if self.game is not followed:
                followed.unwatch(self.game_changed)
                self.game.watch(self.game_changed)
            self._draw()

    def game_changed(self) -> None:
        """A cell, or another board, may have made a move in the game."""
        with LOCK:
            if not self._acting:
                self.act(lambda: None)

    def _carry_out(self, request: Request) -> News | None:
        name, value = request["action"], request["value"]
        if request["seconds"] and self.live.hand.status == "playing":
            self.live.hand = self.live.hand.later(request["seconds"])
        if name == "four_colour":
            self.four_colour = value
        if name in ("ping", "four_colour"):
            return self._news
        if name in ("move", "tap") and request["epoch"] != self._epoch:
            return self.say("news.stale", "refusal")
        if why := self.obstacles()[name]:
            return News(why, "refusal")
        action = getattr(self.adviser if name in _QUESTIONS else self, name)
        news: News | None = action() if value is None else action(value)
        return news

    def obstacles(self) -> dict[str, str]:
        """Every action that the browser may ask for, with the reason if it cannot be done now."""
        game, bar = self.live.hand.game, self._bar()
        obstacles = [  # its name, whether it is there, and the actions that it stops
            ("rule", bar, [*_QUESTIONS, "level"]),
            ("won", game.view.won, ["safe", "finish", "hint", "can_win", "mistake"]),
            ("unmoved", not game.moves, ["undo", "restart", "mistake"]),
            ("unmoved", not line_of(game), ["review"]),
            ("busy", "solver" in self.adviser.waiting, ["can_win", "mistake", "review"]),
            ("redo", not game.undone, ["redo"]),
            ("safe", not safe_move(game.view), ["safe"]),
            ("finish", not finishing_moves(game), ["finish"]),
            ("resume", not self.history.unfinished, ["resume"]),
            ("previous", not self.history.others, ["previous"]),
        ]
        why = dict.fromkeys(_ALWAYS, "")
        for name, is_there, actions in obstacles:
            reason = self.words(f"unusable.{name}", rule=bar) if is_there else ""
            why |= {action: why.get(action) or reason for action in actions}
        return why

    def _bar(self) -> str:
        """The label of a house rule that keeps the searches from working, if one does."""
        for name, value in self.game.rules.house_rules:
            alone = Rules.from_dict({name: value})
            if any(alone.unsupported(part.SUPPORTED_RULES) for part in (lookahead, search)):
                return self.words(f"rules.{name}_{value}".lower()).capitalize()
        return ""

    def _draw(self) -> None:
        words, hand, problem = self.words, self.live.hand, self.history.problem
        game = hand.game
        self._epoch += game is not self._shown
        self._shown = game
        news = self._news or News(scenes.last_move(game, words) or words("news.start"))
        name = "review.game" if hand.seed is None else "review.deal"
        title = words(name, seed=str(hand.seed), rules=game.rules)
        values = game.rules.to_dict() | {"deal": "" if hand.seed is None else str(hand.seed)}
        self.screen.show(
            felts=[scenes.felt(game, title, news, words, self.revealed)],
            values=values | {"reveal": self.revealed, "four_colour": self.four_colour},
            why=self.obstacles(),
            epoch=self._epoch,
            hand={"id": hand.id, "seconds": hand.seconds, "won": hand.won},
            note=self.footer(),
            warning=words("news.not_saving", cause=problem) if problem else "",
            **self.adviser.findings(),
        )

    def footer(self) -> str:
        """The player's record."""
        figures = self.history.tally.figures()
        minutes, seconds = divmod(int(figures["seconds"]), 60)
        key = "felt.timed_record" if figures["seconds"] else "felt.record"
        return self.words(key, **figures, time=f"{minutes}:{seconds:02}")

    def _play(self, *moves: str) -> None:
        with self.live.using(None) as game:
            for move in moves:
                game.play(move)

    def move(self, move: str) -> None:
        self._play(move)
        self._shown = self.live.hand.game  # as the move's sender foresaw

    def tap(self, card: str) -> News | None:
        if move := tapped(self.game.view, Card(card)):
            self.move(move)
            return None
        return self.say("news.no_place", card=Card(card))

    def undo(self) -> News:
        with self.live.using("undo") as game:
            game.undo()
        return self.say("news.undone")

    def redo(self) -> None:
        self._play(self.game.undone[0])

    def restart(self) -> News:
        with self.live.using("restart") as game:
            game.restart()
        return self.say("news.restarted")

    def safe(self) -> News:
        start = len(self.game.moves)
        while move := safe_move(self.game.view):
            self._play(move)
        return self.say("news.safe", n=len(self.game.moves) - start)

    def finish(self) -> None:
        self._play(*finishing_moves(self.game))

    def reveal(self, shown: bool) -> News | None:
        self._revealed = self.live if shown else None
        if not shown:
            return None
        self.live.note("reveal")
        return self.say("news.revealed", "advice")

    def put(self, game: Game) -> News | None:
        return self.say("news.fresh") if self.history.put(game) else None

    def new_deal(self, level: str = "any") -> News | None:
        if level != "any" and not self._bar():
            return self.adviser.winnable_deal(level)
        return self.put(Game(random_seed(), self.game.rules))

    def deal(self, number: str) -> News | None:
        try:
            deal = Deal.from_seed(int(number))
        except ValueError:
            return self.say("news.bad_deal", "refusal", limit=str(MAX_SEED))
        return None if deal == self.game.deal else self.put(Game(deal, self.game.rules))

    def rules(self, changes: dict[str, Any]) -> News | None:
        """Deal the same cards again."""
        return self.put(Game(self.game.deal, replace(self.game.rules, **changes)))

    def resume(self) -> News:
        self.history.read_folder()
        self.history.switch(self.history.unfinished or self.live)
        return self.say("news.resumed", n=len(self.game.moves))

    def previous(self) -> News:
        self.history.previous()
        hand = self.live.hand
        key = "news.line_aside" if hand.set_aside else "news.previous"
        return self.say(key, n=hand.moves, when=f"{hand.updated:%Y-%m-%d %H:%M}")


def tapped(view: View, card: Card) -> Move | None:
    """To the foundation, or else to the next column on the right that takes it, a space last."""
    source = view.column_of(card)
    first = 0 if source is None else source + 1

    def order(move: Move) -> tuple[int, ...]:
        if move.column is None:
            return ()
        return not view.columns[move.column], (move.column - first) % COLUMNS

    return min((move for move in view.legal_moves() if move.card == card), key=order, default=None)


def finishing_moves(game: Game) -> list[Move]:
    """Moves that win just by drawing and sending cards up, if the player can be sure of it."""
    view = game.view
    any_order_wins = view.rules.draw == 1 and view.rules.passes is None
    if any(view.hidden) or (None in view.stock and not any_order_wins):
        return []
    trial = game.copy()
    while trial.view.turn_overs < view.turn_overs + 2 and (legal := trial.legal_moves()):
        ups = [move for move in legal if move.card and move.column is None]
        if not ups and DRAW not in legal:
            break
        trial.play(ups[0] if ups else DRAW)
    return trial.moves[len(game.moves) :] if trial.view.won else []
