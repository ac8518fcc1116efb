"""The one place that decides whether a strategy plays in compiled code or in the plain engine."""

import io
from collections.abc import Callable
from contextlib import nullcontext, redirect_stdout
from dataclasses import replace
from inspect import getmodule

from klondike.engine.game import Game
from klondike.engine.rules import Rules
from klondike.experiments.outcomes import FOUNDATION
from klondike.experiments.parallel.batches import Batch, has_positions
from klondike.experiments.parallel.runner import Job
from klondike.experiments.parallel.workers import Failure
from klondike.experiments.trial import Trial
from klondike.kernels.jit import announced
from klondike.languages.catalogue import say
from klondike.strategies import builtin
from klondike.strategies.autoplay import StrategyError, deal_name, exit_as_error
from klondike.strategies.scored.lookup import SUPPORTED_RULES, ScoreTable
from klondike.strategies.scored.recent import table_for
from klondike.strategies.scored.scoring import Scored, Uncompilable
from klondike.support.notices import notice
from klondike.support.watchdog import Link, Watch

_DEALS_TO_FIND_ERROR = 50


def play_games(
    job: Job, plain: Trial, workers: int | None = None, on_slow: Callable[[str], object] = notice
) -> None:
    """Fill ``job.into``. A scored strategy is compiled unless, or until, that proves impossible.

    It then plays the same games in the plain engine, and ``on_slow`` is told why.
    """
    players, slow = dict(plain.players), set[str]()
    while True:
        try:
            for name, player in players.items():
                if isinstance(player.strategy, Scored) and name not in slow:
                    table = _table(player.strategy, name, player.rules, job.deals)
                    players[name] = player._replace(strategy=table)
            trial = replace(plain, players=players.copy())
            with announced() if job.progress else nullcontext():
                trial(job.deals[:0], Link())  # compile before the clock starts
            compiled = not any(callable(player.strategy) for player in players.values())
            if failure := job.run(trial, releases_gil=compiled, workers=workers):
                break
            return
        except Uncompilable as error:
            name, reason = error.args
            on_slow(say("results.slow", name=name, reason=reason))
            players[name] = plain.players[name]
            slow.add(name)
        except StrategyError as error:  # while its table was made
            failure = Failure(error, job.deals[:_DEALS_TO_FIND_ERROR])
            break
    raise _in_full(failure, plain).with_traceback(None)  # its cause has the user's own frames


def _table(strategy: Scored, name: str, rules: Rules, deals: Batch) -> ScoreTable:
    if rule := rules.unsupported(SUPPORTED_RULES):
        raise Uncompilable(name, f"the compiled code does not support {rule}")
    if has_positions(deals):
        raise Uncompilable(name, "a deal starts from a position")
    if getmodule(strategy.score) is builtin:  # a lesson asks for these again and again
        return table_for(strategy, rules, announce=False)
    with Watch() as watch, exit_as_error(name):
        watch.on(name, lambda: "while it scored moves before the first deal")
        return ScoreTable(strategy, name, rules)


def _in_full(failure: Failure, plain: Trial) -> StrategyError:
    """An error from compiled play names no move, and one from a worker has lost its cause.

    Meeting it once more here, in the plain engine, gives both.
    """
    error = failure.error
    if error.deal and error.__cause__:
        return error
    again = replace(plain, players={error.name: plain.players[error.name]})(failure.deals, Link())
    return again.error if isinstance(again, Failure) else error


def mention_unrepeatable(job: Job, trial: Trial) -> None:
    """Say so if a user's ``(view, rng)`` strategy does not repeat the game that got furthest.

    That game has met the most of its code. This comes after the run, so it changes no other.
    """
    for rows, (name, (strategy, rules, _)) in zip(job.into, trial.players.items(), strict=True):
        if not callable(strategy) or type(strategy).__module__.startswith("klondike."):
            continue
        i = rows[FOUNDATION].argmax()
        first, second = Game(job.deals[i], rules), Game(job.deals[i], rules)
        try:
            with Watch() as watch, redirect_stdout(io.StringIO()):
                outcomes = {trial.play(name, strategy, game, watch) for game in (first, second)}
        except StrategyError:
            outcomes = set()
        if outcomes != {tuple(rows[:, i])} or first.moves != second.moves:
            notice(say("progress.unrepeatable", name=name, deal=deal_name(first.deal)))
