"""Putting strategies, or rules, on trial, all on the same deals."""

import reprlib
from collections.abc import Iterable, Mapping
from concurrent.futures import Executor

import numpy as np

from klondike.engine.deals import Deal
from klondike.engine.rules import Rules
from klondike.experiments.groups import of_strategy
from klondike.experiments.interrupts import keeping
from klondike.experiments.outcomes import FIELDS
from klondike.experiments.parallel.batches import Batch, as_batch, mention_repeats, rules_of
from klondike.experiments.parallel.runner import Job
from klondike.experiments.playing import mention_unrepeatable, play_games
from klondike.experiments.results import Results, missing_returns
from klondike.experiments.storage import Run
from klondike.experiments.trial import Contender, Trial
from klondike.strategies.autoplay import MAX_MOVES, Strategy, as_max_moves, name_of
from klondike.support.notices import notice
from klondike.support.validation import as_seed

Strategies = Mapping[str, Strategy] | Iterable[Strategy] | Strategy


def compare(
    strategies: Strategies,
    deals: int | Iterable[int | Deal] = 10_000,
    rules: Rules | Mapping[str, Rules] | None = None,
    seed: int = 0,
    executor: Executor | None = None,
    progress: bool = True,
    *,
    max_moves: int = MAX_MOVES,
) -> Results:
    """Let every strategy play every deal.

    ``strategies`` is a dict by name; one strategy, or a list, goes by the functions' own names.
    ``deals`` is a count (seeds 0 to n - 1), or an iterable of seeds or Deals. ``rules`` may be a
    dict by name: the results then go by those names or, with several strategies, by
    "strategy, rules". ``seed`` steers the strategies' random choices, and ``max_moves`` stops a
    game that goes on. All cores are used, or ``executor``; the result is the same. If the run is
    interrupted, ``klondike.interrupted()`` gives the deals that were finished.

    >>> rules = {"draw 1": klondike.Rules(1), "draw 3": klondike.Rules(3)}
    >>> results = klondike.compare(klondike.strategies.tips(), 500, rules, progress=False)
    >>> results.difference("draw 1", "draw 3").low > 0
    True
    """
    named = _named(strategies)
    batch = as_batch(deals, len(named) * (len(rules) if isinstance(rules, Mapping) else 1))
    players, seed, max_moves = _players(named, rules, batch), as_seed(seed), as_max_moves(max_moves)
    into = np.empty((len(players), len(FIELDS), len(batch)), np.int32)
    job, trial = Job(batch, into, executor, progress), Trial(players, seed, max_moves)

    def results() -> Results:
        kept = slice(None) if job.finished.all() else job.finished
        run = Run(batch[kept], len(batch), seed, max_moves)
        groups = {
            name: of_strategy(run.deals, outcomes[:, kept], player.rules, *player.names)
            for (name, player), outcomes in zip(players.items(), into, strict=True)
        }
        mention_repeats(run.deals)
        for remark in missing_returns(groups):
            notice(remark)
        return Results(groups, run)

    with keeping(results, job.finished.sum, "deals"):
        play_games(job, trial)
        mention_unrepeatable(job, trial)
        return results()


def _named(strategies: Strategies) -> list[tuple[str, Strategy]]:
    if isinstance(strategies, Mapping):
        pairs = list(strategies.items())
    else:
        listed = strategies if isinstance(strategies, Iterable) else [strategies]
        pairs = [(name_of(strategy), strategy) for strategy in listed]
    if not pairs:
        raise ValueError('there is no strategy to compare: pass {"a name": a_strategy, ...}')
    return pairs


def _players(
    pairs: list[tuple[str, Strategy]], rules: Rules | Mapping[str, Rules] | None, deals: Batch
) -> dict[str, Contender]:
    """Each strategy under each set of rules, by name."""
    if isinstance(rules, list | tuple) or rules == {}:
        raise TypeError('to compare rules, name them: rules={"usual": Rules(3), "easy": Rules(1)}')
    players: dict[str, Contender] = {}
    for name, strategy in pairs:
        name_of(strategy)  # refuses what is no strategy
        for label, each in rules.items() if isinstance(rules, Mapping) else [(name, rules)]:
            if wrong := [given for given in (name, label) if not isinstance(given, str)]:
                raise TypeError(f"a name must be text, not {reprlib.repr(wrong[0])}")
            key = f"{name}, {label}" if isinstance(rules, Mapping) and len(pairs) > 1 else label
            if key in players:
                raise ValueError(f"two strategies are called {key!r}: name them in a dict")
            names = (name, label) if isinstance(rules, Mapping) else ()
            players[key] = Contender(strategy, rules_of(deals, each), names)
    return players
