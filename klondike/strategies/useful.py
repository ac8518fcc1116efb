"""The moves worth considering, each with its facts.

A move is useful if it plays the waste card, sends a card to a foundation, turns one up, splits a
run off a card that can then go to a foundation, or empties a column that a king may yet want. None
of these can be repeated for ever, so a strategy that keeps to them always ends.
"""

from __future__ import annotations

import reprlib
from collections.abc import Callable, Iterator

from klondike.engine.cards import CHILDREN, DECK, KING, KINGS, SUITS, Card
from klondike.engine.lost import within_reach
from klondike.engine.moves import TO_COLUMN, TO_FOUNDATION, Move
from klondike.engine.view import View, foundation_ends
from klondike.strategies.facts import CARDS, MOST_PLAYABLE, RANKS, SOURCES, TARGETS, Covering, Facts

ORDER = {card: i for i, card in enumerate(DECK)}
NEXT_UP = dict(zip(DECK, DECK[4:], strict=False))
QUEENS = DECK[-8:-4]


def useful_moves(view: View) -> dict[Move, Facts]:
    """Moves to a foundation, then to a column, each by card. Of two columns, the left is used."""
    if not isinstance(view, View):
        raise TypeError(f"useful_moves needs a view, such as game.view, not {reprlib.repr(view)}")
    return {option.move: option.facts() for option in options(view)}


def options(view: View) -> list[Option]:
    """The useful moves, in the order of ``useful_moves``."""
    columns, wanted = view.columns, foundation_ends(view.foundations)[0]
    places = _places(view)
    found = list(_waste_options(view, wanted, places))
    for i, column in enumerate(columns):
        if not column:
            continue
        head, top = column[0], column[-1]
        if top in wanted:
            found.append(Option(view, top, i))
        if head in places and (view.hidden[i] or _worth_emptying(view, head)):
            found.append(Option(view, head, i, places[head]))
        for beneath in wanted if head is not top else ():
            if beneath in column and beneath is not top:
                card = column[column.index(beneath) + 1]
                # If the card's new parent could go up too, the run might hop to and fro.
                if card in places and columns[places[card][0]][-1] not in wanted:
                    found.append(Option(view, card, i, places[card]))
    if len(found) > 1:
        found.sort(key=lambda option: (bool(option.targets), ORDER[option.moved]))
    return found


def options_ahead(view: View) -> Iterator[Option]:
    """Each waste move that drawing brings, up to the end of the next pass. All cards are seen."""
    wanted, places = foundation_ends(view.foundations)[0], _places(view)
    playable, cards = {*wanted, *places}, view.waste + view.stock
    if playable.isdisjoint(cards):
        return
    for turned in range(1 if view.last_pass else 2):
        for depth in _depths(view, 0 if turned else len(view.waste)):
            if cards[depth - 1] in playable:
                ahead = view._replace(
                    waste=cards[:depth],  # type: ignore[arg-type]
                    stock=cards[depth:],
                    pass_number=view.pass_number + turned,
                    turn_overs=view.turn_overs + turned,
                )
                yield from _waste_options(ahead, wanted, places)


