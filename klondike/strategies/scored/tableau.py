"""What follows from the columns and the foundations, and so is not changed by a draw."""

from functools import cached_property, lru_cache
from itertools import pairwise

from klondike.engine.cards import Card
from klondike.engine.rules import Rules
from klondike.engine.view import View, foundation_ends

Columns = tuple[tuple[Card, ...], ...]
ColumnMove = tuple[Card, Card | None, int, tuple[int, ...]]  # card, beneath, source, targets


class Tableau:
    """The cards that have somewhere to go, and the useful moves out of the columns."""

    def __init__(
        self, rules: Rules, columns: Columns, hidden: tuple[int, ...], foundations: tuple[int, ...]
    ) -> None:
        self.columns = columns
        self.wanted = wanted = frozenset(foundation_ends(foundations)[0])
        self.places = places = places_in(columns, rules)
        self.playable = wanted.union(places)
        self.covering: dict[Card, int] = {}  # the cards on face-down cards, with their columns
        self.moves: list[ColumnMove] = []
        self.emptying: list[ColumnMove] = []  # useful only if a card may want the space
        for i, column in enumerate(columns):
            if not column:
                continue
            head = column[0]
            if hidden[i]:
                self.covering[head] = i
                if head in places:
                    self.moves.append((head, None, i, places[head]))
            elif head in places and columns[places[head][0]]:  # not from one space to another
                # Where any card fills a space, a split could bring the run straight back.
                targets = self._lasting_places(head) if rules.spaces == "any" else places[head]
                if targets := tuple(target for target in targets if columns[target]):
                    self.emptying.append((head, None, i, targets))
            if wanted.isdisjoint(column):
                continue
            if column[-1] in wanted:
                self.moves.append((column[-1], column[-2] if len(column) > 1 else None, i, ()))
            for beneath, card in pairwise(column if rules.split_runs else ()):
                if beneath in wanted and (targets := self._lasting_places(card)):
                    self.moves.append((card, beneath, i, targets))

    @cached_property
    def tops(self) -> set[Card]:
        return {column[-1] for column in self.columns if column}

    def _lasting_places(self, card: Card) -> tuple[int, ...]:
        """Not onto a card that could go up, or the run might be split off again, to and fro."""
        places = self.places.get(card, ())
        return tuple(i for i in places if self.wanted.isdisjoint(self.columns[i][-1:]))


_remembered = lru_cache(maxsize=16)(Tableau)


def tableau_of(view: View) -> Tableau:
    return _remembered(view.rules, view.columns, view.hidden, view.foundations)


def places_in(columns: Columns, rules: Rules) -> dict[Card, tuple[int, ...]]:
    """The columns that would take each card, from the left, and then the first empty one."""
    places: dict[Card, tuple[int, ...]] = {}
    children = rules.children
    for i, column in enumerate(columns):
        for card in children[column[-1]] if column else ():
            places[card] = (*places[card], i) if card in places else (i,)
    if not all(columns):
        space = (columns.index(()),)
        for card in rules.space_fillers:
            places[card] = places.get(card, ()) + space
    return places
