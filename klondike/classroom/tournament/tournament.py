"""A tournament: a folder of entries, all on the same deals, where a bad one costs only itself."""

from __future__ import annotations

import io
import math
import os
import pickle
import secrets
from collections.abc import Iterable, Sequence
from contextlib import closing
from numbers import Real
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from klondike.classroom.tournament import entries, page, referee
from klondike.classroom.tournament.ranks import ranks
from klondike.engine.deals import Deal
from klondike.engine.rules import Rules, as_rules
from klondike.experiments import plots
from klondike.experiments.groups import of_strategy
from klondike.experiments.outcomes import FIELDS
from klondike.experiments.parallel.batches import Batch, as_batch, mention_repeats
from klondike.experiments.parallel.resources import cores, memory_limit
from klondike.experiments.results import Results
from klondike.experiments.storage import Run
from klondike.support.files import write_atomically
from klondike.support.interrupts import long_call, stop_cell
from klondike.support.notices import notice
from klondike.support.progress import progress_bar
from klondike.support.spreadsheets import as_cell, write_csv
from klondike.support.validation import whole_number

if TYPE_CHECKING:
    from matplotlib.axes import Axes

DEALS, SECONDS, MEGABYTES = 20_000, 60, 1000
FRESH = 10**12  # seeds are drawn from here up, far from any that the lessons use
PYTHON_ITSELF = 300  # megabytes
UNPLAYED = "The tournament was stopped before this entry had finished."
_COLUMNS: dict[str, Any] = {"rank": "Int64", "wins": "Int64", "win_rate": float, "low": float}
_COLUMNS |= {"high": float, "capped": "Int64", "given_up": "Int64"}
_COLUMNS |= {"seconds": float, "problem": str}


