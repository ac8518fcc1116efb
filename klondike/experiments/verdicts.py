"""Solving many deals, to learn what share can be won at all."""

from __future__ import annotations

import reprlib
from collections.abc import Iterable
from concurrent.futures import Executor
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from klondike.engine.deals import Deal
from klondike.engine.game import Game
from klondike.engine.rules import Rules
from klondike.experiments.interrupts import keeping
from klondike.experiments.parallel import batches
from klondike.experiments.parallel.batches import Batch, distinct
from klondike.experiments.parallel.resources import cores, memory_limit
from klondike.experiments.parallel.runner import Job
from klondike.experiments.statistics.intervals import Difference, paired, wilson
from klondike.languages.catalogue import Words, say
from klondike.solver import MEMORY, SECONDS, VERDICTS, decide
from klondike.support import files
from klondike.support.files import FilePath, required
from klondike.support.notices import notice
from klondike.support.validation import one_of, whole_number
from klondike.support.watchdog import Link

FORMAT, VERSION = "klondike-verdicts", 1
FAIR_SHARE = 250 * 10**6  # bytes for a search: rather than give it less, use fewer cores
_NAMES = tuple(VERDICTS.values())


@dataclass(frozen=True, repr=False)
class _OpenDifference(Difference):
    """Unknown deals leave it anywhere in a range, so no one estimate or p-value is printed."""

    _range: tuple[float, float] = (0, 0)

    def __repr__(self) -> str:
        least, most, low, high = (100 * x for x in (*self._range, self.low, self.high))
        figures = {"least": least, "most": most, "low": low, "high": high}
        return say("solve_many.difference", first=self.first, second=self.second, **figures)


class Verdicts:
    """The solver's verdicts on many deals under one set of ``rules``. Made by ``solve_many``.

    ``table`` has a row for each deal, with the columns deal, verdict and states. ``winnable``,
    ``unwinnable`` and ``unknown`` count the verdicts, and add up to ``deals``: a repeated deal
    counts once. ``share`` is the part that was proved winnable. Its 95% interval, from ``low`` to
    ``high``, allows for every unknown deal being lost, and for every one being won. ``partial``
    is True for what ``klondike.interrupted()`` gives.

    >>> solved = klondike.solve_many(20, klondike.Rules(draw=5), seconds=None)
    >>> solved.save("draw5.json")
    >>> klondike.Verdicts.load("draw5.json").winnable == solved.winnable
    True
    """

    def __init__(self, table: pd.DataFrame, rules: Rules, requested: int) -> None:
        self.table, self.rules, self._requested = table, rules, requested
        self.partial = len(table) < requested
        counts = table["verdict"][distinct(table["deal"].to_numpy())].value_counts()
        self.winnable, self.unwinnable, self.unknown = (int(counts[v]) for v in _NAMES)
        self.deals = int(counts.sum())
        self.share = self.winnable / self.deals
        self.low = wilson(self.winnable, self.deals)[0]
        self.high = wilson(self.winnable + self.unknown, self.deals)[1]

    @property
    def caption(self) -> str:
        """The number of deals and the rules, in words."""
        return batches.caption(self.deals, len(self.table), self._requested, self.rules)

    def difference(self, other: Verdicts) -> Difference:
        """This ``share`` minus the ``other``'s, paired deal by deal. Both need the same deals.

        The interval and the p-value hold whichever way the unknown deals would go. If any are
        unknown, it prints as the range that they leave open.
        ``only_first`` and ``only_second`` count the deals that were proved winnable on one side
        and unwinnable on the other.

        >>> three, seven = (klondike.solve_many(20, klondike.Rules(draw)) for draw in (3, 7))
        >>> three.difference(seven).low > 0
        True
        """
        if not isinstance(other, Verdicts):
            raise TypeError(f"difference needs a result of solve_many, not {reprlib.repr(other)}")
        deals = self.table["deal"].to_numpy()
        numbers = batches.deal_numbers(deals, other.table["deal"].to_numpy())
        if not np.array_equal(numbers[0], numbers[1]):
            raise ValueError(
                f"these have different deals, or the same in another order ({self.caption}, "
                f"against {other.caption}): give solve_many the other's .table['deal']"
            )
        names = Words().rules(self.rules), Words().rules(other.rules)
        ours, theirs = (each.table["verdict"].array[distinct(deals)] for each in (self, other))
        least = paired(*names, ours == "winnable", theirs != "unwinnable")
        most = paired(*names, ours != "unwinnable", theirs == "winnable")
        if least.estimate == most.estimate:
            return least
        in_doubt = least.estimate <= 0 <= most.estimate
        return replace(
            _OpenDifference(**vars(least), _range=(least.estimate, most.estimate)),
            estimate=self.share - other.share,
            high=most.high,
            p_value=1.0 if in_doubt else max(least.p_value, most.p_value),
            only_second=most.only_second,
        )

    def save(self, path: FilePath) -> None:
        """Write the rules and every verdict as JSON. A failure leaves an old file whole."""
        files.write_atomically(path, files.encode_json(to_json(self), separators=(",", ":")))

    @classmethod
    def load(cls, path: FilePath) -> Verdicts:
        """Read a file that ``save`` wrote. A ValueError says what is wrong with a damaged one."""
        try:
            what, limit = "a file of the solver's verdicts", memory_limit() // 4
            return from_json(files.read_json(path, FORMAT, VERSION, what, limit=limit))
        except (TypeError, ValueError) as error:
            raise ValueError(f"cannot load {path}: {error}") from None

    def __repr__(self) -> str:
        figures = vars(self)
        lines = say("solve_many.counts", **figures), say("solve_many.share", **figures)
        return "\n".join((self.caption, *lines))


