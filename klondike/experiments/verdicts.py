"""Solving many deals, to learn what share can be won at all."""

from collections.abc import Iterable
from concurrent.futures import Executor
from dataclasses import dataclass

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from klondike.engine.deals import Deal
from klondike.engine.game import Game
from klondike.engine.rules import Rules, as_rules
from klondike.experiments.parallel.batches import (
    Batch,
    as_batch,
    distinct,
    mention_repeats,
)
from klondike.experiments.parallel.resources import cores, memory_limit
from klondike.experiments.parallel.runner import Job
from klondike.experiments.statistics.intervals import wilson
from klondike.experiments.wording import caption
from klondike.solver import MEMORY, SECONDS, VERDICTS, decide
from klondike.support.notices import notice
from klondike.support.watchdog import Link

FAIR_SHARE = 250 * 10**6  # bytes for a search: rather than give it less, use fewer cores


class Verdicts:
    """The solver's verdicts on many deals. Made by ``solve_many``."""

    def __init__(self, table: pd.DataFrame, rules: Rules, requested: int) -> None:
        self.table = table  # a row per deal: deal, verdict, states
        self.rules = rules
        self.partial = len(table) < requested
        first = distinct(table["deal"].to_numpy())
        counts = table["verdict"].iloc[first].value_counts()
        self.winnable, self.unwinnable, self.unknown = (int(counts[v]) for v in VERDICTS.values())
        self.deals = int(counts.sum())  # a repeated deal counts once
        self.caption = caption(self.deals, len(table), requested, rules)
        self.share = self.winnable / self.deals  # proved winnable
        # The 95% interval allows for every unknown deal being lost, and for every one being won.
        self.low = wilson(self.winnable, self.deals)[0]
        self.high = wilson(self.winnable + self.unknown, self.deals)[1]

    def __repr__(self) -> str:
        return (
            f"{self.caption}\n"
            f"{self.winnable:,} winnable, {self.unwinnable:,} unwinnable, "
            f"{self.unknown:,} unknown\n"
            f"{self.share:.1%} can be won (95% interval {self.low:.1%} to {self.high:.1%})"
        )


@dataclass(frozen=True)
class _Solving:
    rules: Rules
    seconds: float | None
    states: int | None
    memory: int

    def __call__(self, deals: Batch, link: Link) -> NDArray[np.int64]:
        """Two rows: the place of each verdict in VERDICTS, and the states searched."""
        outcomes = np.zeros((2, len(deals)), np.int64)
        for i, deal in enumerate(deals):
            if link.stop.is_set():
                break
            game = Game(deal, self.rules)
            winnable, states = decide(
                game, seconds=self.seconds, states=self.states, memory=self.memory, stop=link.stop
            )
            outcomes[:, i] = list(VERDICTS).index(winnable), states
        return outcomes


def solve_many(
    deals: int | Iterable[int | Deal] = 1_000,
    rules: Rules | None = None,
    *,
    seconds: float | None = SECONDS,
    states: int | None = None,
    memory: int = MEMORY,
    executor: Executor | None = None,
    progress: bool = True,
) -> Verdicts:
    """Solve each deal, on all cores or on ``executor``. The limits are ``solve``'s, for each deal.

    ``deals`` is a count (seeds 0 to n - 1), or an iterable of seeds or Deals. If the run is
    interrupted, the deals finished so far come back, marked as partial.
    """
    rules, batch = as_rules(rules), as_batch(deals)
    job = Job(batch, np.empty((2, len(batch)), np.int64), executor, progress)
    decide(Game(0, rules), states=1, memory=memory)  # check and compile before the clock starts
    workers, share = (None, memory) if executor else _shares(memory, len(batch))
    with job.interruptible():
        job.run(_Solving(rules, seconds, states, share), releases_gil=True, workers=workers)
    batch, (codes, searched) = batch[job.finished], job.into[:, job.finished]
    names = pd.Categorical.from_codes(codes, pd.Index(VERDICTS.values()))
    table = pd.DataFrame({"deal": batch, "verdict": names, "states": searched})
    verdicts = Verdicts(table, rules, len(job.deals))
    mention_repeats(batch)
    if share < min(memory, FAIR_SHARE) and verdicts.unknown:
        notice(f"There was memory for only {share // 10**6} MB a search, so more may be unknown.")
    return verdicts


def _shares(memory: int, deals: int) -> tuple[int, int]:
    """How many searches run at once, and the bytes for each, within half of the memory here."""
    room = memory_limit() // 2
    workers = max(1, min(cores(), deals, room // min(memory, FAIR_SHARE)))
    return workers, min(memory, room // workers)
