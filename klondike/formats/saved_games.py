"""A game as a JSON file that a person can read."""

from collections.abc import Sequence
from typing import Any

from klondike.engine.deals import Deal, StartPosition
from klondike.engine.moves import Move
from klondike.engine.rules import Rules
from klondike.engine.view import View, position_of
from klondike.support.files import MAX_INPUT, FilePath, encode_json, read_json, required

FORMAT = "klondike-game"
VERSION = 3


def to_document(deal: Deal, rules: Rules, moves: Sequence[Move]) -> dict[str, Any]:
    """The game as a JSON object."""
    start: dict[str, Any] = {"columns": deal.columns, "stock": deal.stock}
    if isinstance(deal, StartPosition):
        start = {"position": tuple(str(deal).splitlines())}
    header = {"format": FORMAT, "version": VERSION, "rules": rules.to_dict(), "seed": deal.seed}
    return {**header, **start, "moves": moves}


def encode(document: dict[str, Any]) -> bytes:
    data = encode_json(document)
    if len(data) > MAX_INPUT:
        count = len(document["moves"])
        raise ValueError(f"cannot save {count:,} moves: a file over 1 MB would not load")
    return data


def read(source: FilePath | bytes) -> dict[str, Any]:
    """The JSON object in a saved game's file."""
    return read_json(source, FORMAT, VERSION, "a saved game (for a deal, use Deal.parse)")


def decode(document: dict[str, Any]) -> tuple[Deal, Rules, list[Any]]:
    """The deal, the rules, and the moves, which are yet to be checked by playing them."""
    rules = Rules.from_dict(required(document, "rules", dict))
    if "position" in document:
        text = "\n".join(map(str, required(document, "position", list)))
        deal: Deal = position_of(View.parse(text, rules))
    else:
        deal = Deal(required(document, "columns", list), required(document, "stock", list))
    if (seed := document.get("seed")) is not None:
        if (numbered := Deal.from_seed(seed)) != deal:
            raise ValueError(f'its cards are not deal {seed}; if that is meant, set "seed": null')
        deal = numbered
    return deal, rules, required(document, "moves", list)
