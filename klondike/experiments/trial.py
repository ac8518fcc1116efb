"""What a worker does for ``compare``: every strategy plays a batch of deals."""

from __future__ import annotations

import threading
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from klondike.engine.cards import DECK
from klondike.engine.deals import as_deal
from klondike.engine.game import Game
from klondike.engine.rules import Rules
from klondike.experiments.batches import Batch
from klondike.strategies.playing import Strategy, play_out

if TYPE_CHECKING:  # a worker that plays no scored strategy need not load Numba
    from klondike.strategies.tables import ScoreTable


@dataclass(frozen=True)
class Trial:
    players: dict[str, Strategy | ScoreTable]
    rules: Rules
    seed: int
    max_moves: int

    def __call__(self, deals: Batch, stop: threading.Event | None = None) -> NDArray[np.int32]:
        """Indexed by strategy, then by (cards on the foundations, moves, capped), then by deal."""
        outcomes = np.empty((len(self.players), 3, len(deals)), np.int32)
        decks = None
        for rows, (name, player) in zip(outcomes, self.players.items(), strict=True):
            if callable(player):
                for i, deal in enumerate(deals):
                    game = Game(deal, self.rules)
                    capped = play_out(player, name, game, self.seed, self.max_moves)
                    rows[:, i] = sum(game.view.foundations), len(game.moves), capped
            else:
                decks = _decks(deals) if decks is None else decks
                rows[:] = player.play(decks, self.seed, np.empty(self.max_moves, np.uint8))
        return outcomes


def _decks(deals: Batch) -> NDArray[np.int8]:
    from klondike.kernels.chance import shuffled_decks

    if deals.dtype == np.int64:
        return shuffled_decks(np.array(deals))  # a writable copy: Numba compiles for that type
    cards = [[DECK.index(card) for card in as_deal(deal).cards] for deal in deals]
    return np.array(cards, np.int8).reshape(-1, len(DECK))
