"""The one file that a student hands in for a challenge."""

import json
import reprlib
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple

from klondike.board.history.notes import AIDS, Aid
from klondike.engine.deals import Deal, as_deal
from klondike.engine.game import Game
from klondike.engine.rules import Rules
from klondike.formats.saved_games import read_header, read_rules
from klondike.support.files import MAX_INPUT, as_text, entry, parse_json

FORMAT, VERSION = "klondike-challenge", 1
FOLDER = "klondike-hand-in"  # beside the notebook


class Attempt(NamedTuple):
    id: str  # that of the kept hand
    game: Game
    aids: tuple[Aid, ...] = ()
    closed: bool = False  # the student went on to the next deal


@dataclass
class HandIn:
    """``attempts`` has an entry for each of the first deals."""

    title: str
    deals: tuple[Deal, ...]
    rules: Rules
    name: str
    attempts: list[Attempt] = field(default_factory=list)

    def encode(self) -> bytes:
        hands = [
            {"id": a.id, "aids": a.aids, "closed": a.closed, "moves": " ".join(a.game.moves)}
            for a in self.attempts
        ]
        record = {
            "format": FORMAT,
            "version": VERSION,
            "title": self.title,
            "name": self.name,
            "rules": self.rules.to_dict(),
            "deals": [str(deal) if deal.seed is None else deal.seed for deal in self.deals],
            "hands": hands,
        }
        return f"{json.dumps(record, indent=1, ensure_ascii=False)}\n".encode()


def read(path: Path, deals: tuple[Deal, ...], rules: Rules) -> HandIn:
    """A file for these deals and rules, with every move checked by playing it."""
    with path.open("rb") as file:
        text = as_text(file.read(MAX_INPUT + 1))
    record = parse_json(text) if FORMAT in text else None
    read_header(record, FORMAT, VERSION, "a challenge's file")
    assert record is not None
    if (theirs := read_rules(record)) != rules:
        raise ValueError(f"it was played under other rules ({theirs})")
    title, listed = entry(record, "title", str), entry(record, "deals", list)
    if len(listed) != len(deals) or tuple(map(as_deal, listed)) != deals:
        raise ValueError(f"it is for other deals, those of {reprlib.repr(title)}")
    hands = entry(record, "hands", list)
    if len(hands) > len(deals):
        raise ValueError(f"it has {len(hands)} hands for {len(deals)} deals")
    hand_in = HandIn(title, deals, rules, " ".join(entry(record, "name", str).split()))
    for number, (hand, deal) in enumerate(zip(hands, deals, strict=False), 1):
        try:
            hand_in.attempts.append(_attempt(hand, deal, rules))
        except ValueError as error:
            raise ValueError(f"hand {number}: {error}") from None
    return hand_in


def _attempt(hand: Any, deal: Deal, rules: Rules) -> Attempt:
    if not isinstance(hand, dict):
        raise ValueError(f"it is {reprlib.repr(hand)}, not an object")
    game = Game.from_moves(deal, rules, entry(hand, "moves", str).split())
    aids = tuple(aid for aid in AIDS if aid in entry(hand, "aids", list))
    return Attempt(entry(hand, "id", str), game, aids, hand.get("closed") is True)
