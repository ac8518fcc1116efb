"""Solving many deals, to learn what share can be won at all."""

import threading
from collections.abc import Iterable
from concurrent.futures import Executor
from dataclasses import dataclass

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from klondike.engine.deals import Deal
from klondike.engine.game import Game
from klondike.engine.rules import Rules, as_rules
from klondike.experiments.batches import Batch, as_batch
from klondike.experiments.plots import count_of
from klondike.experiments.runner import run
from klondike.experiments.statistics import wilson
from klondike.solver import decide
from klondike.solver.searching import MEMORY

_NAMES = {True: "winnable", False: "unwinnable", None: "unknown"}


class Verdicts:
    """The solver's verdicts on many deals. Made by ``solve_many``."""

    def __init__(self, table: pd.DataFrame, rules: Rules, requested: int) -> None:
        self.table = table  # a row per deal: deal, verdict, states
        self.rules = rules
        self.partial = len(table) < requested
        counts = table["verdict"].value_counts()
        self.winnable, self.unwinnable, self.unknown = (int(counts[n]) for n in _NAMES.values())
        self.share = self.winnable / len(table)  # proved winnable
        # The 95% interval allows for every unknown deal being lost, and for every one being won.
        self.low = wilson(self.winnable, len(table))[0]
        self.high = wilson(self.winnable + self.unknown, len(table))[1]
        self._requested = requested

    def __repr__(self) -> str:
        return (
            f"{count_of(len(self.table), self._requested)}; {self.rules}\n"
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

    def __call__(self, deals: Batch, stop: threading.Event | None = None) -> NDArray[np.int64]:
        outcomes = np.zeros((2, len(deals)), np.int64)
        for i, deal in enumerate(deals):
            if stop and stop.is_set():
                break
            game = Game(deal, self.rules)
            winnable, states = decide(
                game, seconds=self.seconds, states=self.states, memory=self.memory, stop=stop
            )
            outcomes[:, i] = list(_NAMES).index(winnable), states
        return outcomes


def solve_many(
    deals: int | Iterable[int | Deal] = 1_000,
    rules: Rules | None = None,
    *,
    seconds: float | None = 10,
    states: int | None = None,
    memory: int = MEMORY,
    executor: Executor | None = None,
    progress: bool = True,
) -> Verdicts:
    """Solve each deal, on all cores or on ``executor``. The limits are ``solve``'s, for each deal.

    ``deals`` is a count (seeds 0 to n - 1), or an iterable of seeds or Deals. If the run is
    interrupted, the deals finished so far come back, marked as partial.
    """
    work, batch = _Solving(as_rules(rules), seconds, states, memory), as_batch(deals)
    decide(Game(0, rules), states=1)  # compile before the clock starts
    outcomes = np.empty((2, len(batch)), np.int64)
    finished = run(work, batch, outcomes, releases_gil=True, executor=executor, progress=progress)
    verdicts = pd.Categorical.from_codes(outcomes[0, finished], pd.Index(_NAMES.values()))
    columns = {"deal": batch[finished], "verdict": verdicts, "states": outcomes[1, finished]}
    return Verdicts(pd.DataFrame(columns), work.rules, len(batch))
