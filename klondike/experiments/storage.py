"""Everything that a comparison found, and the JSON file that keeps it."""

import json
import re
import reprlib
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from klondike import __version__
from klondike.engine.checks import as_seed
from klondike.engine.deals import Deal
from klondike.engine.files import entry, parse_json
from klondike.engine.rules import Rules
from klondike.engine.saving import read_header, read_rules
from klondike.experiments.batches import Batch, batch_of
from klondike.experiments.memory import memory_limit
from klondike.experiments.outcomes import FIELDS, GIVEN_UP, UNRECORDED, WON
from klondike.strategies.playing import as_max_moves

FORMAT, VERSION = "klondike-results", 1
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


def encode(record: Record) -> bytes:
    parts = {
        "format": FORMAT,
        "version": VERSION,
        "package_version": record.package_version,
        "rules": asdict(record.rules),
        "seed": record.seed,
        "max_moves": record.max_moves,
        "requested": record.requested,
        "deals": record.deals.tolist(),
        "strategies": [
            {"name": name, **_fields(rows)}
            for name, rows in zip(record.names, record.outcomes, strict=True)
        ],
    }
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
    read_header(parts, FORMAT, VERSION, "a file of results")
    deals = batch_of(
        Deal.parse(d) if isinstance(d, str) else d for d in entry(parts, "deals", list)
    )
    strategies, requested = entry(parts, "strategies", list), entry(parts, "requested", int)
    if not 0 < len(deals) <= requested:
        raise ValueError(f"it has {len(deals):,} deals, of {requested:,} requested")
    if not strategies or not all(isinstance(strategy, dict) for strategy in strategies):
        raise ValueError("its 'strategies' must be a list of one or more objects")
    names = [entry(strategy, "name", str) for strategy in strategies]
    if len(set(names)) < len(names):
        raise ValueError(f"a strategy is there twice: {reprlib.repr(names)}")
    max_moves = as_max_moves(entry(parts, "max_moves", int))
    limits = dict(zip(FIELDS, (WON, max_moves, 1, 1), strict=True))
    outcomes = [
        [_numbers(s, name, limits[name], len(deals)) for name in FIELDS] for s in strategies
    ]
    return Record(
        names,
        deals,
        np.array(outcomes, np.int32),
        read_rules(parts),
        as_seed(entry(parts, "seed", int)),
        max_moves,
        requested,
        entry(parts, "package_version", str),
    )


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
