"""A batch of deals: an array of seeds or, if any deal has no seed, of seeds and Deals."""

import reprlib
from collections.abc import Iterable
from itertools import islice
from typing import Any

import numpy as np
from numpy.typing import NDArray

from klondike.engine.deals import Deal, StartPosition, as_deal, rules_for
from klondike.engine.game import Game
from klondike.engine.rules import Rules, as_rules
from klondike.engine.view import View
from klondike.experiments.parallel.resources import memory_limit
from klondike.languages.catalogue import Words, say
from klondike.support.notices import notice
from klondike.support.validation import as_seed, whole_number

Batch = NDArray[Any]

BYTES_PER_ROW = 64  # a game's outcome, its row in a table, and room to work on them
MOST_LISTED = 5_000_000  # deals from a list or generator, which may never end
_TEXT = "for a deal written as text, give [Deal.parse(text)]; for a number, int(text)"


def as_batch(deals: int | Iterable[int | Deal], rows_per_deal: int = 1) -> Batch:
    """``deals`` is a count, for seeds 0 to n - 1, or an iterable of seeds and Deals."""
    from pandas import DataFrame  # here, since a worker starts sooner without it

    accepted = "a count above 0, or an iterable of seeds or Deals"
    if isinstance(deals, str | bytes | Deal):
        advice = "put it in a list" if isinstance(deals, Deal) else _TEXT
        raise TypeError(f"deals must be {accepted}, not {reprlib.repr(deals)}: {advice}")
    if isinstance(deals, DataFrame):  # which would give its column labels
        column = reprlib.repr(next(iter(deals), "deal"))
        raise TypeError(f"deals must be one column, not a whole DataFrame: write table[{column}]")
    if not isinstance(deals, Iterable):
        deals = range(whole_number(deals, "deals", 1, 10**100, accepted))
    if isinstance(deals, range) and deals:
        count = (deals[-1] - deals[0]) // deals.step + 1  # len() overflows on a vast range
        _check_room(count, rows_per_deal)
        as_seed(deals[-1])
        return as_seed(deals[0]) + np.arange(count, dtype=np.int64) * deals.step

    listed = list(islice(deals, MOST_LISTED + 1))
    if not listed:
        raise ValueError(f"deals is empty: it must be {accepted}")
    if len(listed) > MOST_LISTED:
        raise ValueError(f"the limit for listed deals is {MOST_LISTED:,}: give a count or a range")
    _check_room(len(listed), rows_per_deal)
    return batch_of(listed)


def batch_of(deals: Iterable[int | Deal]) -> Batch:
    items = [_item(deal) for deal in deals]
    return np.array(items, object if any(isinstance(i, Deal) for i in items) else np.int64)


def _item(deal: object) -> int | Deal:
    if isinstance(deal, Deal):
        return deal if deal.seed is None else deal.seed
    if isinstance(deal, str | bytes):
        raise TypeError(f"a deal must be a seed or a Deal, not {reprlib.repr(deal)}: {_TEXT}")
    if isinstance(deal, Game | View):
        raise TypeError("a deal must be a seed or a Deal: give Game.from_position(position).deal")
    return as_seed(deal)


def deals_to_json(deals: Iterable[int | Deal]) -> list[int | str]:
    return [str(deal) if isinstance(deal, Deal) else int(deal) for deal in deals]


def deals_from_json(deals: Iterable[Any]) -> Batch:
    return batch_of(_parsed(deal) if isinstance(deal, str) else deal for deal in deals)


def _parsed(text: str) -> Deal:
    return Deal.parse(text) if text.startswith("Talon:") else Game.from_position(text).deal


def rules_of(deals: Batch, rules: Rules | None) -> Rules:
    """The rules for all of these deals: those given, or else the positions' own, or the usual."""
    listed = deals if deals.dtype == object else ()
    found = {rules_for(d, rules) if isinstance(d, Deal) else as_rules(rules) for d in listed}
    if len(found) > 1:
        names = "; ".join(sorted(map(str, found)))
        raise ValueError(f"these deals have different rules ({names}): choose one with rules=")
    return found.pop() if found else as_rules(rules)


def has_positions(deals: Batch) -> bool:
    return deals.dtype == object and any(isinstance(deal, StartPosition) for deal in deals)


def deal_numbers(*batches: Batch) -> list[NDArray[np.int64]]:
    """For each batch, numbers that are equal just where the deals have the same cards."""
    if all(batch.dtype == np.int64 for batch in batches):
        return list(batches)
    numbers: dict[Deal, int] = {}
    return [np.array([numbers.setdefault(as_deal(d), len(numbers)) for d in b]) for b in batches]


def distinct(deals: Batch) -> NDArray[np.bool_]:
    """Marks each deal's first appearance. Playing it again is no new evidence."""
    (numbers,) = deal_numbers(deals)
    first = np.full(len(deals), np.all(numbers[1:] > numbers[:-1]))
    if not first.all():  # the usual case, a range, needs no sorting
        first[np.unique(numbers, return_index=True)[1]] = True
    return first


def caption(count: int, played: int, requested: int, *rules: Rules) -> str:
    """What some figures rest on: ``count`` distinct deals, of those ``played``."""
    text = say("results.distinct_deals" if count < played else "results.deals", n=count)
    remarks = [say("results.repeats", n=played - count)] if count < played else []
    if played < requested:
        remarks.append(say("results.partial", n=requested))
    if remarks:
        text += f" ({'; '.join(remarks)})"
    one = Words().rules(rules[0])
    return f"{text}; {one if len(rules) == 1 else say('results.rule_sets', n=len(rules))}"


def mention_repeats(deals: Batch) -> None:
    if (count := int(distinct(deals).sum())) < len(deals):
        notice(say("results.repeated", rows=len(deals), n=count))


def _check_room(deals: int, rows_per_deal: int) -> None:
    memory = memory_limit()
    limit = memory // 2 // BYTES_PER_ROW
    if deals * rows_per_deal > limit:
        raise ValueError(
            f"{deals * rows_per_deal:,} games are too many for the available memory: the limit "
            f"is {limit:,}, which fills half of the {memory / 1e9:.1f} GB. Use fewer deals"
        )
