"""The moves worth considering, each with its facts.

A move is useful if it plays the waste card, sends a card to a foundation, turns one up, splits a
run off a card that can then go to a foundation, or empties a column that a card may yet want. None
of these can be repeated for ever, so a strategy that keeps to them always ends.
"""

from __future__ import annotations

import math
import reprlib
from collections.abc import Callable, Collection, Iterator
from typing import Any

from klondike.engine.cards import DECK, KINGS, Card
from klondike.engine.dead_ends import within_reach
from klondike.engine.moves import TO_COLUMN, TO_FOUNDATION, Move
from klondike.engine.rules import Rules
from klondike.engine.view import View
from klondike.strategies.scored.facts import (
    CARDS,
    MOST_PLAYABLE,
    RANKS,
    SOURCES,
    TARGETS,
    Covering,
    Facts,
    Heights,
    facts_on_demand,
)
from klondike.strategies.scored.tableau import Tableau, places_in, tableau_of

ORDER = {card: i for i, card in enumerate(DECK)}
NEXT_UP = dict(zip(DECK, DECK[4:], strict=False))
QUEENS = DECK[-8:-4]


def useful_moves(view: View) -> dict[Move, Facts]:
    """The moves that a scored strategy chooses from, each with its ``Facts``.

    Moves to a foundation come first. A card that fits several columns goes to the leftmost that
    is not empty.

    >>> moves = klondike.useful_moves(klondike.Game(1).view)
    >>> [(move, facts.reveals) for move, facts in moves.items()]
    [(TD>6, True)]
    """
    if not isinstance(view, View):
        raise TypeError(f"useful_moves needs a view, such as game.view, not {reprlib.repr(view)}")
    return {option.move: option.facts() for option in options(view)}


def options(view: View) -> list[Option]:
    """The useful moves, in the order of ``useful_moves``."""
    tableau = tableau_of(view)
    found = [Option(view, tableau, *move) for move in tableau.moves]
    if tableau.emptying and (
        None in view.stock or _waiting(view, tableau, view.rules.space_fillers)
    ):
        found += [Option(view, tableau, *move) for move in tableau.emptying]
    if view.waste and view.waste[-1] in tableau.playable:
        found += _waste_options(view, tableau)
    if len(found) > 1:
        found.sort(key=lambda option: (bool(option.targets), ORDER[option.moved]))
    return found


def options_ahead(view: View) -> Iterator[Option]:
    """Each waste move that drawing brings, up to the end of the next pass. All cards are seen."""
    tableau = tableau_of(view)
    rules, columns, hidden, stock, waste, foundations, pass_number, turn_overs, best = view
    talon: tuple[Any, ...] = waste + stock
    for turned in range(1 if view.last_pass else 2):
        for depth in _depths(view, 0 if turned else len(waste)):
            if talon[depth - 1] in tableau.playable:
                stock, waste = talon[depth:], talon[:depth]
                counts = pass_number + turned, turn_overs + turned, best
                ahead = View(rules, columns, hidden, stock, waste, foundations, *counts)
                yield from _waste_options(ahead, tableau)


def _waste_options(view: View, tableau: Tableau) -> Iterator[Option]:
    card, beneath = view.waste[-1], view.waste[-2] if len(view.waste) > 1 else None
    if card in tableau.wanted:
        yield Option(view, tableau, card, beneath, None, ())
    if card in tableau.places:
        yield Option(view, tableau, card, beneath, None, tableau.places[card])