def tournament(
    folder: str | os.PathLike[str],
    deals: int | Iterable[int | Deal] = DEALS,
    rules: Rules | None = None,
    seconds: float = SECONDS,
    *,
    megabytes: int = MEGABYTES,
    progress: bool = True,
) -> Tournament:
    """Let each .py file and notebook in ``folder`` play its ``strategy`` on the same deals.

    ``deals`` is a count, for seeds that are drawn now, or an iterable of seeds or Deals. An entry
    that fails, or needs more than ``seconds`` or ``megabytes`` in all, forfeits. An interrupt keeps
    the entries that have finished. This is no sandbox: entries run with your rights.
    """
    rules, budget = as_rules(rules), _budget(seconds, megabytes)
    place = Path(folder).expanduser().resolve()
    paths = entries.find(place)
    batch = as_batch(deals, len(paths))
    if not isinstance(deals, Iterable):
        batch += FRESH + secrets.randbelow(FRESH)
    mention_repeats(batch)
    tasks = {name: pickle.dumps((name, path, batch, rules)) for name, path in paths.items()}
    workers = max(1, min(cores(), memory_limit() // 10**6 // (budget.megabytes + PYTHON_ITSELF)))
    heard: dict[str, referee.Verdict] = {}
    try:
        with (
            long_call(),
            progress_bar(len(tasks), "entries", progress) as advance,
            closing(referee.verdicts(tasks, budget, workers, place)) as glances,
        ):
            for ended in glances:
                heard |= {verdict.name: verdict for verdict in ended}
                advance(len(ended))
    except (KeyboardInterrupt, ChildProcessError) as error:
        if not heard:
            raise
        notice(f"{str(error) or 'Interrupted'}: {len(heard)} of {len(tasks)} entries are kept.")
        stop_cell()
    verdicts = [heard.get(name, referee.Verdict(name, math.nan, UNPLAYED)) for name in paths]
    return Tournament(verdicts, batch, rules, budget)


def _budget(seconds: object, megabytes: object) -> referee.Budget:
    complaint = f"seconds must be a number above 0, not {seconds!r}"
    if isinstance(seconds, bool) or not isinstance(seconds, Real):
        raise TypeError(complaint)
    if not float(seconds) > 0:
        raise ValueError(complaint)
    return referee.Budget(float(seconds), whole_number(megabytes, "megabytes", 1, 10**7))


class Tournament:
    """The standings, made by ``tournament``.

    ``table`` has a row for each entry, best first. ``results`` has the games of those that
    finished, or is None if none did. ``seeds`` are the deals, to give to ``compare`` or to
    another tournament. ``partial`` says that the run was interrupted.
    """

    def __init__(
        self, verdicts: list[referee.Verdict], deals: Batch, rules: Rules, budget: referee.Budget
    ) -> None:
        self.rules, self._budget = rules, budget
        self.seeds: Sequence[int | Deal] = deals.tolist()
        if deals.dtype == np.int64 and np.all(np.diff(deals) == 1):
            self.seeds = range(int(deals[0]), int(deals[-1]) + 1)
        self.partial = any(verdict.problem == UNPLAYED for verdict in verdicts)
        self.results: Results | None = None
        table = pd.DataFrame(verdicts).set_index("name").rename_axis("entry")
        if played := {v.name: np.frombuffer(v.outcomes, np.int32) for v in verdicts if v.outcomes}:
            groups = {
                name: of_strategy(deals, outcomes.reshape(len(FIELDS), -1), rules)
                for name, outcomes in played.items()
            }
            self.results = results = Results(groups, Run(deals, len(deals)))
            table = table.join(results.summary())
            table = table.assign(rank=ranks(results), given_up=results.given_up)
        table = table.reindex(columns=list(_COLUMNS)).astype(_COLUMNS).round({"seconds": 1})
        self.table = table.sort_values(["rank", "wins"], ascending=[True, False])

    def plot(self, ax: Axes | None = None, *, title: str | None = None) -> Axes:
        """The win rates of the entries that finished, by rank."""
        if self.results is None:
            raise ValueError("no entry finished, so there is nothing to plot: see table.problem")
        ranked = self.table.dropna(subset="rank")
        ranked.index = pd.Index([f"{name}  #{rank}" for name, rank in ranked["rank"].items()])
        return plots.win_rates(ranked, None, self.results.caption, ax, title or self._finding)

    def to_csv(self, path: str | os.PathLike[str]) -> None:
        """Write ``table``, with the seeds and rules. A name that could be a formula gets a '."""
        table = self.table.assign(deals=self._deals, rules=str(self.rules))
        write_csv(table.rename(index=as_cell).reset_index(), path)

    def save(self, folder: str | os.PathLike[str]) -> None:
        """Write standings.html, .csv and .png into a folder, and every game as results.json."""
        folder = Path(folder).expanduser()
        folder.mkdir(parents=True, exist_ok=True)
        self.to_csv(folder / "standings.csv")
        picture = b""
        if self.results is not None:
            self.results.save(folder / "results.json")
            write_atomically(folder / "standings.png", picture := self._picture())
        html = page.page(self._finding, self._repr_html_(), picture)
        write_atomically(folder / "standings.html", html.encode())

    def _picture(self) -> bytes:
        import matplotlib.pyplot as plt

        with plt.ioff():
            self.plot()
            plt.savefig(picture := io.BytesIO(), format="png", dpi=150)
            plt.close()
        return picture.getvalue()

    @property
    def _finding(self) -> str:
        first = self.table.dropna(subset="rank").query("rank == 1")
        if len(first) == 1:
            text = f"{first.index[0]} comes first, winning {first['win_rate'].iloc[0]:.1%} of games"
        else:
            text = f"{len(first)} entries share first place" if len(first) else "No entry finished"
        return text + " (the tournament was stopped early)" * self.partial

    @property
    def _deals(self) -> str:
        if isinstance(self.seeds, range):
            return f"seeds {self.seeds[0]} to {self.seeds[-1]}"
        return "as listed in the results"

    @property
    def _terms(self) -> str:
        return (
            f"Deals: {len(self.seeds):,} ({self._deals}). Rules: {self.rules}. "
            f"Each entry had {self._budget.seconds:g} s and {self._budget.megabytes:,} MB."
        )

    def __repr__(self) -> str:
        return page.as_text(self.table, self._terms)

    def _repr_html_(self) -> str:
        return page.as_html(self.table, self._terms)
