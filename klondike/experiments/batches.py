"""A batch of deals: an array of seeds or, if any deal has no seed, of seeds and Deals."""

import reprlib
from collections.abc import Iterable, Sized
from itertools import islice
from typing import Any

import numpy as np
import psutil
from numpy.typing import NDArray

from klondike.engine.checks import as_seed, whole_number
from klondike.engine.deals import Deal, as_deal

Batch = NDArray[Any]

BYTES_PER_ROW = 64  # a game's outcome, its row in a table, and room to work on them
MOST_LISTED = 5_000_000  # deals from a list or generator, which may never end


def as_batch(deals: int | Iterable[int | Deal], rows_per_deal: int = 1) -> Batch:
    """``deals`` is a count, for seeds 0 to n - 1, or an iterable of seeds and Deals."""
    accepted = "a count above 0, or an iterable of seeds or Deals"
    if isinstance(deals, str | bytes | Deal):
        raise TypeError(f"deals must be {accepted}, not {reprlib.repr(deals)}")
    if not isinstance(deals, Iterable):
        deals = range(whole_number(deals, "deals", 1, 10**100, accepted))
    if isinstance(deals, range) and deals:
        count = (deals[-1] - deals[0]) // deals.step + 1  # len() overflows on a vast range
        _check_room(count, rows_per_deal)
        as_seed(deals[-1])
        return as_seed(deals[0]) + np.arange(count, dtype=np.int64) * deals.step

    if isinstance(deals, Sized):
        _check_room(len(deals), rows_per_deal)
    listed = list(islice(deals, MOST_LISTED + 1))
    if not listed:
        raise ValueError(f"deals is empty: it must be {accepted}")
    if len(listed) > MOST_LISTED:
        raise ValueError(f"the limit for listed deals is {MOST_LISTED:,}: give a count or a range")
    _check_room(len(listed), rows_per_deal)
    return batch_of(listed)


def batch_of(deals: Iterable[int | Deal]) -> Batch:
    items = [
        as_seed(deal) if not isinstance(deal, Deal) else deal if deal.seed is None else deal.seed
        for deal in deals
    ]
    return np.array(items, object if any(isinstance(i, Deal) for i in items) else np.int64)


def same_deals(first: Batch, second: Batch) -> bool:
    if len(first) != len(second) or first.dtype == second.dtype == np.int64:
        return np.array_equal(first, second)
    return all(as_deal(a) == as_deal(b) for a, b in zip(first, second, strict=True))


def _check_room(deals: int, rows_per_deal: int) -> None:
    memory = psutil.virtual_memory().total
    limit = memory // 2 // BYTES_PER_ROW
    if deals * rows_per_deal > limit:
        raise ValueError(
            f"{deals * rows_per_deal:,} games are too many for this machine's memory: the limit "
            f"is {limit:,}, which fills half of its {memory / 1e9:.1f} GB. Use fewer deals"
        )
