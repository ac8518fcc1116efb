"""The games that count under one name: those of a strategy, or of some people.

Every game is the same kind of row, whoever played it. A strategy is one nameless player who has
played each deal, and who uses no aids.
"""

from __future__ import annotations

import reprlib
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from klondike.engine.deals import Deal
from klondike.engine.game import Game
from klondike.engine.rules import Rules
from klondike.experiments.outcomes import FIELDS, WON
from klondike.experiments.parallel.batches import Batch, batch_of, distinct

ENDS = ("won", "lost", "given up", "unfinished", "under way")  # the last is not counted
PERSONAL = ["player", "end", "aids"]  # the columns that are empty for a strategy


class HandRecord(NamedTuple):
    """The figures of a person's game, which take far less memory than the game."""

    deal: Deal
    rules: Rules
    foundation: int
    moves: int
    end: str
    aids: tuple[str, ...] = ()

    @classmethod
    def of(cls, game: Game, aids: Iterable[str] = (), open_end: str = "") -> HandRecord:
        """``open_end``, one of ENDS, is what to call a game that is neither won nor lost."""
        open_end = open_end or ("given up" if game.player else "unfinished")
        end = open_end if game.status == "playing" else game.status
        cards = sum(game.view.foundations)
        return cls(game.deal, game.rules, cards, len(game.moves), end, tuple(aids))


Games = Iterable[Game | HandRecord] | pd.DataFrame  # one player's; the table is klondike.hands()


@dataclass(frozen=True, eq=False)
class Group:
    """``rows`` has the columns deal, won and counted, and those of FIELDS and PERSONAL.

    Where ``compare`` had a dict of rules, ``strategy`` and ``rule_set`` name those two apart.
    """

    rules: Rules
    rows: pd.DataFrame
    strategy: str = ""
    rule_set: str = ""

    @property
    def is_people(self) -> bool:
        return bool(self.rows["end"].iloc[0])

    @property
    def counted(self) -> pd.DataFrame:
        """The rows that the statistics rest on."""
        return self.rows if self.rows["counted"].all() else self.rows[self.rows["counted"]]

    def tallies(self) -> dict[str, float]:
        """What ``Results.summary`` gives beside the win rate."""
        rows = self.counted
        aids = rows["aids"].value_counts()
        return {
            "foundation": rows["foundation"].mean(),
            "moves": rows["moves"].mean(),
            "capped": rows["capped"].sum(),
            "aided": len(rows) - aids.get("", 0),
            "restarted": aids.filter(like="restart").sum(),
            "unfinished": self.rows["end"].isin(["unfinished", "under way"]).sum(),
        }


def of_strategy(deals: Batch, outcomes: NDArray[np.int32], rules: Rules, *names: str) -> Group:
    """``outcomes`` runs by FIELDS, then by deal. A repeated deal counts once."""
    rows = pd.DataFrame({"deal": deals, **dict(zip(FIELDS, outcomes, strict=True))}, copy=False)
    empty = pd.Categorical.from_codes(np.zeros(len(deals), np.int8), pd.Index([""]))
    rows["won"], rows["counted"] = rows["foundation"] == WON, distinct(deals)
    return Group(rules, rows.assign(**dict.fromkeys(PERSONAL, empty)), *names)


def of_people(name: str, games: Games | Mapping[str, Games]) -> Group:
    """``games`` are one player's, or a dict of them by player."""
    players = games if isinstance(games, Mapping) else {"": games}
    hands = [(str(player), hand) for player, own in players.items() for hand in _records(own)]
    if all(hand.end == "under way" for _, hand in hands):
        raise ValueError(f"{name!r} has no games")
    rules = Counter(hand.rules for _, hand in hands)
    if len(rules) > 1:
        found = "; ".join(f"{count} under {each}" for each, count in rules.most_common())
        raise ValueError(
            f"the games of {name!r} must all have the same rules, and there are {found}. "
            "Give each set of rules a name of its own"
        )
    rows = pd.DataFrame(
        [(player, h.end, " ".join(h.aids), h.foundation, h.moves) for player, h in hands],
        columns=[*PERSONAL, "foundation", "moves"],
    ).astype(dict.fromkeys(PERSONAL, "category"))
    rows["deal"] = batch_of(hand.deal for _, hand in hands)
    rows["won"], rows["counted"] = rows["foundation"] == WON, rows["end"] != "under way"
    rows["capped"], rows["given_up"] = 0, (rows["end"] == "given up").astype(int)
    return Group(next(iter(rules)), rows)


def _records(games: Any) -> Iterator[HandRecord]:
    if isinstance(games, pd.DataFrame) and {"hand", "game", "aids"} <= set(games):
        # Of a hand's lines take the player's own win, or else the one that play went on in.
        games = games[games["won"] | (games["status"] != "won")]
        best = games.sort_values(["won", "set_aside"], ascending=[False, True], kind="stable")
        best = best.drop_duplicates("hand").sort_index()
        yield from map(HandRecord.of, best["game"], best["aids"])
        return
    for game in games if isinstance(games, Iterable) else [games]:
        if not isinstance(game, Game | HandRecord):
            raise TypeError(f"{reprlib.repr(game)} is not a Game; Game.load reads a saved one")
        yield game if isinstance(game, HandRecord) else HandRecord.of(game)
