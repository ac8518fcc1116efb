"""What follows from the columns and the foundations, and so is not changed by a draw."""

from functools import lru_cache
from itertools import pairwise

from klondike.engine.cards import CHILDREN, KING, KINGS, Card
from klondike.engine.view import View, foundation_ends

ColumnMove = tuple[Card, Card | None, int, tuple[int, ...]]  # card, beneath, source, targets


class Tableau:
    def __init__(
        self,
        columns: tuple[tuple[Card, ...], ...],
        hidden: tuple[int, ...],
        foundations: tuple[int, ...],
    ) -> None:
        self.wanted = wanted = frozenset(foundation_ends(foundations)[0])
        self.places = places = _places(columns)
        self.playable = wanted.union(places)
        self.tops: set[Card] = set()
        self.covering: dict[Card, int] = {}  # the cards on face-down cards, with their columns
        self.moves: list[ColumnMove] = []
        self.emptying: list[ColumnMove] = []  # useful only if a king may want the column
        for i, column in enumerate(columns):
            if not column:
                continue
            head, top = column[0], column[-1]
            self.tops.add(top)
            if hidden[i]:
                self.covering[head] = i
            if head in places and (hidden[i] or head.rank != KING):
                (self.moves if hidden[i] else self.emptying).append((head, None, i, places[head]))
            if wanted.isdisjoint(column):
                continue
            if top in wanted:
                self.moves.append((top, column[-2] if len(column) > 1 else None, i, ()))
            for beneath, card in pairwise(column):
                # If the card's new parent could go up too, the run might hop to and fro.
                twin = columns[places[card][0]][-1] if card in places else None
                if beneath in wanted and twin and twin not in wanted:
                    self.moves.append((card, beneath, i, places[card]))


_remembered = lru_cache(maxsize=16)(Tableau)


def tableau_of(view: View) -> Tableau:
    return _remembered(view.columns, view.hidden, view.foundations)


def _places(columns: tuple[tuple[Card, ...], ...]) -> dict[Card, tuple[int, ...]]:
    """The columns that would take each card. Empty ones are all alike, so only the first counts."""
    places: dict[Card, tuple[int, ...]] = {}
    for i, column in enumerate(columns):
        if not column:
            if KINGS[0] not in places:
                places.update(dict.fromkeys(KINGS, (i,)))
        elif children := CHILDREN[column[-1]]:
            one, twin = children
            places[one] = places[twin] = (*places[one], i) if one in places else (i,)
    return places
