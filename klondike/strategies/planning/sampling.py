"""Imagined deals that agree with a view, and the rewards of playing paths out on them."""

import math
from dataclasses import replace
from random import Random
from typing import NamedTuple

import numpy as np

from klondike.engine.cards import DECK
from klondike.engine.deals import Deal
from klondike.engine.moves import Move
from klondike.engine.unseen import guess_waste, unseen_cards
from klondike.engine.view import View
from klondike.kernels.cards import TWIN_NUMBER, Ints
from klondike.kernels.lookahead import SUPPORTED_RULES, rollouts
from klondike.kernels.lookahead.lines import FEW_TURNS, Scope, tree_for
from klondike.kernels.lookahead.memo import empty_memo
from klondike.kernels.lookahead.network import load_weights, network_of
from klondike.kernels.search.position import DRAW_STEP, END, ONTO_COLUMN, SETUP, Step, blank, encode


class Settings(NamedTuple):
    """How imagined games are played, and how far the evaluation is believed beside them."""

    scope: Scope
    decay: float  # see the kernel's rollout
    weight: int  # a line's evaluation counts for as much as this many samples
    error: int  # and may be off by about this many thousandths


# The network knows nothing of pass limits, so under one a rollout goes on to the end.
FREE = Settings(Scope(enough=160, broad=300, most=1500), decay=0.6, weight=6, error=50)
LIMITED = Settings(Scope(enough=40, broad=300, most=1500), decay=1.0, weight=40, error=200)
_BATCH = 64  # samples in one call of the kernel, which cannot be interrupted


def _turns_left(view: View) -> float:
    return (view.rules.passes or math.inf) - view.pass_number


def limited(view: View) -> bool:
    """No card needs more than one turn-over, so one for each is as good as no limit."""
    return _turns_left(view) < len(view.waste + view.stock)


def few_passes(view: View) -> bool:
    return limited(view) and _turns_left(view) < FEW_TURNS


def without_free_draws(view: View) -> View:
    """One view for all those that differ only by draws which cost nothing and show nothing."""
    cards = view.waste + view.stock
    if None in cards or limited(view):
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
    unseen = unseen_cards(view)
    secret, known = iter(unseen), (card for card in DECK if card not in unseen)
    columns = [
        [next(secret if row < hidden else known) for row in range(i + 1)]
        for i, hidden in enumerate(view.hidden)
    ]
    return Deal(columns, [*known, *secret])


class Sampler:
    """An endless series of imagined deals, which follows from the unseen cards and the ``rng``."""

    def __init__(self, view: View) -> None:
        view.rules.require(SUPPORTED_RULES, "lookahead")
        unseen, whole = [TWIN_NUMBER[card] for card in unseen_cards(view)], guess_waste(view)
        start = encode(whole, imagined(whole))
        network = network_of(load_weights(1 if view.rules.draw == 1 else 3))  # there are no others
        places = np.ascontiguousarray(np.argwhere(np.isin(start.piles, unseen)))
        secret = sum(1 << card for card in unseen)
        self.game = rollouts.ImaginedGame(
            blank(SETUP), start, secret, places, network, empty_memo()
        )
        self.settings = LIMITED if limited(view) else FREE
        self._tree, self._done = tree_for(self.settings.scope), 0

    def rewards(self, paths: list[list[Step]], samples: int, rng: Random) -> Ints:
        """In thousandths of a win: a row for each imagined deal, and a column for each path."""
        if len(self.game.places) < 2 and samples > 1:  # there is only one to imagine
            return self.rewards(paths, 1, rng).repeat(samples, axis=0)
        padded = np.full((len(paths), max(map(len, paths)) + 1), END, np.int64)
        for row, path in zip(padded, paths, strict=True):
            row[: len(path)] = path
        rewards = np.empty((samples, len(paths)), np.int64)
        setting = self.game, self.settings.scope, self._tree, self.settings.decay, padded
        for first in range(0, samples, _BATCH):
            part = rewards[first : first + _BATCH]
            rollouts.run_rollouts(*setting, rng.getrandbits(63), self._done, part)
            self._done += len(part)
        return rewards
