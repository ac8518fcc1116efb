"""The one place that decides whether a strategy plays in compiled code or in the plain engine."""

from collections.abc import Callable, Mapping
from contextlib import nullcontext
from dataclasses import replace

from klondike.engine.rules import Rules
from klondike.experiments.parallel.batches import Batch, batch_of, has_position
from klondike.experiments.parallel.runner import Job
from klondike.experiments.trial import Player, Trial
from klondike.kernels.jit import announced
from klondike.languages.catalogue import say
from klondike.strategies.autoplay import MAX_MOVES, StrategyError, exit_as_error
from klondike.strategies.scored.lookup import SUPPORTED_RULES, ScoreTable
from klondike.strategies.scored.scoring import Scored, Uncompilable
from klondike.support.notices import notice, quiet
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
    plain, tables = Trial(players, seed, max_moves), dict[str, ScoreTable]()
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
            compiled = {name: Player(table, table.rules) for name, table in tables.items()}
            trial = replace(plain, players={**players, **compiled})
            with announced() if job.progress else nullcontext():
                trial(job.deals[:0], Link())  # compile before the clock starts
            return job.run(trial, releases_gil=len(tables) == len(players), workers=workers)
        except Uncompilable as error:
            name, reason = error.args
            on_slow(say("results.slow", name=name, reason=reason))
            del scored[name]
            tables.pop(name, None)
        except StrategyError as error:
            failure = error
            break
    # An error from compiled play names no move, and one from a worker has lost its traceback.
    # Meeting it again here, in the plain engine, gives both.
    has_traceback = failure.__cause__ and failure.__cause__.__traceback__
    if failure.name in players and not (failure.deal and has_traceback):
        deals = batch_of([failure.deal]) if failure.deal else job.deals[:_DEALS_TO_FIND_ERROR]
        try:
            replace(plain, players={failure.name: players[failure.name]})(deals, Link())
        except StrategyError as error:
            failure = error
    raise failure.with_traceback(None)  # its cause has the frames that matter, the user's own


def _obstacle(rules: Rules, deals: Batch) -> str:
    """Why no strategy can play these games in compiled code, or nothing if one can."""
    if rule := rules.unsupported(SUPPORTED_RULES):
        return say("results.slow_rule", rule=rule)
    return say("results.slow_position") if has_position(deals) else ""
