"""The one place that decides whether a strategy plays in compiled code or in the plain engine."""

import io
from collections.abc import Callable
from contextlib import nullcontext, redirect_stdout
from dataclasses import replace

from klondike.engine.game import Game
from klondike.engine.rules import Rules
from klondike.experiments.parallel.batches import Batch, has_position
from klondike.experiments.parallel.runner import Job
from klondike.experiments.parallel.workers import Failure
from klondike.experiments.trial import Contender, Trial
from klondike.kernels.jit import announced
from klondike.languages.catalogue import say
from klondike.strategies.autoplay import StrategyError, deal_name, exit_as_error
from klondike.strategies.scored.lookup import SUPPORTED_RULES, ScoreTable
from klondike.strategies.scored.scoring import Scored, Uncompilable
from klondike.support.notices import notice, quiet
from klondike.support.watchdog import Link, Watch

_DEALS_TO_FIND_ERROR = 50


def play_games(
    job: Job,
    plain: Trial,
    *,
    workers: int | None = None,
    on_slow: Callable[[str], object] = notice,
) -> None:
    """Fill ``job.into``. A scored strategy is compiled unless, or until, that proves impossible.

    It then plays the same games in the plain engine, and ``on_slow`` is told why.
    """
    players, tables = plain.players, dict[str, ScoreTable]()
    scored = {name: p.strategy for name, p in players.items() if isinstance(p.strategy, Scored)}
    obstacles = {name: _obstacle(players[name].rules, job.deals) for name in scored}
    scored = {name: strategy for name, strategy in scored.items() if not obstacles[name]}
    for obstacle in sorted(set() if quiet() else set(obstacles.values()) - {""}):
        on_slow(obstacle)
    while True:
        try:
            for name in [name for name in scored if name not in tables]:
                with Watch() as watch, exit_as_error(name):
                    watch.on(name, lambda: "while it scored moves before the first deal")
                    tables[name] = ScoreTable(scored[name], name, players[name].rules)
            compiled = {name: Contender(table, table.rules) for name, table in tables.items()}
            trial = replace(plain, players={**players, **compiled})
            with announced() if job.progress else nullcontext():
                trial(job.deals[:0], Link())  # compile before the clock starts
            failure = job.run(trial, releases_gil=len(tables) == len(players), workers=workers)
            break
        except Uncompilable as error:
            name, reason = error.args
            on_slow(say("results.slow", name=name, reason=reason))
            del scored[name]
            tables.pop(name, None)
        except StrategyError as error:  # while its table was made
            failure = Failure(error, error.name, job.deals[:_DEALS_TO_FIND_ERROR])
            break
    if failure:
        # An error from compiled play names no move, and one from a worker has lost its cause.
        # Meeting it again here, in the plain engine, gives both.
        if failure.name in scored or not failure.error.__cause__:
            again = replace(plain, players={failure.name: players[failure.name]})(
                failure.deals, Link()
            )
            failure = again if isinstance(again, Failure) else failure
        raise failure.error.with_traceback(None)  # its cause has the user's own frames


def mention_unrepeatable(job: Job, trial: Trial) -> None:
    """Say so if a user's ``(view, rng)`` strategy does not repeat its game of the first deal.

    This comes after the run, so that it changes none of the run's games.
    """
    for rows, (name, (strategy, rules, _)) in zip(job.into, trial.players.items(), strict=True):
        if not callable(strategy) or type(strategy).__module__.startswith("klondike."):
            continue
        first, second = Game(job.deals[0], rules), Game(job.deals[0], rules)
        try:
            with Watch() as watch, redirect_stdout(io.StringIO()):
                outcomes = {trial.play(name, strategy, game, watch) for game in (first, second)}
        except StrategyError:
            outcomes = set()
        if outcomes != {tuple(rows[:, 0])} or first.moves != second.moves:
            notice(say("progress.unrepeatable", name=name, deal=deal_name(first.deal)))


def _obstacle(rules: Rules, deals: Batch) -> str:
    """Why no strategy can play these games in compiled code, or nothing if one can."""
    if rule := rules.unsupported(SUPPORTED_RULES):
        return say("results.slow_rule", rule=rule)
    return say("results.slow_position") if has_position(deals) else ""
