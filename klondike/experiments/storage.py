"""The JSON file that keeps results. docs/reference/results-file.md describes it."""

import reprlib
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np

from klondike import __version__
from klondike.engine.deals import as_deal
from klondike.engine.rules import Rules
from klondike.experiments import verdicts
from klondike.experiments.groups import ENDS, Group, HandRecord, of_people, of_strategy
from klondike.experiments.outcomes import FIELDS, UNRECORDED, WON
from klondike.experiments.parallel import batches
from klondike.experiments.parallel.resources import memory_limit
from klondike.experiments.verdicts import Verdicts
from klondike.strategies.autoplay import MAX_MOVES, as_max_moves
from klondike.support.files import FilePath, encode_json, read_json, required, write_atomically
from klondike.support.validation import as_seed

FORMAT, VERSION = "klondike-results", 3
_HAND = ["player", "deal", "foundation", "moves", "end", "aids"]
_NAMES = "strategy", "rule_set"


@dataclass(frozen=True, eq=False)
class Run:
    """The deals and settings that all the strategies of some results share."""

    deals: batches.Batch
    requested: int  # more than len(deals) after an interrupt
    seed: int = 0
    max_moves: int = MAX_MOVES
    package_version: str = __version__


def write(
    path: FilePath,
    groups: Mapping[str, Group],
    run: Run,
    ceiling: Verdicts | None,
    problems: dict[str, str],
) -> None:
    rules = next(iter(groups.values())).rules
    strategies, hands = list[dict[Any, Any]](), list[dict[Any, Any]]()
    for name, group in groups.items():
        rows, own = group.rows, {} if group.rules == rules else {"rules": group.rules.to_dict()}
        if group.is_people:
            rows = rows.assign(deal=batches.deals_to_json(rows["deal"]))[_HAND]
            for hand in rows.to_dict("records"):
                hands.append({"group": name, **hand, "aids": hand["aids"].split(), **own})
        else:
            known = {f: rows[f].tolist() for f in FIELDS if rows[f].iloc[0] != UNRECORDED}
            names = {key: getattr(group, key) for key in _NAMES if group.rule_set}
            strategies.append({"name": name, **names, **own, **known})
    parts = {
        "format": FORMAT,
        "version": VERSION,
        "package_version": run.package_version,
        "rules": rules.to_dict(),
        "seed": run.seed,
        "max_moves": run.max_moves,
        "requested": run.requested,
        "deals": batches.deals_to_json(run.deals),
        "strategies": strategies,
    }
    optional = {
        "hands": hands,
        "ceiling": ceiling and verdicts.to_json(ceiling),
        "problems": problems,
    }
    parts |= {name: part for name, part in optional.items() if part}
    write_atomically(path, encode_json(parts, separators=(",", ":")))


def read(path: FilePath) -> tuple[dict[str, Group], Run, Verdicts | None, dict[str, str]]:
    """What ``write`` was given."""
    parts = read_json(path, FORMAT, VERSION, "a file of results", limit=memory_limit() // 4)
    parts = {"hands": [], "problems": {}} | parts
    run = Run(
        batches.deals_from_json(required(parts, "deals", list)),
        required(parts, "requested", int),
        as_seed(required(parts, "seed", int)),
        as_max_moves(required(parts, "max_moves", int)),
        required(parts, "package_version", str),
    )
    if not 0 < len(run.deals) <= run.requested:
        raise ValueError(f"it has {len(run.deals):,} deals, of {run.requested:,} requested")
    people: dict[str, dict[str, list[HandRecord]]] = {}
    for hand in _objects(parts, "hands"):
        players = people.setdefault(required(hand, "group", str), {})
        players.setdefault(required(hand, "player", str), []).append(_hand(hand))
    groups = {name: of_people(name, players) for name, players in people.items()}
    for strategy in _objects(parts, "strategies"):
        if (name := required(strategy, "name", str)) in groups:
            raise ValueError(f"the strategy {name!r} is there twice")
        groups[name] = _strategy(strategy, run)
    if not groups:
        raise ValueError("its 'strategies' must be a list of one or more objects")
    ceiling = verdicts.from_json(required(parts, "ceiling", dict)) if "ceiling" in parts else None
    return groups, run, ceiling, required(parts, "problems", dict)


def _objects(parts: dict[str, Any], name: str) -> list[dict[str, Any]]:
    """Each has the file's rules, unless it names its own."""
    if not all(isinstance(item, dict) for item in required(parts, name, list)):
        raise ValueError(f"its {name!r} must be a list of objects")
    return [{"rules": required(parts, "rules", dict)} | item for item in parts[name]]


def _hand(hand: dict[str, Any]) -> HandRecord:
    outcome = HandRecord(
        as_deal(batches.deals_from_json([hand.get("deal")])[0]),
        Rules.from_dict(required(hand, "rules", dict)),
        required(hand, "foundation", int),
        required(hand, "moves", int),
        required(hand, "end", str),
        tuple(map(str, required(hand, "aids", list))),
    )
    if not (0 <= outcome.foundation <= WON and outcome.moves >= 0 and outcome.end in ENDS):
        raise ValueError(f"it has a hand that cannot be: {reprlib.repr(hand)}")
    return outcome


def _strategy(strategy: dict[str, Any], run: Run) -> Group:
    count = len(run.deals)
    outcomes = np.full((len(FIELDS), count), UNRECORDED, np.int32)
    for row, field, most in zip(outcomes, FIELDS, (WON, run.max_moves, 1, 1), strict=True):
        if field in strategy or field != "given_up":
            values = required(strategy, field, list)
            if len(values) != count or not all(type(v) is int and 0 <= v <= most for v in values):
                raise ValueError(
                    f"the {field!r} of {strategy['name']!r} must be {count:,} whole numbers "
                    f"from 0 to {most:,}, one for each deal"
                )
            row[:] = values
    rules = Rules.from_dict(required(strategy, "rules", dict))
    names = [required(strategy, key, str) for key in _NAMES if "rule_set" in strategy]
    return of_strategy(run.deals, outcomes, rules, *names)
