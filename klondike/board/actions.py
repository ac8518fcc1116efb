"""What the player can do on a board. There are no widgets here: each action returns its news."""

import secrets
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor, wait
from dataclasses import replace
from functools import partial
from typing import Any, Literal, NamedTuple, TypeVar

import klondike  # its solver and review load Numba, so they are first used on another thread
from klondike.board import advice
from klondike.board.history.hand import line_of
from klondike.board.history.history import History
from klondike.board.history.live import LiveHand
from klondike.engine.deals import Deal
from klondike.engine.game import Game
from klondike.engine.moves import DRAW, Move
from klondike.kernels import lookahead, search
from klondike.languages.catalogue import Words
from klondike.strategies.planning.safe_cards import safe_move
from klondike.support.validation import MAX_SEED

T = TypeVar("T")
Tone = Literal["plain", "advice", "refusal", "won", "lost"]

MARKS = ("mark_1", "mark_2", "mark_3")  # the buttons for a review's worst choices
_SEARCHES = ("hint", "can_win", "mistake", "review", "winnable_deal")

_RANDOM_DEALS = 1_000_000  # a random deal's number is short enough to pass on
_WINNABLE_TRIES, _WINNABLE_SECONDS = 100, 0.3  # deals, and the time for each
_PROMPT_SECONDS = 0.15  # an answer that comes sooner needs no word about waiting
_REPORT_EVERY = 10  # moves of a review


class News(NamedTuple):
    """What the board says after an action, and the move that it points to."""

    message: str
    tone: Tone = "plain"
    hint: Move | None = None


Action = Callable[[], News | None]


