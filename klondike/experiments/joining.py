"""Putting together two sets of results on the same deals."""

from dataclasses import replace

import numpy as np

from klondike.experiments.parallel.batches import places, same_deals
from klondike.experiments.storage import Record


def joined(mine: Record, theirs: Record) -> Record:
    """People have no seed and no move cap, and may have played only some deals, in any order."""
    both_ran = bool(mine.names and theirs.names)
    for setting in ("rules", "seed", "max_moves") if both_ran else ("rules",):
        if (a := getattr(mine, setting)) != (b := getattr(theirs, setting)):
            raise ValueError(f"cannot pair results with different {setting}: ({a}) and ({b})")
    if both := [name for name in mine.everyone if name in theirs.everyone]:
        raise ValueError(f"both results have a strategy called {both[0]!r}")
    base, rest = sorted((mine, theirs), key=lambda r: (not r.names, -len(r.deals)))
    if both_ran:
        if not same_deals(mine.deals, theirs.deals):
            raise ValueError("cannot pair results on different deals, or deals in another order")
        outcomes = np.concatenate([mine.outcomes, theirs.outcomes])
        base = replace(mine, outcomes=outcomes, requested=max(mine.requested, theirs.requested))
    elif missing := places(rest.deals).keys() - places(base.deals).keys():
        raise ValueError(
            f"cannot pair results on different deals: {len(missing):,} of the people's deals are "
            "not in the other results. Use compare(strategies, people.games.deal.unique(), ...)"
        )
    versions = {*mine.package_version.split(", "), *theirs.package_version.split(", ")}
    return replace(
        base,
        names=mine.names + theirs.names,
        hands=mine.hands + theirs.hands,
        package_version=", ".join(sorted(versions)),
    )
