"""What a worker does for ``compare``: every strategy plays a batch of deals."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache, partial
from typing import TYPE_CHECKING, NamedTuple

import numpy as np
from numpy.typing import NDArray

from klondike.engine.cards import DECK
from klondike.engine.deals import as_deal
from klondike.engine.game import Game
from klondike.engine.rules import Rules
from klondike.experiments.outcomes import FIELDS, GIVEN_UP
from klondike.experiments.parallel.batches import Batch
from klondike.experiments.parallel.workers import Failure
from klondike.strategies.autoplay import Strategy, StrategyError, deal_name, exit_as_error, play_out
from klondike.strategies.scored.scoring import Scored
from klondike.support.watchdog import Link, Watch

if TYPE_CHECKING:  # a worker that plays no scored strategy need not load Numba
    from klondike.strategies.scored.lookup import ScoreTable


class Contender(NamedTuple):
    strategy: Strategy | ScoreTable
    rules: Rules
    names: tuple[str, ...] = ()  # of the strategy and the rules, where rules are compared


@dataclass(frozen=True)
class Trial:
    players: Mapping[str, Contender]
    seed: int
    max_moves: int

    def __call__(self, deals: Batch, link: Link) -> NDArray[np.int32] | Failure:
        """The games' outcomes, by strategy, then by FIELDS, then by deal."""
        outcomes = np.zeros((len(self.players), len(FIELDS), len(deals)), np.int32)
        decks = cache(partial(_decks, deals))
        try:
            with Watch(link) as watch:
                for rows, (name, player) in zip(outcomes, self.players.items(), strict=True):
                    if not callable(strategy := player.strategy):
                        watch.on(name, partial(_among, playing := deals))
                        with exit_as_error(name):
                            rows[:GIVEN_UP] = strategy.play(decks(), self.seed, self.max_moves)
                        continue
                    for i, deal in enumerate(deals):
                        if link.stop.is_set():
                            break
                        playing = deals[i : i + 1]
                        rows[:, i] = self.play(name, strategy, Game(deal, player.rules), watch)
        except StrategyError as error:
            return Failure(error, playing[list(error.games)] if error.games else playing)
        return outcomes

    def play(self, name: str, strategy: Strategy, game: Game, watch: Watch) -> tuple[int, ...]:
        """One game in the plain engine, and its FIELDS."""
        ending = play_out(strategy, name, game, self.seed, self.max_moves, watch)
        # A scored strategy stops only when it is offered no move, which is no choice of its own.
        given_up = ending == "given up" and not isinstance(strategy, Scored)
        return sum(game.view.foundations), len(game.moves), ending == "capped", given_up


def _among(deals: Batch) -> str:
    first, last = (deal_name(as_deal(deal)) for deal in (deals[0], deals[-1]))
    return f"on deal {first}" if len(deals) == 1 else f"on one of the deals from {first} to {last}"


def _decks(deals: Batch) -> NDArray[np.int8]:
    from klondike.kernels.random import shuffled_decks

    if deals.dtype == np.int64:
        return shuffled_decks(np.array(deals))  # a writable copy: Numba compiles for that type
    cards = [[DECK.index(card) for card in as_deal(deal).cards] for deal in deals]
    return np.array(cards, np.int8).reshape(-1, len(DECK))
