"""Hands that people played. Unlike a strategy, a group may have many hands on a deal, or none."""

import reprlib
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from klondike.engine.deals import Deal
from klondike.engine.game import Game
from klondike.engine.rules import Rules
from klondike.experiments.outcomes import WON
from klondike.experiments.statistics.clustered import Wins, rate

# One player's games, the table of klondike.hands(), or either by player.
Games = Iterable[Game] | pd.DataFrame | Mapping[str, Iterable[Game] | pd.DataFrame]
ENDS = ("won", "lost", "given up", "unfinished", "under way")  # the last is not counted


class Played(NamedTuple):
    group: str
    player: str
    deal: Deal
    foundation: int
    moves: int
    end: str
    aids: tuple[str, ...] = ()

    @property
    def counted(self) -> bool:
        return self.end != "under way"


def played(group: str, player: str, game: Game, aids: Iterable[str], open_end: str) -> Played:
    """``open_end`` is what to call a game that is neither won nor lost."""
    end = open_end if game.status == "playing" else game.status
    figures = sum(game.view.foundations), len(game.moves)
    return Played(group, player, game.deal, *figures, end, tuple(aids))


def gather(groups: Mapping[str, Games]) -> tuple[list[Played], Rules]:
    if not isinstance(groups, Mapping) or not all(isinstance(name, str) for name in groups):
        raise TypeError(f'give games by name, as in {{"me": games}}, not {reprlib.repr(groups)}')
    hands: list[Played] = []
    rules: Counter[Rules] = Counter()
    for group, games in groups.items():
        for player, own in games.items() if isinstance(games, Mapping) else [("", games)]:
            for game, aids in _with_aids(own):
                open_end = "given up" if game.player else "unfinished"
                hands.append(played(group, str(player), game, aids, open_end))
                rules[game.rules] += 1
        if not hands or hands[-1].group != group:
            raise ValueError(f"{group!r} has no games")
    if len(rules) != 1:
        found = "; ".join(f"{count} under {each}" for each, count in rules.most_common())
        raise ValueError(f"the games must all have the same rules, and there are {found or 'none'}")
    return hands, next(iter(rules))


def _with_aids(games: Any) -> Iterator[tuple[Game, Sequence[str]]]:
    if isinstance(games, pd.DataFrame) and {"hand", "game", "aids"} <= set(games):
        # Of a hand's lines take a win, or else the one that play went on in.
        best = games.sort_values(["won", "set_aside"], ascending=[False, True], kind="stable")
        best = best.drop_duplicates("hand").sort_index()
        yield from zip(best["game"], best["aids"], strict=True)
        return
    for game in games if isinstance(games, Iterable) else [games]:
        if not isinstance(game, Game):
            raise TypeError(f"{reprlib.repr(game)} is not a Game; Game.load reads a saved one")
        yield game, ()


def wins(hands: Sequence[Played], places: Mapping[Deal, int]) -> Wins:
    counted = [hand for hand in hands if hand.counted]
    deal = np.array([places[hand.deal] for hand in counted])
    player = np.unique([hand.player for hand in counted], return_inverse=True)[1]
    return Wins(deal, player, np.array([hand.foundation == WON for hand in counted]))


def table(hands: Sequence[Played]) -> pd.DataFrame:
    """The columns of ``Results.games``, then who played, how the hand ended, and with what aids."""
    return pd.DataFrame(
        {
            "strategy": hand.group,
            "deal": hand.deal if hand.deal.seed is None else hand.deal.seed,
            "won": hand.foundation == WON,
            "foundation": hand.foundation,
            "moves": hand.moves,
            "capped": False,
            "player": hand.player,
            "end": hand.end,
            "aids": " ".join(hand.aids),
        }
        for hand in hands
    )


def summary(hands: Sequence[Played], places: Mapping[Deal, int]) -> dict[str, float]:
    """A group's row in ``Results.summary``."""
    counted = table([hand for hand in hands if hand.counted])
    return {
        "games": len(counted),
        "wins": counted["won"].sum(),
        **dict(zip(("win_rate", "low", "high"), rate(wins(hands, places)), strict=True)),
        **{name: counted[name].mean() for name in ("foundation", "moves")},
        "capped": 0,
        "aided": sum(bool(hand.aids) for hand in hands),
        "restarted": sum("restart" in hand.aids for hand in hands),
        "unfinished": sum(hand.end in ("unfinished", "under way") for hand in hands),
    }


def remarks(hands: Sequence[Played]) -> str:
    """What a reader should know about a group's figures."""
    ends, players = Counter(hand.end for hand in hands), len({hand.player for hand in hands})
    counts = {
        "aided": sum(bool(hand.aids) for hand in hands),
        "restarted": sum("restart" in hand.aids for hand in hands),
        "given up": ends["given up"],
        "unfinished, so not won": ends["unfinished"],
        "unfinished and not counted": ends["under way"],
    }
    said = f"{len(hands):,} hand{'s' * (len(hands) != 1)}"
    said += f" by {players:,} players, who count equally" * (players > 1)
    return "; ".join([said, *(f"{count:,} {what}" for what, count in counts.items() if count)])
