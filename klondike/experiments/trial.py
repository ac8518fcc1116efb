"""What a worker does for ``compare``: every strategy plays a batch of deals."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from functools import partial
from typing import TYPE_CHECKING, NamedTuple

import numpy as np
from numpy.typing import NDArray

from klondike.engine.cards import DECK
from klondike.engine.deals import as_deal
from klondike.engine.game import Game
from klondike.engine.rules import Rules
from klondike.experiments.outcomes import FIELDS, GIVEN_UP
from klondike.experiments.parallel.batches import Batch
from klondike.strategies.autoplay import Strategy, StrategyError, deal_name, exit_as_error, play_out
from klondike.strategies.scored.scoring import Scored
from klondike.support.watchdog import Link, Watch

if TYPE_CHECKING:  # a worker that plays no scored strategy need not load Numba
    from klondike.strategies.scored.lookup import ScoreTable


class Player(NamedTuple):
    strategy: Strategy | ScoreTable
    rules: Rules


@dataclass(frozen=True)
class Trial:
    players: Mapping[str, Player]
    seed: int
    max_moves: int

    def __call__(self, deals: Batch, link: Link) -> NDArray[np.int32]:
        """The games' outcomes, by strategy, then by FIELDS, then by deal."""
        outcomes = np.zeros((len(self.players), len(FIELDS), len(deals)), np.int32)
        decks = None
        with Watch(link) as watch:
            for rows, (name, (strategy, rules)) in zip(outcomes, self.players.items(), strict=True):
                if not callable(strategy):
                    decks = _decks(deals) if decks is None else decks
                    watch.on(name, partial(_among, deals))
                    rows[:GIVEN_UP] = self._compiled(name, strategy, deals, decks)
                    continue
                for i, deal in enumerate(deals):
                    if link.stop.is_set():
                        break
                    rows[:, i] = self._plain(name, strategy, Game(deal, rules), watch)
        return outcomes

    def _plain(self, name: str, strategy: Strategy, game: Game, watch: Watch) -> tuple[int, ...]:
        ending = play_out(strategy, name, game, self.seed, self.max_moves, watch)
        # A scored strategy stops only when it is offered no move, which is no choice of its own.
        given_up = ending == "given up" and not isinstance(strategy, Scored)
        return sum(game.view.foundations), len(game.moves), ending == "capped", given_up

    def _compiled(
        self, name: str, table: ScoreTable, deals: Batch, decks: NDArray[np.int8]
    ) -> NDArray[np.int32]:
        """If the strategy fails, the deals are played again one by one, to learn on which."""
        try:
            with exit_as_error(name):
                return table.play(decks, self.seed, np.empty(self.max_moves, np.uint8))
        except StrategyError as error:
            if len(deals) == 1:
                raise StrategyError(str(error), name, as_deal(deals[0])) from None
            for i in range(len(deals)):
                self._compiled(name, table, deals[i : i + 1], decks[i : i + 1])
            raise


def _among(deals: Batch) -> str:
    first, last = (deal_name(as_deal(deal)) for deal in (deals[0], deals[-1]))
    return f"on deal {first}" if len(deals) == 1 else f"on one of the deals from {first} to {last}"


def _decks(deals: Batch) -> NDArray[np.int8]:
    from klondike.kernels.random import shuffled_decks

    if deals.dtype == np.int64:
        return shuffled_decks(np.array(deals))  # a writable copy: Numba compiles for that type
    cards = [[DECK.index(card) for card in as_deal(deal).cards] for deal in deals]
    return np.array(cards, np.int8).reshape(-1, len(DECK))
