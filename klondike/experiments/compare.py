"""Putting strategies on trial, all on the same deals."""

import reprlib
from collections.abc import Iterable, Mapping
from concurrent.futures import Executor
from contextlib import nullcontext
from dataclasses import replace

import numpy as np

from klondike.engine.deals import Deal
from klondike.engine.rules import Rules, as_rules
from klondike.experiments.outcomes import FIELDS
from klondike.experiments.parallel.batches import Batch, as_batch, batch_of, mention_repeats
from klondike.experiments.parallel.runner import Job
from klondike.experiments.results import Results, missing_returns
from klondike.experiments.storage import Record
from klondike.experiments.trial import Trial
from klondike.kernels.jit import announced
from klondike.strategies.autoplay import (
    MAX_MOVES,
    Strategy,
    StrategyError,
    as_max_moves,
    exit_as_error,
    name_of,
)
from klondike.strategies.scored.lookup import ScoreTable
from klondike.strategies.scored.scoring import Scored, Uncompilable
from klondike.support.notices import notice
from klondike.support.validation import as_seed
from klondike.support.watchdog import Link, Watch

_DEALS_TO_BLAME = 50


def compare(
    strategies: Mapping[str, Strategy] | Iterable[Strategy] | Strategy,
    deals: int | Iterable[int | Deal] = 10_000,
    rules: Rules | None = None,
    seed: int = 0,
    executor: Executor | None = None,
    progress: bool = True,
    *,
    max_moves: int = MAX_MOVES,
) -> Results:
    """Let every strategy play every deal.

    ``strategies`` is a dict by name; one strategy, or a list, goes by the functions' own names.
    ``deals`` is a count (seeds 0 to n - 1), or an iterable of seeds or Deals. ``seed`` steers the
    strategies' random choices. All cores are used, or ``executor``; the result is the same.
    If the run is interrupted, the deals finished so far come back, marked as partial.
    """
    named = _by_name(strategies)
    plain = Trial(dict(named), as_rules(rules), as_seed(seed), as_max_moves(max_moves))
    batch = as_batch(deals, len(named))
    job = Job(batch, np.empty((len(named), len(FIELDS), len(batch)), np.int32), executor, progress)
    try:
        with job.interruptible():
            _play(plain, job)
    except StrategyError as error:
        clearest = _met_again(error, plain, batch[~job.finished])
        raise clearest.with_traceback(None) from clearest.__cause__
    kept = slice(None) if job.finished.all() else job.finished
    settings = plain.rules, plain.seed, plain.max_moves
    record = Record(list(named), batch[kept], job.into[..., kept], *settings, len(batch))
    mention_repeats(record.deals)
    for remark in missing_returns(record):
        notice(remark)
    return Results(record)


def _play(plain: Trial, job: Job) -> None:
    """Play each scored strategy from a table, until it turns out to need the plain engine."""
    players = dict(plain.players)
    for name, strategy in plain.players.items():
        if isinstance(strategy, Scored):
            try:
                with Watch() as watch, exit_as_error(name):
                    watch.on(name, lambda: "while it scored moves before the first deal")
                    players[name] = ScoreTable(strategy, name, plain.rules)
            except Uncompilable as error:
                _say_why_slow(*error.args)
    while True:
        trial = replace(plain, players=dict(players))
        compiled = all(isinstance(player, ScoreTable) for player in players.values())
        try:
            with announced() if job.progress else nullcontext():
                trial(job.deals[:0], Link())  # compile before the clock starts
            return job.run(trial, releases_gil=compiled)
        except Uncompilable as error:
            name, reason = error.args
            _say_why_slow(name, reason)
            players[name] = plain.players[name]


def _say_why_slow(name: str, reason: str) -> None:
    notice(f"Strategy {name!r} plays in plain Python, which is much slower: {reason}.")


def _met_again(error: StrategyError, plain: Trial, deals: Batch) -> StrategyError:
    """An error from a table names no game, and one from a worker has lost its traceback.

    Meeting it again here, in plain Python, gives both.
    """
    has_traceback = error.__cause__ and error.__cause__.__traceback__
    if error.name in plain.players and not (error.deal and has_traceback):
        alone = replace(plain, players={error.name: plain.players[error.name]})
        try:
            alone(batch_of([error.deal]) if error.deal else deals[:_DEALS_TO_BLAME], Link())
        except StrategyError as again:
            if again.__cause__ and again.__cause__.__context__ is error:
                again.__cause__.__context__ = None  # or the error would be shown twice
            return again
    return error


def _by_name(
    strategies: Mapping[str, Strategy] | Iterable[Strategy] | Strategy,
) -> dict[str, Strategy]:
    if isinstance(strategies, Mapping):
        pairs = list(strategies.items())
    else:
        listed = strategies if isinstance(strategies, Iterable) else [strategies]
        pairs = [(name_of(strategy), strategy) for strategy in listed]
    if not pairs:
        raise ValueError('there is no strategy to compare: pass {"a name": a_strategy, ...}')
    named: dict[str, Strategy] = {}
    for name, strategy in pairs:
        name_of(strategy)  # refuses what is no strategy
        if not isinstance(name, str):
            raise TypeError(f"a strategy's name must be text, not {reprlib.repr(name)}")
        if name in named:
            raise ValueError(f"two strategies are called {name!r}: name them in a dict")
        named[name] = strategy
    return named