def to_json(verdicts: Verdicts) -> dict[str, Any]:
    """What a file of verdicts holds. A file of results may hold it too, as their ceiling."""
    return {
        "format": FORMAT,
        "version": VERSION,
        "rules": verdicts.rules.to_dict(),
        "requested": verdicts._requested,  # noqa: SLF001
        "deals": batches.deals_to_json(verdicts.table["deal"]),
        "verdicts": verdicts.table["verdict"].tolist(),
        "states": verdicts.table["states"].tolist(),
    }


def from_json(document: dict[str, Any]) -> Verdicts:
    files.check_version(document, VERSION)
    deals, verdicts, states = (required(document, k, list) for k in ("deals", "verdicts", "states"))
    requested = required(document, "requested", int)
    if not 0 < len(deals) == len(verdicts) == len(states) <= requested:
        raise ValueError(
            f"it has {len(deals):,} deals of {requested:,} requested, with "
            f"{len(verdicts):,} verdicts and {len(states):,} counts of states"
        )
    codes = [_NAMES.index(one_of(verdict, "a verdict", _NAMES)) for verdict in verdicts]
    states = [whole_number(n, "a count of states", 0, 2**63 - 1) for n in states]
    rules = Rules.from_dict(required(document, "rules", dict))
    return Verdicts(_table(batches.deals_from_json(deals), codes, states), rules, requested)


def _table(deals: Batch, codes: Any, states: Any) -> pd.DataFrame:
    """A verdict's code is its place in VERDICTS."""
    verdicts = pd.Categorical.from_codes(codes, pd.Index(_NAMES))
    return pd.DataFrame({"deal": deals, "verdict": verdicts, "states": states})


def _solve_batch(deals: Batch, link: Link, rules: Rules, **limits: Any) -> NDArray[np.int64]:
    """Two rows: the place of each verdict in VERDICTS, and the states searched."""
    outcomes = np.zeros((2, len(deals)), np.int64)
    for i, deal in enumerate(deals):
        if link.stop.is_set():
            break
        winnable, states = decide(Game(deal, rules), stop=link.stop, **limits)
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
    interrupted, ``klondike.interrupted()`` gives the deals that were finished. ``progress=False``
    hides the progress bar. Without an ``executor``, the searches together use at most half of the
    machine's memory.

    >>> solved = klondike.solve_many(20, klondike.Rules(draw=3), seconds=None, states=50_000)
    >>> solved.winnable + solved.unwinnable + solved.unknown
    20
    """
    batch = batches.as_batch(deals)
    rules = batches.rules_of(batch, rules)
    job = Job(batch, np.empty((2, len(batch)), np.int64), executor, progress)
    decide(Game(0, rules), states=1, memory=memory)  # check and compile before the clock starts
    workers, share = (None, memory) if executor else _divide_memory(memory, len(batch))
    work = partial(_solve_batch, rules=rules, seconds=seconds, states=states, memory=share)

    def verdicts() -> Verdicts:
        kept = batch[job.finished]
        solved = Verdicts(_table(kept, *job.into[:, job.finished]), rules, len(batch))
        batches.mention_repeats(kept)
        if share < min(memory, FAIR_SHARE) and solved.unknown:
            notice(say("solve_many.little_memory", megabytes=share // 10**6))
        return solved

    with keeping(verdicts, job.finished.sum, "deals"):
        job.run(work, releases_gil=True, workers=workers)
        return verdicts()


def _divide_memory(memory: int, deals: int) -> tuple[int, int]:
    """How many searches run at once, and the bytes for each, within half of the memory here."""
    room = memory_limit() // 2
    workers = max(1, min(cores(), deals, room // min(memory, FAIR_SHARE)))
    return workers, min(memory, room // workers)
