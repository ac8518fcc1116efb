"""A kept hand's file: a saved game, with notes on how it was played."""

import json
import zlib
from dataclasses import asdict, dataclass, replace
from datetime import datetime
from typing import Any, Literal, get_args

from klondike.engine.game import Game
from klondike.formats import saved_games
from klondike.support.files import entry

Aid = Literal["hints", "undo", "restart", "solver", "code"]  # code: moves not made on a board
AIDS: tuple[Aid, ...] = get_args(Aid)
VERSION = 1

_GAME = ("rules", "seed", "columns", "stock", "moves")


@dataclass(frozen=True)
class Notes:
    """The last three repeat what the game shows, so that a list of hands need replay none."""

    id: str  # shared with the lines that were set aside from this hand
    origin: str  # what its board was opened with
    started: datetime
    updated: datetime
    aids: tuple[Aid, ...] = ()
    set_aside: bool = False  # a line of play that a restart or an undo left behind
    undone: tuple[str, ...] = ()
    moves: int = 0
    foundation: int = 0
    status: str = "playing"

    @property
    def begun(self) -> bool:
        return bool(self.moves or self.undone)

    def about(self, game: Game) -> "Notes":
        return replace(
            self,
            undone=tuple(game.undone),
            moves=len(game.moves),
            foundation=sum(game.view.foundations),
            status=game.status,
        )

    def aided(self, *aids: Aid) -> "Notes":
        return replace(self, aids=tuple(aid for aid in AIDS if aid in (*self.aids, *aids)))


def encode(game: Game, notes: Notes) -> bytes:
    times = {"started": notes.started.isoformat(), "updated": notes.updated.isoformat()}
    hand = {"version": VERSION, **asdict(notes), **times}
    record = saved_games.as_record(game.deal, game.rules, game.moves)
    return saved_games.encode(record | {"hand": hand | {"checksum": _checksum(record, hand)}})


def decode(data: bytes) -> tuple[dict[str, Any], Notes]:
    """The saved game, still as JSON, and its notes. A game that was edited is replayed."""
    record = saved_games.read_record(data)
    hand = entry(record, "hand", dict)
    saved_games.read_version(hand, VERSION)
    notes = Notes(
        entry(hand, "id", str),
        entry(hand, "origin", str),
        datetime.fromisoformat(entry(hand, "started", str)).astimezone(),
        datetime.fromisoformat(entry(hand, "updated", str)).astimezone(),
        set_aside=bool(hand.get("set_aside")),
    ).aided(*entry(hand, "aids", list))
    if hand.pop("checksum", None) != _checksum(record, hand):
        return record, notes.about(game_of(record, entry(hand, "undone", list)))
    figures = {name: hand[name] for name in ("moves", "foundation", "status")}
    return record, replace(notes, undone=tuple(hand["undone"]), **figures)


def game_of(record: dict[str, Any], undone: list[str] | tuple[str, ...]) -> Game:
    deal, rules, moves = saved_games.decode(record)
    game = Game.from_moves(deal, rules, [*moves, *undone])
    game.rewind(len(moves))
    return game


def _checksum(record: dict[str, Any], hand: dict[str, Any]) -> int:
    return zlib.crc32(json.dumps([*map(record.get, _GAME), hand]).encode())
