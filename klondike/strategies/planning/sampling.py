"""Imagined deals that agree with a view, and the rewards of playing paths out on them."""

import math
from dataclasses import replace
from random import Random

import numpy as np

from klondike.engine.deals import STOCK, Deal
from klondike.engine.moves import Move
from klondike.engine.view import View
from klondike.kernels.cards import TWIN_NUMBER, Ints
from klondike.kernels.lookahead import rollouts
from klondike.kernels.lookahead.lines import Scope, tree_for
from klondike.kernels.lookahead.memo import empty_memo
from klondike.kernels.lookahead.network import load_weights, network_of
from klondike.kernels.search.position import DRAW_STEP, END, ONTO_COLUMN, SETUP, Step, blank, encode

FEW_TURNS = 6  # with this many turn-overs left, lookahead plays as if there were no limit
_SCOPE = Scope(enough=160, broad=300, most=1500)  # of the searches in a rollout
_BATCH = 64  # samples in one call of the kernel, which cannot be interrupted


def few_passes(view: View) -> bool:
    """Does the pass limit count? No card needs more than one turn-over, so one each is plenty.

    Once every card is known, a search may promise a win, and so it heeds any lower limit.
    """
    turns, cards = (view.rules.passes or math.inf) - view.pass_number, len(view.waste + view.stock)
    return turns < cards and (turns < FEW_TURNS or unseen_count(view) <= 1)


def without_free_draws(view: View) -> View:
    """One view for all those that differ only by draws which cost nothing and show nothing."""
    cards = view.waste + view.stock
    if None in cards or few_passes(view):
        return view
    if not len(view.waste) % view.rules.draw:
        view = view._replace(waste=tuple(filter(None, cards)), stock=())
    return view._replace(rules=replace(view.rules, passes=None), pass_number=1, turn_overs=0)


def step_of(move: Move) -> Step:
    if move.card is None:
        return DRAW_STEP
    return TWIN_NUMBER[move.card] + (0 if move.column is None else ONTO_COLUMN)


def unseen_count(view: View) -> int:
    return sum(view.hidden) + view.stock.count(None)


def imagined(view: View) -> Deal:
    """A deal that has the unseen cards, in some order, in the places that the view hides."""
    return view.sample(Random(0)).deal


class Sampler:
    """An endless series of imagined deals, which follows from the unseen cards and the ``rng``."""

    def __init__(self, view: View) -> None:
        unseen = [TWIN_NUMBER[card] for card in View(*view).unknown_cards]
        sample = view.sample(Random(0))
        start = encode(sample.view, sample.deal)
        if not few_passes(view):
            start = start._replace(turns=STOCK)
        hidden = np.isin(start.piles, unseen)
        start.piles[hidden] = unseen  # so that the series does not depend on that first sample
        places, cards = np.argwhere(hidden).copy(), sum(1 << card for card in unseen)
        name = "draw1" if view.rules.draw == 1 else "draw3"  # there are no others
        network = network_of(load_weights(name), load_weights(f"{name}-limited"))
        self.game = rollouts.ImaginedGame(blank(SETUP), start, cards, places, network, empty_memo())
        self._tree, self._done = tree_for(_SCOPE), 0
        # With few passes a rollout goes on longer: a card's move may tell only in the next pass.
        self._decay = 0.8 if few_passes(view) else 0.6

    def rewards(self, paths: list[list[Step]], samples: int, rng: Random) -> Ints:
        """In thousandths of a win: a row for each imagined deal, and a column for each path."""
        if len(self.game.places) < 2 and samples > 1:  # there is only one to imagine
            return self.rewards(paths, 1, rng).repeat(samples, axis=0)
        padded = np.full((len(paths), max(map(len, paths)) + 1), END, np.int64)
        for row, path in zip(padded, paths, strict=True):
            row[: len(path)] = path
        rewards = np.empty((samples, len(paths)), np.int64)
        setting = self.game, _SCOPE, self._tree, self._decay, padded
        for first in range(0, samples, _BATCH):
            part = rewards[first : first + _BATCH]
            rollouts.run_rollouts(*setting, rng.getrandbits(63), self._done, part)
            self._done += len(part)
        return rewards
