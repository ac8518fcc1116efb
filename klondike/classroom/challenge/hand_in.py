"""The one file that a student hands in for a challenge. It holds all of that student's hands."""

import json
import re
import reprlib
import secrets
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple

from klondike.board.history.hand import Hand, seconds_in
from klondike.board.history.history import CHALLENGE
from klondike.board.history.kept import HandFile
from klondike.engine.deals import Deal, as_deal
from klondike.engine.game import Game
from klondike.engine.rules import Rules
from klondike.experiments.parallel.batches import batch_of, deals_from_json, deals_to_json
from klondike.support.files import read_json, required

FORMAT, VERSION = "klondike-challenge", 2  # version 1 had no "seconds"
FOLDER = "klondike-hand-in"  # beside the notebook
_WHAT = "a challenge's file"
_NOTES = ("id", "aids", "closed", "seconds")


class ChallengeSpec(NamedTuple):
    """What the teacher has set."""

    title: str
    deals: tuple[Deal, ...]
    rules: Rules


class OtherChallenge(ValueError):
    """The file is sound, but has another title, other deals or other rules."""


class HandIn(HandFile):
    """``hands`` has a hand for each deal reached. Reading it gives the hand to go on with."""

    def __init__(self, path: Path, spec: ChallengeSpec, name: str = "") -> None:
        super().__init__(path)
        self.spec, self.name = spec, name
        self.hands: list[Hand] = []

    @staticmethod
    def of(folder: Path, spec: ChallengeSpec, name: str) -> "HandIn":
        """A student's file, or a new one. Its name ends at random, as students may share a name."""
        stem = "-".join(re.sub(r"\W+", "-", text)[:40] for text in (spec.title, name))
        stem = f"{stem}-".lower().lstrip("-")
        for path in sorted(folder.glob(f"{stem}{'?' * 8}.json")):
            file = HandIn(path, spec)
            try:
                file.read()
            except OtherChallenge:
                continue
            except (OSError, TypeError, ValueError) as error:
                raise ValueError(f"{path.name}: {error}") from None
            if file.name.casefold() == name.casefold():
                return file
        return HandIn(folder / f"{stem}{secrets.token_hex(4)}.json", spec, name)

    def current(self) -> Hand:
        """The hand to play, dealt now if need be, or the last one once all are closed."""
        title, deals, rules = self.spec
        if len(self.hands) < len(deals) and (not self.hands or self.hands[-1].closed):
            game = Game(deals[len(self.hands)], rules)
            self.hands.append(Hand(game, origin=f"{CHALLENGE} {title}").at(game))
        return self.hands[-1]

    def encode(self, hand: Hand) -> bytes:
        if self.hands[-1].id == hand.id and not self.hands[-1].closed:
            self.hands[-1] = hand
        document = {
            "format": FORMAT,
            "version": VERSION,
            "title": self.spec.title,
            "name": self.name,
            "rules": self.spec.rules.to_dict(),
            "deals": deals_to_json(batch_of(self.spec.deals)),
            "hands": [
                {name: getattr(h, name) for name in _NOTES} | {"moves": " ".join(h.game.moves)}
                for h in self.hands
            ],
        }
        return json.dumps(document, indent=1, ensure_ascii=False).encode()

    def decode(self, data: bytes) -> Hand:
        """Take in a file for this challenge, checking every move by playing it."""
        document, (title, deals, rules) = read_json(data, FORMAT, VERSION, _WHAT), self.spec
        theirs, listed = required(document, "title", str), required(document, "deals", list)
        if (played_under := Rules.from_dict(required(document, "rules", dict))) != rules:
            raise OtherChallenge(f"it was played under other rules ({played_under})")
        if len(listed) != len(deals) or tuple(map(as_deal, deals_from_json(listed))) != deals:
            raise OtherChallenge(f"it is for other deals, those of {reprlib.repr(theirs)}")
        if _letters(theirs) != _letters(title):
            raise OtherChallenge(f"it is for another challenge, {reprlib.repr(theirs)}")
        stored, hands = required(document, "hands", list), []
        if len(stored) > len(deals):
            raise ValueError(f"it has {len(stored)} hands for {len(deals)} deals")
        for number, (hand, deal) in enumerate(zip(stored, deals, strict=False), 1):
            try:
                hands.append(self._hand(hand, deal))
            except ValueError as error:
                raise ValueError(f"hand {number}: {error}") from None
        self.name, self.hands = " ".join(required(document, "name", str).split()), hands
        return self.current()

    def _hand(self, stored: Any, deal: Deal) -> Hand:
        if not isinstance(stored, dict):
            raise ValueError(f"it is {reprlib.repr(stored)}, not an object")
        game = Game.from_moves(deal, self.spec.rules, required(stored, "moves", str).split())
        id_, aids = required(stored, "id", str), required(stored, "aids", list)
        origin, closed = f"{CHALLENGE} {self.spec.title}", stored.get("closed") is True
        hand = Hand(game, id_, origin, by_person="code" not in aids, closed=closed)
        return replace(hand, seconds=seconds_in(stored)).aided(*aids).at(game)


def _letters(title: str) -> str:
    """A title without the capitals and spaces in which two typings of it may differ."""
    return "".join(sign for sign in title.casefold() if sign.isprintable() and not sign.isspace())
