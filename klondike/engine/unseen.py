"""The cards that a view does not show."""

from itertools import chain

from klondike.engine.cards import DECK, Card
from klondike.engine.chance import shuffled
from klondike.engine.view import View


def unseen_cards(view: View) -> list[Card]:
    seen = {*chain(*view.columns), *view.waste, *view.stock}
    return [card for card in DECK if card not in seen and card.rank > view.height(card.suit)]


def guess_waste(view: View, seed: int = 0) -> View:
    """A parsed view may have unknown cards in its waste. This one has unseen cards in their place."""
    guesses = iter(shuffled(unseen_cards(view), seed))
    return view._replace(waste=tuple(card or next(guesses) for card in view.waste))
