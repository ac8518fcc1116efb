"""The cards that a view does not show."""

from klondike.engine.cards import Card
from klondike.engine.random import shuffled
from klondike.engine.view import View


def unseen_cards(view: View) -> list[Card]:
    """The cards that the player has not seen, even those that typed text named as <KH>."""
    return View(*view).unknown_cards


def guess_waste(view: View, seed: int = 0) -> View:
    """The view with an unseen card in each unknown place of its waste, as parsing leaves them."""
    guesses = iter(shuffled(unseen_cards(view), seed))
    return view._replace(waste=tuple(card or next(guesses) for card in view.waste))
