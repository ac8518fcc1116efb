"""A hand, which is a person's game with notes on how it was played, and its form as JSON."""

import json
import math
import secrets
import zlib
from dataclasses import dataclass, field, replace
from datetime import datetime, timedelta
from typing import Any, Literal, get_args

from klondike.engine.game import Game
from klondike.engine.moves import Move
from klondike.engine.rules import Rules
from klondike.formats import saved_games
from klondike.support.files import check_version, required

Aid = Literal["hints", "undo", "restart", "solver", "reveal", "code"]  # code: moves made elsewhere
AIDS: tuple[Aid, ...] = get_args(Aid)
VERSION = 2  # 1 had no "seconds"

_FIGURES = ("moves", "foundation", "status")
_NOTES = ("id", "origin", "aids", "set_aside", "by_person", "seconds", *_FIGURES)


def now() -> datetime:
    return datetime.now().astimezone()


def line_of(game: Game) -> list[Move]:
    """The moves of a game, and then those that redo would bring back."""
    return game.moves + game.undone


def begins_with(line: list[Move], start: list[Move]) -> bool:
    return line[: len(start)] == start


@dataclass(frozen=True)
class Hand:
    """The last five fields repeat what the game shows, so that a list of hands replays none."""

    game: Game  # a copy that never changes, so any thread may read it
    id: str = field(default_factory=lambda: secrets.token_hex(8))  # shared by all its lines
    origin: str = ""  # what its board was opened with
    started: datetime = field(default_factory=now)
    updated: datetime = field(default_factory=now)
    aids: tuple[Aid, ...] = ()
    seconds: float | None = 0.0  # on the board's clock; None if its file has no time
    played: bool = True  # False until a person makes a move, and until then it is not saved
    by_person: bool = False  # a person made the last move of its line
    set_aside: bool = False  # a line of play that a restart or an undo left behind
    closed: bool = False  # in a challenge, the student has gone on to the next deal
    seed: int | None = None
    rules: Rules | None = None
    moves: int = 0
    foundation: int = 0
    status: str = "playing"

    @property
    def won(self) -> bool:
        """Is it the player's own win?"""
        return self.status == "won" and self.by_person

    @property
    def begun(self) -> bool:
        return bool(self.moves or self.game.undone)

    def at(self, game: Game) -> "Hand":
        """This hand, with the game as it stands now."""
        hand = replace(self, game=game.copy(), seed=game.deal.seed, rules=game.rules)
        foundation = sum(game.view.foundations)
        return replace(hand, moves=len(game.moves), foundation=foundation, status=game.status)

    def aided(self, *aids: object) -> "Hand":
        return replace(self, aids=tuple(aid for aid in AIDS if aid in (*self.aids, *aids)))

    def later(self, seconds: float) -> "Hand":
        return self if self.seconds is None else replace(self, seconds=self.seconds + seconds)

    def covers(self, other: "Hand") -> bool:
        """Is the other this same hand at the same move, with no move that this one lacks?"""
        same = (other.id, other.closed, other.game.moves) == (self.id, False, self.game.moves)
        return same and begins_with(line_of(self.game), line_of(other.game))


def seconds_in(notes: dict[str, Any]) -> float | None:
    """The time that a file gives for a hand."""
    seconds = notes.get("seconds")
    if seconds is not None and not (type(seconds) in (int, float) and 0 <= seconds < math.inf):
        raise ValueError(f"its 'seconds' must be a number from 0 up, not {seconds!r:.40}")
    return seconds


def encode(hand: Hand) -> bytes:
    """A saved game with one more key, "hand"."""
    game = hand.game
    document = saved_games.to_document(game.deal, game.rules, game.moves)
    times = {"started": hand.started.isoformat(), "updated": hand.updated.isoformat()}
    notes = {"version": VERSION, **{name: getattr(hand, name) for name in _NOTES}, **times}
    notes["undone"] = game.undone
    return saved_games.encode(document | {"hand": notes | {"checksum": _checksum(document, notes)}})


def decode(data: bytes) -> Hand:
    """The hand in a file. Its moves are checked at once only if the file was edited."""
    document = saved_games.read(data)
    notes = required(document, "hand", dict)
    check_version(notes, VERSION)
    times = (required(notes, name, str) for name in ("started", "updated"))
    started, updated = (datetime.fromisoformat(time).astimezone() for time in times)
    id_, origin = (required(notes, name, str) for name in ("id", "origin"))
    set_aside = bool(notes.get("set_aside"))
    hand = Hand(_StoredGame(data), id_, origin, started, updated, set_aside=set_aside)
    hand = replace(hand, seconds=seconds_in(notes)).aided(*required(notes, "aids", list))
    hand = replace(hand, by_person=bool(notes.get("by_person", _surely_by_person(hand))))
    if notes.pop("checksum", None) == _checksum(document, notes):
        hand = replace(hand, seed=document.get("seed"), rules=Rules.from_dict(document["rules"]))
        hand = replace(hand, **{name: notes[name] for name in _FIGURES})
    else:
        hand = hand.at(hand.game)
    if hand.status == "won" and not hand.by_person:
        hand.game.player = "code"
    return hand


def _surely_by_person(hand: Hand) -> bool:
    """Files without "by_person" kept a program's line when it was left, or merely reviewed."""
    only_reviewed = "solver" in hand.aids and hand.updated - hand.started < timedelta(seconds=1)
    return "code" not in hand.aids or not (hand.set_aside or only_reviewed)


def _checksum(document: dict[str, Any], notes: dict[str, Any]) -> int:
    game = [document.get(key) for key in ("rules", "seed", "columns", "stock", "moves")]
    return zlib.crc32(json.dumps([*game, *document.get("position", ()), notes]).encode())


class _StoredGame(Game):
    """A game that is replayed from its file's bytes when it is first used."""

    _STATE = frozenset(vars(Game(0)))

    def __init__(self, data: bytes) -> None:
        self._data = data

    def __getattr__(self, name: str) -> Any:
        if name not in self._STATE:
            raise AttributeError(f"'Game' object has no attribute {name!r}")
        document = saved_games.read(self._data)
        deal, rules, moves = saved_games.decode(document)
        game = Game.from_moves(deal, rules, moves + required(document["hand"], "undone", list))
        game.rewind(len(moves))
        vars(self).update(vars(game) | vars(self))
        return vars(self)[name]
