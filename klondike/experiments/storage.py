"""Everything that a comparison found, and the JSON file that keeps it."""

import json
import re
import reprlib
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from klondike import __version__
from klondike.engine.deals import Deal, as_deal
from klondike.engine.rules import Rules
from klondike.experiments.outcomes import FIELDS, GIVEN_UP, UNRECORDED, WON
from klondike.experiments.parallel.batches import Batch, batch_of, places
from klondike.experiments.parallel.resources import memory_limit
from klondike.experiments.people import ENDS, Played
from klondike.formats.saved_games import read_header, read_rules
from klondike.strategies.autoplay import MAX_MOVES, as_max_moves
from klondike.support.files import entry, parse_json
from klondike.support.validation import as_seed

FORMAT, VERSION = "klondike-results", 1
WITH_HANDS = 2  # the version of a file with people's hands, which an older reader would drop
_GLANCE = 1_000_000  # bytes
# A tool that sorts keys puts the deals first, and the format after them all.
_SORTED = re.compile(r'\s*{\s*"deals"\s*:\s*\[')


@dataclass(frozen=True, eq=False)
class Record:
    names: list[str]
    deals: Batch
    outcomes: NDArray[np.int32]  # by strategy, then by FIELDS, then by deal
    rules: Rules
    seed: int
    max_moves: int
    requested: int  # more than len(deals) after an interrupt
    package_version: str = __version__
    hands: tuple[Played, ...] = ()  # people's, whose groups are not among ``names``

    @classmethod
    def of_people(cls, hands: Sequence[Played], rules: Rules) -> "Record":
        deals = batch_of(dict.fromkeys(hand.deal for hand in hands if hand.counted))
        nobody = np.empty((0, len(FIELDS), len(deals)), np.int32)
        return cls([], deals, nobody, rules, 0, MAX_MOVES, len(deals), hands=tuple(hands))

    @property
    def groups(self) -> dict[str, list[Played]]:
        names = dict.fromkeys(hand.group for hand in self.hands)
        return {name: [hand for hand in self.hands if hand.group == name] for name in names}

    @property
    def everyone(self) -> list[str]:
        return [*self.groups, *self.names]


def encode(record: Record) -> bytes:
    parts = {
        "format": FORMAT,
        "version": WITH_HANDS if record.hands else VERSION,
        "package_version": record.package_version,
        "rules": record.rules.to_dict(),
        "seed": record.seed,
        "max_moves": record.max_moves,
        "requested": record.requested,
        "deals": record.deals.tolist(),
        "strategies": [
            {"name": name, **_fields(rows)}
            for name, rows in zip(record.names, record.outcomes, strict=True)
        ],
    }
    if record.hands:
        deals = batch_of(hand.deal for hand in record.hands).tolist()
        parts["hands"] = [
            {**h._asdict(), "deal": d} for h, d in zip(record.hands, deals, strict=True)
        ]
    lines = [
        f'"{name}": {json.dumps(part, separators=(",", ":"), default=str)}'
        for name, part in parts.items()
    ]
    return ("{\n" + ",\n".join(lines) + "\n}\n").encode()


def _fields(rows: NDArray[np.int32]) -> dict[str, list[int]]:
    fields = zip(FIELDS, rows, strict=True)
    return {field: row.tolist() for field, row in fields if row[0] != UNRECORDED}


def read(path: Path) -> Record:
    """A large file is read whole only if it begins like results, and can fit in memory."""
    with path.open("rb") as file:
        data = file.read(_GLANCE)
        if len(data) == _GLANCE:
            if f'"{FORMAT}"' not in (head := _text(data)) and not _SORTED.match(head):
                read_header(None, FORMAT, VERSION, "a file of results")
            if (size := path.stat().st_size) > (limit := memory_limit() // 4):
                raise ValueError(
                    f"it has {size / 1e9:.1f} GB, and the limit is {limit / 1e9:.1f} GB, "
                    "a quarter of the memory here"
                )
        return _decode(parse_json(_text(data + file.read())))


def _text(data: bytes) -> str:
    return data.decode(json.detect_encoding(data), errors="replace")


def _decode(parts: Any) -> Record:
    old = isinstance(parts, dict) and parts.get("version") == VERSION
    read_header(parts, FORMAT, VERSION if old else WITH_HANDS, "a file of results")
    deals = batch_of(
        Deal.parse(d) if isinstance(d, str) else d for d in entry(parts, "deals", list)
    )
    strategies, requested = entry(parts, "strategies", list), entry(parts, "requested", int)
    if not 0 < len(deals) <= requested:
        raise ValueError(f"it has {len(deals):,} deals, of {requested:,} requested")
    hands = () if old else tuple(map(_hand, entry(parts, "hands", list)))
    if hands and not {hand.deal for hand in hands if hand.counted} <= places(deals).keys():
        raise ValueError("it has a hand on a deal that is not among its 'deals'")
    if not (strategies or hands) or not all(isinstance(strategy, dict) for strategy in strategies):
        raise ValueError("its 'strategies' must be a list of one or more objects")
    names = [entry(strategy, "name", str) for strategy in strategies]
    if len(set(names)) < len(names) or any(hand.group in names for hand in hands):
        raise ValueError(f"a strategy is there twice: {reprlib.repr(names)}")
    max_moves = as_max_moves(entry(parts, "max_moves", int))
    limits = dict(zip(FIELDS, (WON, max_moves, 1, 1), strict=True))
    outcomes = [
        [_numbers(s, name, limits[name], len(deals)) for name in FIELDS] for s in strategies
    ]
    return Record(
        names,
        deals,
        np.array(outcomes, np.int32).reshape(len(names), len(FIELDS), len(deals)),
        read_rules(parts),
        as_seed(entry(parts, "seed", int)),
        max_moves,
        requested,
        entry(parts, "package_version", str),
        hands,
    )


def _hand(hand: Any) -> Played:
    if isinstance(hand, dict):
        group, player, end = (entry(hand, name, str) for name in ("group", "player", "end"))
        cards, moves = entry(hand, "foundation", int), entry(hand, "moves", int)
        aids = tuple(map(str, entry(hand, "aids", list)))
        if 0 <= cards <= WON and moves >= 0 and end in ENDS:
            return Played(group, player, as_deal(hand.get("deal", "")), cards, moves, end, aids)
    raise ValueError(f"it has a hand that cannot be: {reprlib.repr(hand)}")


def _numbers(strategy: dict[str, Any], field: str, most: int, count: int) -> list[int]:
    if field == FIELDS[GIVEN_UP] and field not in strategy:
        return [UNRECORDED] * count
    values = entry(strategy, field, list)
    if len(values) != count or not all(type(v) is int and 0 <= v <= most for v in values):
        raise ValueError(
            f"the {field!r} of {strategy['name']!r} must be {count:,} whole numbers from 0 to "
            f"{most:,}, one for each deal"
        )
    return values
