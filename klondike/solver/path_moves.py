"""From a search's path to the engine's moves, with the draws and hops that it leaves out."""

from collections.abc import Callable, Iterable, Iterator

from klondike.engine.cards import Card
from klondike.engine.deals import Deal
from klondike.engine.moves import DRAW, TO_COLUMN, TO_FOUNDATION, Move
from klondike.engine.view import View, after
from klondike.kernels.cards import TWIN_DECK
from klondike.kernels.search.position import DRAW_STEP, ONTO_COLUMN, Step

Preference = Callable[[Card], int]


def card_moved(step: Step) -> Card | None:
    return None if step == DRAW_STEP else TWIN_DECK[step % ONTO_COLUMN]


def to_moves(
    view: View, deal: Deal, path: Iterable[Step], prefer: Preference = lambda _: 0
) -> Iterator[tuple[Move, View]]:
    """Each move, with the view after it.

    Given a choice of twins, a card covers the one that ``prefer`` ranks higher, or else the left.
    """
    for step in path:
        while True:
            move = _towards(view, step, prefer)
            view = after(view, move, deal)
            yield move, view
            if move.card == card_moved(step):
                break


def winning_moves(view: View, deal: Deal, path: list[Step]) -> list[Move]:
    """A winning path as moves. Given a choice of twins, they cover the one that stays longer."""
    last_moved = {card_moved(step): i for i, step in enumerate(path)}
    return [move for move, _ in to_moves(view, deal, path, last_moved.__getitem__)]


def _towards(view: View, step: Step, prefer: Preference) -> Move:
    """The step's own move, or one that has to come first."""
    card = card_moved(step)
    if card is None or not _at_hand(view, card):
        return DRAW
    if step < ONTO_COLUMN:
        column = next((column for column in view.columns if card in column[:-1]), None)
        if column is None:
            return TO_FOUNDATION[card]
        card = column[column.index(card) + 1]  # what lies on it hops to its twin
    places = {i: pile[-1] for i, pile in enumerate(view.columns) if pile and card.fits_on(pile[-1])}
    if not places:  # a king
        return TO_COLUMN[card][view.columns.index(())]
    return TO_COLUMN[card][max(places, key=lambda i: prefer(places[i]))]


def _at_hand(view: View, card: Card) -> bool:
    in_play = view.column_of(card) is not None or card.rank <= view.height(card.suit)
    return in_play or card in view.waste[-1:]