class Option:
    """A useful move. A fact that takes work is a property here, so only its readers pay."""

    def __init__(
        self, view: View, moved: Card, source: int | None, targets: tuple[int, ...] = ()
    ) -> None:
        self.view, self.moved = view, moved
        self.source = source  # a column, or None for the waste
        self.targets = targets  # the columns that take the card, of which this move is to the first
        self.move = TO_COLUMN[moved][targets[0]] if targets else TO_FOUNDATION[moved]
        self.target_read = False  # has a fact about the target column been read?
        pile = view.waste if source is None else view.columns[source]
        self.beneath = None if pile[0] is moved else pile[pile.index(moved) - 1]

    def to_other_column(self) -> Option:
        return Option(self.view, self.moved, self.source, self.targets[1:])

    def facts(self) -> Facts:
        source, view = self.source, self.view
        hidden = 0 if source is None else view.hidden[source]
        bares = source is not None and not self.beneath
        known = {
            "rules": view.rules,
            "source": SOURCES[source is None],
            "target": TARGETS[not self.targets],
            "rank": RANKS[self.moved.rank],
            "hidden": hidden,
            "reveals": bares and hidden > 0,
            "empties": bares and not hidden,
        }
        return Facts.on_demand(self.__getattribute__, known)

    @property
    def splits(self) -> bool:
        return self.source is not None and bool(self.beneath and self.targets)

    @property
    def last_pass(self) -> bool:
        return self.source is None and self.view.last_pass

    @property
    def needed(self) -> bool:
        height = self.view.height
        return self.moved.rank > 2 and any(height(c.suit) < c.rank for c in CHILDREN[self.moved])

    @property
    def king_waiting(self) -> bool:
        return _king_waiting(self._after_waste() if self.source is None else self.view, self.moved)

    @property
    def opens_reveal(self) -> bool:
        return 1 in self._steps_to_reveal()

    @property
    def leads_to_reveal(self) -> bool:
        return any(self._steps_to_reveal())

    @property
    def playable_after(self) -> int:
        if self.source is not None:
            return 0
        then = self._after_waste()
        return min(len(within_reach(then) & _playable(then)), MOST_PLAYABLE)

    @property
    def playable_later(self) -> bool:
        view = self.view
        later = (
            view.stock[depth - len(view.waste) - 1] for depth in _depths(view, len(view.waste))
        )
        return self.source is None and not _playable(view).isdisjoint(later)

    @property
    def card(self) -> Card:
        return CARDS[self.moved]

    @property
    def uncovers(self) -> Card | None:
        return CARDS[self.beneath] if self.beneath else None

    @property
    def onto(self) -> Card | None:
        run, _ = self._target()
        return CARDS[run[-1]] if run else None

    @property
    def beneath_onto(self) -> Card | None:
        run, _ = self._target()
        return CARDS[run[-2]] if len(run) > 1 else None

    @property
    def onto_hidden(self) -> int:
        return self._target()[1]

    @property
    def onto_length(self) -> int:
        return len(self._target()[0])

    @property
    def foundations(self) -> tuple[int, ...]:
        return self.view.foundations

    @property
    def height(self) -> Callable[[str], int]:
        return self.view.height

    @property
    def covering(self) -> Covering:
        cards = _covering(self.view)
        return Covering(cards.__contains__, lambda: (CARDS[card] for card in cards))

    @property
    def kings(self) -> tuple[Card, ...]:
        waiting = {*_covering(self.view), *self.view.waste, *self.view.stock}
        return tuple(CARDS[king] for king in KINGS if king in waiting)

    @property
    def queens(self) -> tuple[Card, ...]:
        heads = (column[0] for column in self.view.columns if column)
        waiting = {*heads, *self.view.waste, *self.view.stock}
        return tuple(CARDS[queen] for queen in QUEENS if queen in waiting)

    @property
    def empty_columns(self) -> int:
        return self.view.columns.count(())

    @property
    def face_down(self) -> int:
        return sum(self.view.hidden)

    @property
    def unseen(self) -> int:
        return self.view.stock.count(None)

    def _target(self) -> tuple[tuple[Card, ...], int]:
        """The face-up cards of the target column, and how many lie face down."""
        self.target_read = True
        if not self.targets:
            return (), 0
        return self.view.columns[self.targets[0]], self.view.hidden[self.targets[0]]

    def _after_waste(self) -> View:
        view = self.view
        columns, foundations = list(view.columns), list(view.foundations)
        if self.targets:
            columns[self.targets[0]] += (self.moved,)
        else:
            foundations[SUITS.index(self.moved.suit)] += 1
        return view._replace(
            columns=tuple(columns), foundations=tuple(foundations), waste=view.waste[:-1]
        )

    def _steps_to_reveal(self) -> tuple[int, ...]:
        """For each way in which this move may lead to a reveal: in how many more moves, or 0."""
        view, card, beneath = self.view, self.moved, self.beneath
        if self.source is None and self.targets:
            return (_steps_down(view, CHILDREN[card]),)
        if self.source is None:
            return (_steps_up(view, NEXT_UP.get(card)),)
        if not beneath and view.hidden[self.source]:
            return ()
        return (
            _steps_down(view, CHILDREN[beneath] if beneath else KINGS),
            _steps_up(view, beneath if self.targets else NEXT_UP.get(card), beneath),
        )


Places = dict[Card, tuple[int, ...]]


def _places(view: View) -> Places:
    """The columns that would take each card. Empty ones are all alike, so only the first counts."""
    places: Places = {}
    for i, column in enumerate(view.columns):
        if not column:
            if KINGS[0] not in places:
                places.update(dict.fromkeys(KINGS, (i,)))
        elif children := CHILDREN[column[-1]]:
            one, twin = children
            places[one] = places[twin] = (*places[one], i) if one in places else (i,)
    return places


def _waste_options(view: View, wanted: tuple[Card, ...], places: Places) -> Iterator[Option]:
    for card in view.waste[-1:]:
        if card in wanted:
            yield Option(view, card, None)
        if card in places:
            yield Option(view, card, None, places[card])


def _worth_emptying(view: View, head: Card) -> bool:
    return head.rank != KING and (None in view.stock or _king_waiting(view, head))


def _king_waiting(view: View, moved: Card) -> bool:
    waiting = within_reach(view).union(_covering(view))
    return any(king in waiting and king is not moved for king in KINGS)


def _covering(view: View) -> list[Card]:
    """The cards that lie directly on face-down cards, from left to right."""
    return [column[0] for column, hidden in zip(view.columns, view.hidden, strict=True) if hidden]


def _playable(view: View) -> set[Card]:
    """The cards that have a place to go."""
    return {*foundation_ends(view.foundations)[0], *_places(view)}


def _depths(view: View, depth: int) -> list[int]:
    """How many cards the waste holds after each draw of a pass, if it now holds ``depth``."""
    size, step = len(view.waste) + len(view.stock), view.rules.draw
    return [*range(depth + step, size, step), size] if depth < size else []


def _steps_down(view: View, wanted: tuple[Card, ...]) -> int:
    """How many moves to a reveal, building down from a wanted card with seen stock cards, or 0."""
    covering, spare = _covering(view), view.waste + view.stock
    steps = 1
    while wanted:
        if any(card in covering for card in wanted):
            return steps
        wanted = tuple({child for card in wanted if card in spare for child in CHILDREN[card]})
        steps += 1
    return 0


def _steps_up(view: View, card: Card | None, freed: Card | None = None) -> int:
    """How many moves to a reveal, sending up this card and the next of its suit, or 0."""
    at_hand = {freed, *[column[-1] for column in view.columns if column], *view.waste, *view.stock}
    steps = 1
    while card and card in at_hand:
        if card in _covering(view):
            return steps
        card, steps = NEXT_UP.get(card), steps + 1
    return 0