class Actions:
    """A board sets ``later``, which carries out an action that comes from another thread."""

    def __init__(self, history: History, words: Words) -> None:
        self.history, self.words = history, words
        self.later: Callable[[Action], object] = lambda action: action()
        self.waiting: set[str] = set()  # "hint" and "solver", while they think
        self._reviews: dict[LiveHand, klondike.Review] = {}  # only the latest
        self._revealed: LiveHand | None = None
        self._hopeless: Game | None = None  # where a hint found that no win is left

    @property
    def live(self) -> LiveHand:
        return self.history.live

    @property
    def game(self) -> Game:
        return self.live.game

    @property
    def reviewed(self) -> "klondike.Review | None":
        """The latest review, while its hand is on the board."""
        return self._reviews.get(self.live)

    @property
    def revealed(self) -> bool:
        """Are all cards shown? They are hidden again for any other hand."""
        return self._revealed is self.live

    def is_over(self, game: Game) -> bool:
        """Is the game won or lost, or has it come through a position with no win left?"""
        known = self._hopeless
        hopeless = known is not None and game.views[: len(known.views)] == known.views
        return hopeless or game.status != "playing"

    def unsupported(self, game: Game) -> str:
        """Why the searches are greyed out under the game's rules; empty if they are not."""
        rules = (game.rules.unsupported(part.SUPPORTED_RULES) for part in (lookahead, search))
        return next((self.words("unusable.rule", rule=rule) for rule in rules if rule), "")

    def usable(self, game: Game) -> dict[str, bool]:
        """The board's controls. Each but a mark is carried out by the method of its name."""
        idle, open_, begun = "solver" not in self.waiting, not game.view.won, bool(game.moves)
        marks = len(self.reviewed.marks) if self.reviewed else 0
        return {
            "resume": self.history.unfinished is not None,
            "undo": begun,
            "redo": bool(game.undone),
            "hint": open_,
            "restart": begun,
            "safe": bool(safe_move(game.view)),
            "finish": bool(finishing_moves(game)),
            "can_win": idle and open_,
            "mistake": idle and open_ and begun,
            "review": idle and bool(line_of(game)),
            **{name: rank < marks for rank, name in enumerate(MARKS)},
            **dict.fromkeys(("new_deal", "other_draw", "reveal"), True),
            "winnable_deal": idle,
            "previous": bool(self.history.others),
        } | dict.fromkeys(_SEARCHES if self.unsupported(game) else (), False)

    def press(self, name: str) -> News | None:
        """A key reaches a button that is greyed out, and so may a late click."""
        if self.usable(self.game)[name]:
            return self.show_mark(MARKS.index(name)) if name in MARKS else getattr(self, name)()
        if name in _SEARCHES and (why := self.unsupported(self.game)):
            return News(why, "refusal")
        if (kind := "mark" if name in MARKS else name) in self.words.text["unusable"]:
            return self.say(f"unusable.{kind}", "refusal")
        return self.say("unusable.other", "refusal", button=self.words(f"controls.{name}"))

    def say(self, key: str, tone: Tone = "plain", **values: object) -> News:
        return News(self.words(key, **values), tone)

    def save(self) -> News | None:
        return self.say("news.elsewhere", "refusal") if self.history.save() else None

    def footer(self) -> str:
        """The line under the felt."""
        return self.words("felt.record", **self.history.tally.counts())

    # Playing

    def move(self, move: str) -> News | None:
        self.live.play(move)
        return None

    def undo(self) -> News:
        with self.live.using("undo") as game:
            game.undo()
        return self.say("news.undone")

    def redo(self) -> None:
        self.live.play(self.game.undone[0])

    def restart(self) -> News:
        with self.live.using("restart") as game:
            game.restart()
        return self.say("news.restarted")

    def safe(self) -> News:
        start = len(self.game.moves)
        while move := safe_move(self.game.view):
            self.live.play(move)
        return self.say("news.safe", n=len(self.game.moves) - start)

    def finish(self) -> None:
        for move in finishing_moves(self.game):
            self.live.play(move)

    # Changing hands

    def put(self, game: Game) -> News | None:
        return self.say("news.fresh") if self.history.put(game) else None

    def new_deal(self) -> News | None:
        return self.put(Game(random_seed(), self.game.rules))

    def choose_deal(self, number: str) -> News | None:
        try:
            deal = Deal.from_seed(int(number))
        except ValueError:
            return self.say("news.bad_deal", "refusal", limit=str(MAX_SEED))
        return None if deal == self.game.deal else self.put(Game(deal, self.game.rules))

    def choose_rules(self, **changes: Any) -> News | None:
        return self.put(Game(self.game.deal, replace(self.game.rules, **changes)))

    def other_draw(self) -> News | None:
        return self.choose_rules(draw=3 if self.game.rules.draw == 1 else 1)

    def resume(self) -> News:
        self.history.read_folder()
        self.history.switch(self.history.unfinished or self.live)
        return self.say("news.resumed", n=len(self.game.moves))

    def previous(self) -> News:
        self.history.previous()
        hand = self.live.hand
        key = "news.line_aside" if hand.set_aside else "news.previous"
        return self.say(key, n=hand.moves, when=f"{hand.updated:%Y-%m-%d %H:%M}")

    # Asking for help

    def reveal(self, shown: bool) -> News | None:
        self._revealed = self.live if shown else None
        if not shown:
            return None
        self.live.note("reveal")
        return self.say("news.revealed", "advice")

    def hint(self) -> News:
        def tell(hint: advice.Advice) -> News:
            self.live.note("hints")
            self._hopeless = self.game.copy() if hint.hopeless else None
            return News(hint.reason, "advice", hint.move)

        return self._consult("hint", lambda game: advice.hint(game, lang=self.words.lang), tell)

    def can_win(self) -> News:
        def tell(winnable: bool | None) -> News:
            self.live.note("solver")
            verdict = {True: "yes", False: "no", None: "unknown"}[winnable]
            return self.say(f"solver.{verdict}", "advice")

        return self._consult("solver", lambda game: klondike.solve(game).winnable, tell)

    def mistake(self) -> News:
        def tell(mistake: "klondike.Mistake") -> News:
            self.live.note("solver")
            if mistake.index is None:
                verdicts = {"still winnable": "yes", "never winnable": "never"}
                return self.say(f"solver.{verdicts.get(mistake.verdict, 'unknown')}", "advice")
            with self.live.using("solver") as game:
                game.rewind(mistake.index)
            moves = {"move": mistake.move, "better": mistake.better}
            message = self.words("solver.found", number=mistake.index + 1, **moves)
            return News(message, "advice", mistake.better)

        return self._consult("solver", lambda game: klondike.find_mistake(game), tell)

    def review(self) -> News:
        """Review the whole line that was played, even if the board has gone back in it."""

        def ask(game: Game) -> "klondike.Review":
            from klondike.analysis.reviews import assess

            def report(done: int) -> None:
                if not done % _REPORT_EVERY and self.live.hand.game.views == game.views:
                    counts = {"done": done, "total": len(line_of(game))}
                    self.later(partial(self.say, "review.progress", "advice", **counts))

            return assess(Game.from_moves(game.deal, game.rules, line_of(game)), report)

        def tell(review: "klondike.Review") -> News:
            self._reviews = {self.live: review}
            self.live.note("solver")
            marked = self.words("review.marked" if review.marks else "review.unmarked")
            return News(" ".join([*review.summary(self.words.lang), marked]), "advice")

        return self._consult("review", ask, tell)

    def show_mark(self, rank: int) -> News:
        """Go to just before a marked move. Redo plays on as the reviewed game did."""
        review = self._reviews[self.live]
        mark = review.marks[rank]
        with self.live.using("solver") as game:
            game.restart()
            for move in review.game.moves:
                game.play(move)
            game.rewind(mark.number - 1)
        message = " ".join([*review.describe(mark, self.words.lang), self.words("review.kept")])
        return News(message, "advice", mark.better)

    def winnable_deal(self) -> News:
        def ask(like: Game) -> Game | None:
            games = (Game(random_seed(), like.rules) for _ in range(_WINNABLE_TRIES))
            return next((g for g in games if klondike.solve(g, _WINNABLE_SECONDS).winnable), None)

        def tell(game: Game | None) -> News:
            if game is None:
                return self.say("solver.no_deal", "refusal")
            self.history.put(game)
            self.live.note("solver")
            return self.say("solver.winnable", "advice")

        return self._consult("deal", ask, tell)

    def _consult(self, topic: str, ask: Callable[[Game], T], tell: Callable[[T], News]) -> News:
        """Run ``ask`` on its own thread, and ``tell`` its answer if the position still stands."""
        who, asked = "hint" if topic == "hint" else "solver", self.game.copy()

        def deliver() -> News:
            self.waiting.discard(who)
            if (self.game.deal, self.game.views) != (asked.deal, asked.views):
                return self.say("waiting.moved_on", "advice")
            return tell(answer.result())

        if who not in self.waiting:
            self.waiting.add(who)
            answer = (thread := ThreadPoolExecutor(1)).submit(ask, asked)
            if wait([answer], _PROMPT_SECONDS).done:
                return deliver()
            thread.submit(self.later, deliver)
        return self.say(f"waiting.{topic}", "advice")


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


def random_seed() -> int:
    return secrets.randbelow(_RANDOM_DEALS)