class Option:
    """A useful move. A fact that takes work is a property here, so only its readers pay."""

    def __init__(
        self,
        view: View,
        tableau: Tableau,
        moved: Card,
        beneath: Card | None,
        source: int | None,
        targets: tuple[int, ...],
    ) -> None:
        self.view, self.tableau, self.moved, self.beneath = view, tableau, moved, beneath
        self.source = source  # a column, or None for the waste
        self.targets = targets  # the columns that take the card, of which this move is to the first
        self.move = TO_COLUMN[moved][targets[0]] if targets else TO_FOUNDATION[moved]
        self.target_read = False  # has a fact about the target column been read?
        self._steps: tuple[int, ...] | None = None

    def to_other_column(self) -> Option:
        others = self.targets[1:]
        return Option(self.view, self.tableau, self.moved, self.beneath, self.source, others)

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
        return facts_on_demand(self.__getattribute__, known)

    @property
    def splits(self) -> bool:
        return self.source is not None and bool(self.beneath and self.targets)

    @property
    def last_pass(self) -> bool:
        return self.source is None and self.view.last_pass

    @property
    def needed(self) -> bool:
        (clubs, diamonds, hearts, spades), rank = self.view.foundations, self.moved.rank
        lowest = min(diamonds, hearts) if self.moved.suit in "CS" else min(clubs, spades)
        return rank > 2 and lowest < rank - 1

    @property
    def king_waiting(self) -> bool:
        view = self._without_card() if self.source is None else self.view
        return _waiting(view, self.tableau, set(KINGS) - {self.moved})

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
        if self.targets:
            columns = list(self.view.columns)
            columns[self.targets[0]] += (self.moved,)
            playable = {*self.tableau.wanted, *places_in(tuple(columns), self.view.rules)}
        else:
            playable = {*self.tableau.playable, NEXT_UP.get(self.moved, self.moved)}
        return min(len(within_reach(self._without_card()) & playable), MOST_PLAYABLE)

    @property
    def playable_later(self) -> bool:
        talon, depth = self.view.waste + self.view.stock, len(self.view.waste)
        later = [talon[ahead - 1] for ahead in _depths(self.view, depth)]
        return self.source is None and not self.tableau.playable.isdisjoint(later)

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
        return Heights(self.view.foundations)

    @property
    def height(self) -> Callable[[str], int]:
        return self.view.height

    @property
    def covering(self) -> Covering:
        cards = self.tableau.covering
        return Covering(cards.__contains__, lambda: (CARDS[card] for card in cards))

    @property
    def kings(self) -> tuple[Card, ...]:
        waiting = {*self.tableau.covering, *self.view.waste, *self.view.stock}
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

    @property
    def passes_left(self) -> float:
        return (self.view.rules.passes or math.inf) - self.view.pass_number

    def _target(self) -> tuple[tuple[Card, ...], int]:
        """The face-up cards of the target column, and how many lie face down."""
        self.target_read = True
        if not self.targets:
            return (), 0
        return self.view.columns[self.targets[0]], self.view.hidden[self.targets[0]]

    def _without_card(self) -> View:
        """The view with the card gone from the waste, for finding what is then within reach."""
        return self.view._replace(waste=self.view.waste[:-1])

    def _steps_to_reveal(self) -> tuple[int, ...]:
        """For each way in which this move may lead to a reveal: in how many more moves, or 0."""
        if self._steps is None:
            card, beneath, tableau, rules = self.moved, self.beneath, self.tableau, self.view.rules
            spare = {*self.view.waste, *self.view.stock}
            if self.source is None and self.targets:
                self._steps = (_steps_down(tableau, spare, rules.children[card], rules),)
            elif self.source is None:
                self._steps = (_steps_up(tableau, spare, NEXT_UP.get(card)),)
            elif card in tableau.covering:
                self._steps = ()
            else:
                next_up = beneath if self.targets else NEXT_UP.get(card)
                opened = rules.children[beneath] if beneath else rules.space_fillers
                down = _steps_down(tableau, spare, opened, rules)
                self._steps = down, _steps_up(tableau, {beneath, *spare}, next_up)
        return self._steps


def _waiting(view: View, tableau: Tableau, cards: Collection[Card]) -> bool:
    """Does one of these cards cover face-down cards, or can drawing reach one?"""
    return not within_reach(view).union(tableau.covering).isdisjoint(cards)


def _depths(view: View, depth: int) -> list[int]:
    """How many cards the waste holds after each draw of a pass, if it now holds ``depth``."""
    size, step = len(view.waste) + len(view.stock), view.rules.draw
    return [*range(depth + step, size, step), size] if depth < size else []


def _steps_down(
    tableau: Tableau, spare: set[Card | None], wanted: Collection[Card], rules: Rules
) -> int:
    """How many moves to a reveal, building down from a wanted card with spare cards, or 0."""
    steps = 1
    while wanted and tableau.covering.keys().isdisjoint(wanted):
        wanted = {child for card in wanted if card in spare for child in rules.children[card]}
        steps += 1
    return steps if wanted else 0


def _steps_up(tableau: Tableau, spare: set[Card | None], card: Card | None) -> int:
    """How many moves to a reveal, sending up this card and the next of its suit, or 0."""
    steps = 1
    while card and (card in tableau.tops or card in spare):
        if card in tableau.covering:
            return steps
        card, steps = NEXT_UP.get(card), steps + 1
    return 0
