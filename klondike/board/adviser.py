"""The questions that take time: hints, the solver, a review, and the search for a deal."""

import io
import secrets
from base64 import b64encode
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor, wait
from itertools import islice
from typing import TYPE_CHECKING, TypeVar

import klondike  # its solver and review load Numba, so they are first used on another thread
from klondike.board import advice
from klondike.board.history.hand import line_of
from klondike.board.history.kept import KeptHand
from klondike.board.scenes import News
from klondike.engine.game import Game
from klondike.engine.moves import Move

if TYPE_CHECKING:
    from klondike.board.table import Table

T = TypeVar("T")
_PROMPT_SECONDS = 0.15  # an answer that comes sooner needs no word about waiting
_REPORT_EVERY = 10  # moves of a review
_LEVELS = ("easy", "medium", "hard")
_RANDOM_DEALS = 1_000_000  # a random deal's number is short enough to pass on
_TRIES, _SOLVER_SECONDS = 300, 0.3  # deals in a search for one, and the solver's time for each


class Adviser:
    """Each question runs on a thread, and its answer comes to the table as one more action."""

    def __init__(self, table: "Table") -> None:
        self._table, self._words, self._say = table, table.words, table.say
        self.waiting: set[str] = set()  # "hint", "solver" and "deal", while they think
        self.reviews: dict[KeptHand, klondike.Review] = {}  # only the latest
        self._hopeless: Game | None = None  # where a hint found that no win is left
        self._advised: dict[tuple[KeptHand, str], tuple[int, Move | None]] = {}

    def findings(self) -> dict[str, object]:
        """What the scene says of the hand on the board: if no win is left, and its review."""
        known, live, lang = self._hopeless, self._table.live, self._words.lang
        hopeless = known is not None and live.hand.game.views[: len(known.views)] == known.views
        if not (review := self.reviews.get(live)):
            return {"hopeless": hopeless}
        marks = [review.describe(mark, lang)[0] for mark in review.marks]
        return {"hopeless": hopeless, "marks": marks, "review": " ".join(review.summary(lang))}

    def hint(self) -> News:
        def tell(hint: advice.Advice) -> News:
            self._table.live.note("hints")
            self._hopeless = self._table.game.copy() if hint.hopeless else None
            blind = self._words("news.hint_is_blind") if self._table.revealed else ""
            return News(f"{hint.reason} {blind}".strip(), "advice", hint.move)

        return self._consult("hint", lambda game: advice.hint(game, lang=self._words.lang), tell)

    def can_win(self) -> News:
        def tell(winnable: bool | None) -> News:
            self._table.live.note("solver")
            verdict = {True: "yes", False: "no", None: "unknown"}[winnable]
            return self._say(f"solver.{verdict}", "advice")

        return self._consult("solver", lambda game: klondike.solve(game).winnable, tell)

    def mistake(self) -> News:
        def tell(mistake: "klondike.Mistake") -> News:
            self._table.live.note("solver")
            if mistake.index is None:
                verdicts = {"still winnable": "yes", "never winnable": "never"}
                return self._say(f"solver.{verdicts.get(mistake.verdict, 'unknown')}", "advice")
            with self._table.live.using("solver") as game:
                game.rewind(mistake.index)
            moves = {"move": mistake.move, "better": mistake.better}
            found = self._words("solver.found", number=mistake.index + 1, **moves)
            return self._advise("solver", found, mistake.better)

        return self._consult("solver", lambda game: klondike.find_mistake(game), tell)

    def review(self) -> News:
        """Review the whole line that was played, even if the board has gone back in it."""
        table, lang = self._table, self._words.lang

        def ask(game: Game) -> tuple["klondike.Review", str]:
            from klondike.analysis.reviews import assess

            def report(done: int) -> None:
                if not done % _REPORT_EVERY and table.live.hand.game.views == game.views:
                    counts = {"done": done, "total": len(line_of(game))}
                    table.act(lambda: self._say("review.progress", "advice", **counts))

            review = assess(Game.from_moves(game.deal, game.rules, line_of(game)), report)
            return review, _plot(review, lang)

        def tell(answer: tuple["klondike.Review", str]) -> News:
            review, table.screen.channel.plot = answer
            self.reviews = {table.live: review}
            table.live.note("solver")
            marked = self._words("review.marked" if review.marks else "review.unmarked")
            return News(" ".join([*review.summary(lang), marked]), "advice")

        return self._consult("review", ask, tell)

    def mark(self, rank: int) -> News:
        """Go to just before a marked move. Redo plays on as the reviewed game did."""
        review = self.reviews[self._table.live]
        mark = review.marks[rank]
        with self._table.live.using("solver") as game:
            game.restart()
            for move in review.game.moves:
                game.play(move)
            game.rewind(mark.number - 1)
        found = " ".join([*review.describe(mark, self._words.lang), self._words("review.kept")])
        return self._advise("review", found, mark.better)

    def winnable_deal(self, level: str = "winnable") -> News:
        def ask(like: Game) -> Game | None:
            games = (Game(random_seed(), like.rules) for _ in range(_TRIES))
            winnable = (game for game in games if klondike.solve(game, _SOLVER_SECONDS).winnable)
            return next((g for g in winnable if level == "winnable" or _is_at(level, g)), None)

        def tell(game: Game | None) -> News:
            if game is None:
                return self._say("solver.no_deal", "refusal")
            self._table.history.put(game)
            self._table.live.note("solver")
            return self._say(f"levels.{level}", "advice")

        return self._consult("deal", ask, tell)

    def _advise(self, who: str, message: str, move: Move | None) -> News:
        """Point to a better move, and say why if the other of solver and review chose another."""
        live = self._table.live
        self._advised[live, who] = len(live.game.moves), move
        if len({each for (kept, _), each in self._advised.items() if kept is live}) > 1:
            message += " " + self._words("review.differs")
        return News(message, "advice", move)

    def _consult(self, topic: str, ask: Callable[[Game], T], tell: Callable[[T], News]) -> News:
        """Run ``ask`` on its own thread, and ``tell`` its answer if the position still stands."""
        who, asked = "solver" if topic == "review" else topic, self._table.game.copy()

        def deliver() -> News:
            self.waiting.discard(who)
            if (self._table.game.deal, self._table.game.views) != (asked.deal, asked.views):
                return self._say("waiting.moved_on", "advice")
            return tell(answer.result())

        if who not in self.waiting:
            self.waiting.add(who)
            answer = (thread := ThreadPoolExecutor(1)).submit(ask, asked)
            if wait([answer], _PROMPT_SECONDS).done:
                return deliver()
            thread.submit(self._table.act, deliver)
        return self._say(f"waiting.{topic}", "advice")


def random_seed() -> int:
    return secrets.randbelow(_RANDOM_DEALS)


def _is_at(level: str, game: Game) -> bool:
    """A deal's level is that of the weakest of these players that wins it."""
    kit = klondike.strategies
    players: list[klondike.Strategy] = [kit.tips(), kit.expert, kit.lookahead()]
    wins = (klondike.autoplay(player, game).view.won for player in players)
    return not any(islice(wins, _LEVELS.index(level))) and next(wins)


def _plot(review: "klondike.Review", lang: str) -> str:
    """The review's plot, as the address of an image."""
    from matplotlib.figure import Figure  # not pyplot, which is for the notebook's thread

    from klondike.analysis.plot import SIZE

    figure, file = Figure(SIZE, layout="constrained"), io.BytesIO()
    review.plot(figure.subplots(), lang=lang)
    figure.savefig(file, format="png", dpi=160)
    return f"data:image/png;base64,{b64encode(file.getvalue()).decode()}"
