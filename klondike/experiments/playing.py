"""The one place that decides whether a strategy plays in compiled code or in the plain engine."""

from collections.abc import Callable, Mapping
from contextlib import nullcontext
from dataclasses import replace

from klondike.experiments.parallel.batches import Batch, batch_of
from klondike.experiments.parallel.runner import Job
from klondike.experiments.trial import Player, Trial
from klondike.experiments.wording import phrase
from klondike.kernels.jit import announced
from klondike.strategies.autoplay import MAX_MOVES, StrategyError, exit_as_error
from klondike.strategies.scored.lookup import ScoreTable
from klondike.strategies.scored.scoring import Scored, Uncompilable
from klondike.support.notices import notice
from klondike.support.watchdog import Link, Watch

_DEALS_TO_FIND_ERROR = 50


def play_games(
    job: Job,
    players: Mapping[str, Player],
    seed: int = 0,
    max_moves: int = MAX_MOVES,
    *,
    workers: int | None = None,
    on_slow: Callable[[str], object] = notice,
) -> None:
    """Fill ``job.into``. A scored strategy is compiled unless, or until, that proves impossible.

    It then plays the same games in the plain engine, and ``on_slow`` is told why.
    """
    plain = Trial(players, seed, max_moves)
    scored = {name: p.strategy for name, p in players.items() if isinstance(p.strategy, Scored)}
    tables: dict[str, ScoreTable] = {}
    while True:
        try:
            for name in [name for name in scored if name not in tables]:
                with Watch() as watch, exit_as_error(name):
                    watch.on(name, lambda: "while it scored moves before the first deal")
                    tables[name] = ScoreTable(scored[name], name, players[name].rules)
            trial = plain.with_tables(tables)
            with announced() if job.progress else nullcontext():
                trial(job.deals[:0], Link())  # compile before the clock starts
            return job.run(trial, releases_gil=len(tables) == len(players), workers=workers)
        except Uncompilable as error:
            name, reason = error.args
            on_slow(phrase("slow", name=name, reason=reason))
            del scored[name]
            tables.pop(name, None)
        except StrategyError as error:
            clearest = _reproduced(error, plain, job.deals[~job.finished])
            raise clearest.with_traceback(None) from clearest.__cause__


def _reproduced(error: StrategyError, plain: Trial, deals: Batch) -> StrategyError:
    """An error from compiled play names no move, and one from a worker has lost its traceback.

    Meeting it again here, in the plain engine, gives both.
    """
    has_traceback = error.__cause__ and error.__cause__.__traceback__
    if error.name in plain.players and not (error.deal and has_traceback):
        alone = replace(plain, players={error.name: plain.players[error.name]})
        try:
            alone(batch_of([error.deal]) if error.deal else deals[:_DEALS_TO_FIND_ERROR], Link())
        except StrategyError as again:
            if again.__cause__ and again.__cause__.__context__ is error:
                again.__cause__.__context__ = None  # or the error would be shown twice
            return again
    return error
