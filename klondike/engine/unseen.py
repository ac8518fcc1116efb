"""The cards that a view does not show."""

from itertools import chain

from klondike.engine.cards import DECK, Card
from klondike.engine.random import shuffled
from klondike.engine.view import View


def unseen_cards(view: View) -> list[Card]:
    seen = {*chain(*view.columns), *view.waste, *view.stock}
    return [card for card in DECK if card not in seen and card.rank > view.height(card.suit)]


def guess_waste(view: View, seed: int = 0) -> View:
    """The view with an unseen card in each unknown place of its waste, as parsing leaves them."""
    guesses = iter(shuffled(unseen_cards(view), seed))
    return view._replace(waste=tuple(card or next(guesses) for card in view.waste))
