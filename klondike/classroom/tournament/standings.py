"""A tournament's standings: the ranks, and the table, plot and page that show them."""

from __future__ import annotations

import io
from base64 import b64encode
from collections.abc import Mapping, Sequence
from itertools import combinations
from pathlib import Path
from typing import TYPE_CHECKING, Any

import jinja2
import numpy as np
import pandas as pd
from scipy.special import bdtr

from klondike.classroom.tournament.contestant import EntryResult, Terms
from klondike.engine.deals import Deal
from klondike.experiments import groups, plots, storage
from klondike.experiments.results import Results
from klondike.strategies.autoplay import MISSING_RETURN
from klondike.support.files import FilePath, write_atomically
from klondike.support.spreadsheets import as_cell, write_csv

if TYPE_CHECKING:
    from matplotlib.axes import Axes

LEVEL = 0.05
UNPLAYED = "The tournament was stopped before this entry had finished."
_COLUMNS: dict[str, Any] = {"rank": "Int64", "wins": "Int64", "win_rate": float, "low": float}
_COLUMNS |= {"high": float, "capped": "Int64", "given_up": "Int64"}
_COLUMNS |= {"seconds": float, "problem": str, "remarks": str}
_TEMPLATES = jinja2.Environment(
    loader=jinja2.PackageLoader(__package__),
    autoescape=jinja2.select_autoescape(),
    undefined=jinja2.StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)


def ranks(results: Results, names: list[str]) -> dict[str, int]:
    """For each strategy, one more than the number that clearly beat it.

    Every pair takes the exact paired test, with Holm's correction, so the chance that luck alone
    tells any two apart is at most ``LEVEL``.
    """
    tests = []
    for pair in (results.difference(*pair) for pair in combinations(names, 2)):
        fewer, loser = min((pair.only_first, pair.first), (pair.only_second, pair.second))
        tests.append((2 * bdtr(fewer, pair.only_first + pair.only_second, 0.5), loser))
    places = dict.fromkeys(names, 1)
    for passed, (p_value, loser) in enumerate(sorted(tests)):
        if p_value > LEVEL / (len(tests) - passed):
            break
        places[loser] += 1
    return places


class Tournament:
    """The standings, made by ``tournament``.

    ``table`` has a row for each entry, best first, with its ``problem`` if it has no rank.
    ``results`` has the games of those that finished, or is None if none did. ``seeds`` and
    ``rules`` are what was played, to give to ``compare`` or to another tournament. ``partial``
    says that the run was interrupted.
    """

    def __init__(self, ended: Mapping[str, EntryResult], terms: Terms) -> None:
        self.rules, self._terms, deals = terms.rules, terms, terms.deals
        self.seeds: Sequence[int | Deal] = deals.tolist()
        self._deals = "as listed in the results"
        if deals.dtype == np.int64 and np.all(np.diff(deals) == 1):
            self.seeds = range(int(deals[0]), int(deals[-1]) + 1)
            self._deals = f"seeds {deals[0]} to {deals[-1]}"
        self.partial = any(result.problem == UNPLAYED for result in ended.values())
        self.results: Results | None = None
        table = pd.DataFrame(list(ended.values()), pd.Index(ended, name="entry"))
        if played := {name: each.outcomes for name, each in ended.items() if not each.problem}:
            games = {name: groups.of_strategy(deals, played[name], self.rules) for name in played}
            self.results = results = Results(games, storage.Run(deals, len(deals)))
            table = table.join(results.summary())
            table = table.assign(
                rank=pd.Series(ranks(results, [*played])), given_up=results.given_up
            )
            table.loc[table["moves"] == 0, "remarks"] += f" It made no move. {MISSING_RETURN}"
        table["remarks"] = table["remarks"].str.strip()
        table = table.reindex(columns=list(_COLUMNS)).astype(_COLUMNS).round({"seconds": 1})
        self.table = table.sort_values(["rank", "wins"], ascending=[True, False])

    def plot(self, ax: Axes | None = None, *, title: str | None = None) -> Axes:
        """The win rates of the entries that finished, by rank, on ``ax`` or in a new figure."""
        if self.results is None:
            raise ValueError("no entry finished, so there is nothing to plot: see table.problem")
        ranked = self.table.dropna(subset="rank")
        ranked.index = pd.Index([f"{name}  #{rank}" for name, rank in ranked["rank"].items()])
        title = title or self._render("finding.txt")
        return plots.bars(ranked, None, self.results.caption, ax, title)

    def to_csv(self, path: FilePath) -> None:
        """Write ``table``, with the seeds and rules. A name that could be a formula gets a '."""
        table = self.table.assign(deals=self._deals, rules=str(self.rules))
        write_csv(table.rename(index=as_cell).reset_index(), path)

    def save(self, folder: FilePath) -> None:
        """Write standings.html, .csv and .png into a folder, and every game as results.json."""
        import matplotlib.pyplot as plt

        folder, png = Path(folder).expanduser(), io.BytesIO()
        folder.mkdir(parents=True, exist_ok=True)
        self.to_csv(folder / "standings.csv")
        if self.results is not None:
            self.results.save(folder / "results.json")
            with plt.ioff():
                self.plot()
                plt.savefig(png, format="png", dpi=150)
                plt.close()
            write_atomically(folder / "standings.png", png.getvalue())
        finding, picture = self._render("finding.txt"), b64encode(png.getvalue()).decode()
        page = self._render("page.html", finding=finding, picture=picture)
        write_atomically(folder / "standings.html", page.encode())

    def _render(self, template: str, **more: object) -> str:
        rows = self.table.reset_index().to_dict("records")
        values = {"rows": rows, "terms": self._terms, "deals": self._deals, "partial": self.partial}
        return _TEMPLATES.get_template(template).render(values | more).strip()

    def __repr__(self) -> str:
        return self._render("standings.txt")

    def _repr_html_(self) -> str:
        return self._render("standings.html")
