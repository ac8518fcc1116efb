"""Solvitaire's and lonelybot's JSON: {"tableau piles": [["9H"], ...], "stock": [...]}."""

import json
import re
from contextlib import suppress
from typing import Any

from klondike.engine.cards import find_card
from klondike.formats.dealt_cards import Piles, under_way, wrong_faces
from klondike.support.files import parse_json, required

_JSON_START = re.compile(r'\{\s*"|^ *\{', re.MULTILINE)
_KEY = re.compile(r"""["'](tableau piles["']|stock["']\s*:\s*\[)""", re.IGNORECASE)
_RANK_LETTERS = {"1": "A", "11": "J", "12": "Q", "13": "K"}


def take_deals(text: str) -> tuple[list[Piles], str]:
    """The deals in JSON, and the text without them."""
    last_key = max((key.start() for key in _KEY.finditer(text)), default=0)
    deals, rest, taken, end = [], "", 0, 0
    while opening := _JSON_START.search(text, end, last_key + 1):
        start, end = text.index("{", opening.start()), len(text)
        with suppress(ValueError, RecursionError):  # parse_json will say what is wrong
            end = start + json.JSONDecoder().raw_decode(text[start:])[1]
        if _KEY.search(text, start, end):
            padding = "\n" * text.count("\n", 0, start)  # so that an error names the right line
            deals.append(_from_json(parse_json(padding + text[start:end])))
            rest, taken = f"{rest}{text[taken:start]}\n", end
    return deals, rest + text[taken:]


def _from_json(document: dict[str, Any]) -> Piles:
    document = {name.lower(): part for name, part in document.items()}
    columns, stock = required(document, "tableau piles", list), required(document, "stock", list)
    for name in ("foundation", "foundations", "waste"):
        if name in document and any(required(document, name, list)):
            raise under_way(name)
    for number, column in enumerate(columns, 1):
        match column:
            case [str(first), *_, str(last)] if first.isupper() and last.islower():
                raise wrong_faces(number)
    return list(map(_pile, columns)), _pile(stock[::-1])


def _pile(part: Any) -> Any:
    """Whatever is not a list of cards is left for Deal to name."""
    if isinstance(part, list):
        return [_card(item) if isinstance(item, str) else item for item in part]
    return part


def _card(text: str) -> str:
    """Solvitaire may write "12h" for QH."""
    return find_card(re.sub(r"^1[123]?(?!\d)", lambda rank: _RANK_LETTERS[rank[0]], text)) or text
