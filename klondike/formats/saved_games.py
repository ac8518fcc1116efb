"""A game as a JSON file that a person can read."""

from collections.abc import Sequence
from typing import Any

from klondike.engine.deals import Deal
from klondike.engine.moves import Move
from klondike.engine.rules import Rules
from klondike.support.files import MAX_INPUT, as_text, encode_json, entry, parse_json

FORMAT, VERSION = "klondike-game", 1


def as_record(deal: Deal, rules: Rules, moves: Sequence[Move]) -> dict[str, Any]:
    return {
        "format": FORMAT,
        "version": VERSION,
        "rules": rules.to_dict(),
        "seed": deal.seed,
        "columns": deal.columns,
        "stock": deal.stock,
        "moves": moves,
    }


def encode(document: dict[str, Any]) -> bytes:
    """A line for each column, and for each ten moves."""
    data = encode_json(document, wrap={"columns": 1, "position": 1, "moves": 10})
    if len(data) > MAX_INPUT:
        count = len(document["moves"])
        raise ValueError(f"cannot save {count:,} moves: a file over 1 MB would not load")
    return data


def read_record(data: bytes) -> dict[str, Any]:
    text = as_text(data)
    if "{" not in text:
        raise ValueError("it is not a saved game; for a deal as text, use Deal.parse")
    record: dict[str, Any] = parse_json(text)
    read_header(record, FORMAT, VERSION, "a saved game")
    return record


def decode(record: dict[str, Any]) -> tuple[Deal, Rules, list[Any]]:
    """The deal, the rules, and the moves, which are yet to be checked by playing them."""
    deal = Deal(entry(record, "columns", list), entry(record, "stock", list))
    if (seed := record.get("seed")) is not None:
        if (numbered := Deal.from_seed(seed)) != deal:
            raise ValueError(f'its cards are not deal {seed}; if that is meant, set "seed": null')
        deal = numbered
    return deal, read_rules(record), entry(record, "moves", list)


def read_header(record: Any, name: str, known: int, what: str) -> None:
    """Refuse a file of another kind, or of another version than the known one."""
    if not isinstance(record, dict) or record.get("format") != name:
        raise ValueError(f'it is not {what}, which has "format": "{name}"')
    read_version(record, known)


def read_version(record: dict[str, Any], known: int) -> None:
    if (version := entry(record, "version", int)) != known:
        advice = ": upgrade to a newer klondike" if version > known else ""
        raise ValueError(f"its format version is {version}, and only {known} is known{advice}")


def read_rules(record: dict[str, Any]) -> Rules:
    return Rules.from_dict(entry(record, "rules", dict))
