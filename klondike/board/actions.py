"""What the player can do on a board. There are no widgets here: each action returns its news."""

import secrets
from collections.abc import Callable
from concurrent.futures import Future, wait
from functools import partial
from typing import TYPE_CHECKING, NamedTuple, TypeVar

from klondike.board import reviewing, safe_moves
from klondike.board.advice import Advice, advise
from klondike.board.history.hand import Hand
from klondike.board.history.history import Shelf
from klondike.board.widgets.felt import Tone
from klondike.board.widgets.threads import in_background
from klondike.engine.deals import Deal
from klondike.engine.game import Game
from klondike.engine.moves import Move
from klondike.engine.rules import Rules
from klondike.languages.catalogue import Words
from klondike.support.validation import MAX_SEED

if TYPE_CHECKING:
    from klondike.solver import Mistake

T = TypeVar("T")

MARKS = ("mark_1", "mark_2", "mark_3")  # the buttons for a review's worst choices

_RANDOM_DEALS = 1_000_000  # a random deal's number is short enough to pass on
_WINNABLE_TRIES, _WINNABLE_SECONDS = 100, 0.3  # deals, and the time for each
_PROMPT_SECONDS = 0.15  # an answer that comes sooner needs no word about waiting


class News(NamedTuple):
    """What the board says after an action, and the move that it points to."""

    message: str
    tone: Tone = "plain"
    hint: Move | None = None


Action = Callable[[], News | None]


