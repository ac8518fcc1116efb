"""A tournament: a folder of entries, all on the same deals, where a bad one costs only itself."""

import os
import secrets
from collections.abc import Iterable
from contextlib import closing
from pathlib import Path

from klondike.classroom.tournament import entries, referee
from klondike.classroom.tournament.standings import UNPLAYED, Tournament
from klondike.engine.deals import Deal
from klondike.engine.rules import Rules
from klondike.experiments.interrupts import keeping
from klondike.experiments.parallel.batches import as_batch, mention_repeats, rules_of
from klondike.experiments.progress import progress_bar
from klondike.support.validation import as_seconds, whole_number
from klondike.warmup import warm_up

DEALS, SECONDS, MEGABYTES = 20_000, 60, 1000
LOAD_SECONDS = 30  # at the least
FRESH_SEEDS = 10**12  # seeds are drawn from here up, far from any that the lessons use


def tournament(
    folder: str | os.PathLike[str],
    deals: int | Iterable[int | Deal] = DEALS,
    rules: Rules | None = None,
    seconds: float = SECONDS,
    *,
    megabytes: int = MEGABYTES,
    progress: bool = True,
) -> Tournament:
    """Let each script, notebook and team's folder in ``folder`` play its ``strategy``.

    All play the same ``deals`` under the same ``rules``: a count, for seeds that are drawn now, or
    an iterable of seeds or Deals. An entry forfeits if it fails, needs more than ``seconds`` for
    its games, or uses more than ``megabytes``. ``progress`` shows a bar. An interrupt keeps the
    entries that have finished. This is no sandbox: entries run with your rights.

    >>> from pathlib import Path
    >>> Path("entries").mkdir()
    >>> _ = Path("entries/ann.py").write_text("from klondike.strategies import expert as strategy")
    >>> klondike.tournament("entries", deals=100, progress=False).table["rank"].to_dict()
    {'ann': 1}
    """
    seconds = as_seconds(seconds)
    megabytes = whole_number(megabytes, "megabytes", 1, 10**7)
    path = Path(folder).expanduser().resolve()
    found = entries.find(path)
    playing = {name: entry for name, entry in found.items() if not entry.problem}
    if not playing:
        others = "".join(f"\n{name}: {entry.problem}" for name, entry in found.items())
        raise ValueError(f"there is no .py file or notebook to play in {str(path)!r}{others}")
    batch = as_batch(deals, len(playing))
    if not isinstance(deals, Iterable):
        batch += FRESH_SEEDS + secrets.randbelow(FRESH_SEEDS)
    mention_repeats(batch)
    terms = referee.Terms(
        batch, rules_of(batch, rules), seconds, max(seconds, LOAD_SECONDS), megabytes
    )
    warm_up()  # so that no entry is charged for compiling
    ended: dict[str, referee.Ending] = {}

    def standings() -> Tournament:
        unplayed = {name: referee.Ending(name, e.problem or UNPLAYED) for name, e in found.items()}
        return Tournament(list((unplayed | ended).values()), terms)

    with (
        keeping(standings, lambda: len(ended), "entries"),
        progress_bar(len(playing), "entries", progress) as advance,
        closing(referee.run(playing, terms, path)) as endings,
    ):
        for ending in endings:
            ended[ending.name] = ending
            advance(1)
        return standings()
