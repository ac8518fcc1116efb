"""A tournament: a folder of entries, all on the same deals, where a bad one costs only itself."""

import os
import secrets
from collections.abc import Iterable
from contextlib import closing
from pathlib import Path

from klondike.classroom.tournament import entries, referee
from klondike.classroom.tournament.contestant import EntryResult, Terms
from klondike.classroom.tournament.limits import LOAD_SECONDS, MEGABYTES, SECONDS, deals_to_suit
from klondike.classroom.tournament.standings import UNPLAYED, Tournament
from klondike.engine.deals import Deal
from klondike.engine.rules import Rules
from klondike.experiments.interrupts import keeping
from klondike.experiments.parallel.batches import as_batch, mention_repeats, rules_of
from klondike.experiments.progress import progress_bar
from klondike.support.validation import as_seconds, true_or_false, whole_number
from klondike.warmup import warm_up

FRESH_SEEDS = 10**12  # seeds are drawn from here up, far from any that the lessons use


def tournament(
    folder: str | os.PathLike[str],
    deals: int | Iterable[int | Deal] | None = None,
    rules: Rules | None = None,
    seconds: float | None = None,
    *,
    seconds_per_game: float | None = None,
    allow_lookahead: bool = False,
    megabytes: int = MEGABYTES,
    progress: bool = True,
) -> Tournament:
    """Let each script, notebook and team's folder in ``folder`` play its ``strategy``.

    All play the same ``deals`` under the same ``rules``: a count, for seeds that are drawn now, or
    an iterable of seeds or Deals. By default, an entry has 60 ``seconds`` for 20,000 deals. For
    players that think, give ``seconds_per_game``: the deals are then fewer, to suit.

    An entry forfeits if it fails, runs out of time, uses more than ``megabytes``, or calls the
    kit's lookahead, hint, chance or review without ``allow_lookahead``. ``progress`` shows a bar.
    After an interrupt, ``klondike.interrupted()`` ranks the entries that had finished. This is no
    sandbox: entries run with your rights.

    >>> from pathlib import Path
    >>> Path("entries").mkdir()
    >>> _ = Path("entries/ann.py").write_text("from klondike.strategies import expert as strategy")
    >>> klondike.tournament("entries", deals=100, progress=False).table["rank"].to_dict()
    {'ann': 1}
    """
    if seconds is not None and seconds_per_game is not None:
        raise ValueError("give the seconds for all games together or the seconds a game, not both")
    deals = deals_to_suit(seconds_per_game) if deals is None else deals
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
    if seconds_per_game is not None:
        seconds = as_seconds(seconds_per_game) * len(batch)
    seconds = as_seconds(SECONDS if seconds is None else seconds)
    rules, allowed = rules_of(batch, rules), true_or_false(allow_lookahead, "allow_lookahead")
    terms = Terms(batch, rules, seconds, max(seconds, LOAD_SECONDS), megabytes, allowed)
    warm_up()  # so that no entry is charged for compiling
    ended: dict[str, EntryResult] = {}

    def standings() -> Tournament:
        unplayed = {name: EntryResult(e.problem or UNPLAYED) for name, e in found.items()}
        return Tournament(unplayed | ended, terms)

    with (
        keeping(standings, lambda: len(ended), "entries"),
        progress_bar(len(playing), "entries", progress) as advance,
        closing(referee.run(playing, terms, path)) as results,
    ):
        for name, result in results:
            ended[name] = result
            advance(1)
        return standings()