class Actions:
    """A board sets ``later``, which carries out an action that comes from another thread."""

    switches = True  # may the player choose the deal and the rules?

    def __init__(self, shelf: Shelf, words: Words) -> None:
        self.shelf, self._words = shelf, words
        self.later: Callable[[Action], object] = lambda action: action()
        self.waiting: set[str] = set()  # "hint" and "solver", while they think
        self._review: tuple[Hand, reviewing.Reviewed] | None = None
        self.buttons: dict[str, Action] = {
            "resume": self.resume,
            "undo": self.undo,
            "redo": self.redo,
            "hint": self.hint,
            "restart": self.restart,
            "safe": self.send_safe,
            "finish": self.finish,
            "can_win": self.can_win,
            "mistake": self.find_mistake,
            "review": self.review,
            **{name: partial(self.show_mark, rank) for rank, name in enumerate(MARKS)},
            "new_deal": self.new_deal,
            "winnable_deal": self.winnable_deal,
            "previous": self.previous,
        }

    @property
    def game(self) -> Game:
        return self.shelf.hand.game

    @property
    def reviewed(self) -> reviewing.Reviewed | None:
        """The latest review, while its hand is on the board."""
        return self._review[1] if self._review and self._review[0] is self.shelf.hand else None

    def usable(self, game: Game) -> dict[str, bool]:
        idle, open_, begun = "solver" not in self.waiting, not game.view.won, bool(game.moves)
        marks = len(self.reviewed.marks) if self.reviewed else 0
        return {
            "resume": self.shelf.offer is not None,
            "undo": begun,
            "redo": bool(game.undone),
            "hint": open_,
            "restart": begun,
            "safe": bool(safe_moves.safe_move(game.view)),
            "finish": bool(safe_moves.finishing_moves(game)),
            "can_win": idle and open_,
            "mistake": idle and open_ and begun,
            "review": idle and begun,
            **{name: rank < marks for rank, name in enumerate(MARKS)},
            "new_deal": True,
            "winnable_deal": idle,
            "previous": self.shelf.has_previous,
        }

    def keep(self) -> tuple[str, str]:
        """Save what has changed. Returns the line under the felt, and a warning or nothing."""
        self.shelf.keep()
        record = self._words("table.record", **self.shelf.record.counts())
        return record, self.not_saving(self.shelf.hand.problem)

    def not_saving(self, cause: str) -> str:
        return cause and self._words("news.not_saving", cause=cause)

    def press(self, name: str) -> News | None:
        """A key reaches a button that is greyed out, and so may a late click."""
        if self.usable(self.game)[name]:
            return self.buttons[name]()
        if name in MARKS:
            return self.say("review.no_mark", "refusal")
        if name in self._words.text["unusable"]:
            return self.say(f"unusable.{name}", "refusal")
        return self.say("unusable.other", "refusal", button=self._words.text["controls"][name])

    def say(self, key: str, tone: Tone = "plain", **values: object) -> News:
        return News(self._words(key, **values), tone)

    # Playing

    def move(self, move: str) -> News | None:
        with self.shelf.hand.turn() as game:
            game.play(move)
        return None

    def undo(self) -> News:
        if self.game.view.won:
            self.shelf.set_aside()
        with self.shelf.hand.turn("undo") as game:
            game.undo()
        return self.say("news.undone")

    def redo(self) -> None:
        self.move(self.game.undone[0])

    def send_safe(self) -> News:
        start = len(self.game.moves)
        while move := safe_moves.safe_move(self.game.view):
            self.move(move)
        return self.say("news.safe", n=len(self.game.moves) - start)

    def finish(self) -> None:
        for move in safe_moves.finishing_moves(self.game):
            self.move(move)

    # Changing hands

    def put(self, game: Game) -> News | None:
        return self.say("news.fresh") if self.shelf.put(game) else None

    def restart(self) -> News:
        self.shelf.set_aside()
        with self.shelf.hand.turn("restart") as game:
            game.restart()
        return self.say("news.fresh")

    def new_deal(self) -> News | None:
        return self.put(Game(random_seed(), self.game.rules))

    def choose_deal(self, number: str) -> News | None:
        try:
            deal = Deal.from_seed(int(number))
        except ValueError:
            return self.say("news.bad_deal", "refusal", limit=MAX_SEED)
        return None if deal == self.game.deal else self.put(Game(deal, self.game.rules))

    def choose_rules(self, rules: Rules) -> News | None:
        return self.put(Game(self.game.deal, rules))

    def resume(self) -> News:
        self.shelf.resume()
        return self.say("news.resumed", n=len(self.game.moves))

    def previous(self) -> News:
        self.shelf.previous()
        notes = self.shelf.hand.notes
        key = "news.line_aside" if notes.set_aside else "news.previous"
        return self.say(key, n=len(self.game.moves), when=f"{notes.updated:%Y-%m-%d %H:%M}")

    # Asking for help

    def hint(self) -> News:
        def tell(advice: Advice) -> News:
            with self.shelf.hand.turn("hints"):
                return News(advice.reason, "advice", advice.move)

        return self._consult("hint", "hint", lambda game: advise(game.view, self._words), tell)

    def can_win(self) -> News:
        def tell(winnable: bool | None) -> News:
            verdict = {True: "yes", False: "no", None: "unknown"}[winnable]
            with self.shelf.hand.turn("solver"):
                return self.say(f"solver.{verdict}", "advice")

        return self._consult("solver", "solver", _is_winnable, tell)

    def find_mistake(self) -> News:
        def tell(mistake: "Mistake") -> News:
            if mistake.index is not None:
                self.shelf.set_aside()
            with self.shelf.hand.turn("solver") as game:
                if mistake.index is None:
                    verdicts = {"still winnable": "yes", "never winnable": "never"}
                    return self.say(f"solver.{verdicts.get(mistake.verdict, 'unknown')}", "advice")
                game.rewind(mistake.index)
            moves = {"move": mistake.move, "better": mistake.better}
            news = self.say("solver.found", "advice", number=mistake.index + 1, **moves)
            return news._replace(hint=mistake.better)

        return self._consult("solver", "solver", _find_mistake, tell)

    def review(self) -> News:
        def ask(game: Game) -> reviewing.Reviewed:
            def report(done: int) -> None:
                counts = {"done": done, "total": len(game.moves)}
                if self.shelf.hand.snapshot.views == game.views:
                    self.later(partial(self.say, "review.progress", "advice", **counts))

            return reviewing.reviewed(game, self._words, report)

        def tell(review: reviewing.Reviewed) -> News:
            if self.game.view.won:  # that line keeps the aids with which it was won
                self.shelf.set_aside()
            self._review = self.shelf.hand, review
            with self.shelf.hand.turn("solver"):
                return News(review.summary, "advice")

        return self._consult("solver", "review", ask, tell)

    def show_mark(self, rank: int) -> News:
        """Go to just before a marked move. Redo plays on as the reviewed game did."""
        assert self.reviewed
        moves, mark = self.reviewed.game.moves, self.reviewed.marks[rank]
        self.shelf.set_aside()
        with self.shelf.hand.turn("solver") as game:
            game.restart()
            for move in moves:
                game.play(move)
            game.rewind(mark.number - 1)
        message = f"{self.reviewed.explanations[rank]} {self._words('review.kept')}"
        return News(message, "advice", mark.better)

    def winnable_deal(self) -> News:
        def tell(game: Game | None) -> News:
            if game is None:
                return self.say("solver.no_deal", "refusal")
            self.shelf.put(game)
            with self.shelf.hand.turn("solver"):
                return self.say("solver.winnable", "advice")

        return self._consult("solver", "deal", _winnable_game, tell)

    def _consult(
        self, who: str, waiting: str, ask: Callable[[Game], T], tell: Callable[[T], News]
    ) -> News:
        """Run ``ask`` on its own thread, and ``tell`` its answer if the position still stands."""
        asked = self.game.copy()

        def deliver(answer: Future[T]) -> News:
            self.waiting.discard(who)
            if (self.game.deal, self.game.views) != (asked.deal, asked.views):
                return self.say("waiting.moved_on", "advice")
            return tell(answer.result())

        if who not in self.waiting:
            self.waiting.add(who)
            answer = in_background(lambda: ask(asked))
            if wait([answer], _PROMPT_SECONDS).done:
                return deliver(answer)
            in_background(lambda: (wait([answer]), self.later(lambda: deliver(answer))))
        return self.say(f"waiting.{waiting}", "advice")


def random_seed() -> int:
    return secrets.randbelow(_RANDOM_DEALS)


# The solver loads Numba, so it is imported on the thread that asks it.


def _is_winnable(game: Game) -> bool | None:
    from klondike.solver import decide

    return decide(game)[0]


def _find_mistake(game: Game) -> "Mistake":
    from klondike.solver import find_mistake

    return find_mistake(game)


def _winnable_game(like: Game) -> Game | None:
    from klondike.solver import decide

    games = (Game(random_seed(), like.rules) for _ in range(_WINNABLE_TRIES))
    return next((game for game in games if decide(game, seconds=_WINNABLE_SECONDS)[0]), None)
