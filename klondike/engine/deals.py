"""A deal: where each of the 52 cards lies before the first move."""

from __future__ import annotations

import reprlib
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from itertools import islice
from typing import TYPE_CHECKING, TypeVar

from klondike.engine.cards import DECK, Card, cards_home, find_card
from klondike.engine.moves import COLUMNS
from klondike.engine.printing import as_lines
from klondike.engine.random import shuffled
from klondike.engine.rules import Rules, as_rules
from klondike.support.validation import as_seed

if TYPE_CHECKING:
    from klondike.engine.view import View

T = TypeVar("T")

STOCK = 24  # cards


@dataclass(frozen=True, init=False)
class Deal:
    """Seven columns of 1 to 7 cards, bottom card first, and a stock of 24, first drawn first.

    A deal never changes, and a notebook shows it as a picture. ``seed`` is its number, if any.

    >>> deal = klondike.Deal.from_seed(7)
    >>> deal.columns[2], deal.stock[:3]
    ((5H, JD, 6H), (4C, 3H, AS))
    >>> klondike.Deal.parse(str(deal)) == deal
    True
    """

    columns: tuple[tuple[Card, ...], ...]
    stock: tuple[Card, ...]
    seed: int | None = field(default=None, compare=False)  # set by from_seed
    stated_rules: tuple[tuple[str, object], ...] = field(default=(), compare=False)  # by parse
    other_lines: tuple[str, ...] = field(default=(), compare=False)  # that parse did not follow

    def __init__(self, columns: Iterable[Iterable[str]], stock: Iterable[str]) -> None:
        piles = [_pile(cards, "a column") for cards in _pile(columns, "the columns")]
        piles.append(_pile(stock, "the stock"))
        if faults := _faults(piles):
            more = f"; and {len(faults) - 6} more" if len(faults) > 6 else ""
            raise ValueError("; ".join(faults[:6]) + more)
        object.__setattr__(self, "columns", tuple(tuple(map(Card, pile)) for pile in piles[:-1]))
        object.__setattr__(self, "stock", tuple(map(Card, piles[-1])))

    @classmethod
    def from_seed(cls, seed: int) -> Deal:
        """The deal with this number. It is the same on every machine and in every version."""
        seed = as_seed(seed)
        cards = iter(shuffled(DECK, seed))
        columns = tuple([tuple(islice(cards, size)) for size in range(1, COLUMNS + 1)])
        deal = object.__new__(cls)  # a shuffle needs no checking
        vars(deal).update(columns=columns, stock=tuple(cards), seed=seed)
        return deal

    @classmethod
    def from_pysol(cls, number: int | str) -> Deal:
        """The deal of PySolFC's Klondike game with this number, such as 24 or "#ms24"."""
        from klondike.formats.pysol_games import pysol_piles

        return cls(*pysol_piles(number))

    @classmethod
    def parse(cls, text: str | bytes) -> Deal:
        """Find the deal in a text: PySol's (which ``str`` gives), Solvitaire's or ShootMe's.

        Rules that the text mentions, such as "draw 3", go in ``stated_rules``. The deal then
        refuses to be played under others. Lines with words that are not understood go in
        ``other_lines``. They may state rules too, so such a deal must be given its ``rules``.
        """
        from klondike.formats.pasted_deals import read_deal

        if not isinstance(text, str | bytes):
            raise TypeError(
                f"Deal.parse takes text, not {reprlib.repr(text)}: "
                "for a file, pass Path(name).read_bytes()"
            )
        try:
            return read_deal(text)
        except (TypeError, ValueError) as error:
            raise ValueError(f"cannot read the deal: {error}") from None

    @property
    def cards(self) -> tuple[Card, ...]:
        """All 52: column by column, then the stock."""
        return (*(card for column in self.columns for card in column), *self.stock)

    def __str__(self) -> str:
        lines = [["Talon:", *self.stock]]
        lines += [[*(f"<{card}>" for card in column[:-1]), column[-1]] for column in self.columns]
        return "\n".join(" ".join(line) for line in lines)

    def __repr__(self) -> str:
        if self.seed is None:
            return f"Deal.parse({str(self)!r})"
        return f"Deal.from_seed({self.seed})"

    def _repr_mimebundle_(self, **_: object) -> dict[str, str]:
        from klondike.board.rendering.picture import mimebundle

        return mimebundle(self)


@dataclass(frozen=True, kw_only=True, repr=False)
class StartPosition(Deal):
    """The ``deal`` of a game that starts part of the way through: see ``Game.from_position``.

    Like any deal, it is the same one under all rules, so that games under two sets can be paired.
    """

    view: View = field(compare=False)  # what the player knows at the start, with the rules
    _view_without_rules: tuple[object, ...] = field(init=False)

    def __post_init__(self) -> None:
        object.__setattr__(self, "_view_without_rules", self.view[1:])

    @property
    def cards(self) -> tuple[Card, ...]:
        """All 52: the columns, the stock, the waste and the foundations."""
        return (*super().cards, *self.view.waste, *sorted(cards_home(self.view.foundations)))

    def under(self, rules: Rules) -> StartPosition:
        """The same cards, to be played under these rules."""
        if rules.passes and self.view.pass_number > rules.passes:
            trip = self.view.pass_number
            raise ValueError(f"the position is in pass {trip}, too late for {rules}")
        if rules == self.view.rules:
            return self
        return replace(self, view=self.view._replace(rules=rules))

    def __str__(self) -> str:
        return as_lines(self.view, still_face_down(self, self.view))

    def __repr__(self) -> str:
        return f"Game.from_position({str(self)!r}).deal"


def still_face_down(deal: Deal, view: View) -> list[tuple[Card, ...]]:
    """The cards of each column, and then of the stock, that the player has yet to see."""
    columns = [column[:n] for column, n in zip(deal.columns, view.hidden, strict=True)]
    return [*columns, deal.stock[len(deal.stock) - view.stock.count(None) :]]


def rules_for(deal: Deal, rules: Rules | None) -> Rules:
    """The rules to play a deal under: those given, or else a position's own, or the usual ones."""
    if isinstance(deal, StartPosition):  # ``under`` refuses rules whose last pass is over
        return deal.view.rules if rules is None else deal.under(as_rules(rules)).view.rules
    used = as_rules(rules)
    if any(getattr(used, name) != value for name, value in deal.stated_rules):
        stated = ", ".join(f"{name}={value!r}" for name, value in deal.stated_rules)
        raise ValueError(
            f"the deal's text says {stated}, but the rules in use are {used}. "
            f"Give rules=Rules({stated}), or take those words out of the text"
        )
    if rules is None and deal.other_lines:
        raise ValueError(
            f"the line {deal.other_lines[0][:80]!r} beside the deal may state rules. Give them, as "
            "in rules=Rules(draw=3). If it states none, start it with 'title:'"
        )
    return used


def _pile(items: Iterable[T], name: str) -> tuple[T, ...]:
    if isinstance(items, str | dict | set) or not isinstance(items, Iterable):
        raise TypeError(f"{name} must be a list, not {reprlib.repr(items)}")
    return tuple(items)


def _faults(piles: list[tuple[str, ...]]) -> list[str]:
    """All that keeps these columns and stock from being a deal, each with its place."""
    count = len(piles) - 1
    faults = [] if count == COLUMNS else [f"there must be {COLUMNS} columns, not {count}"]
    places: dict[Card, tuple[int, str]] = {}
    for number, pile in enumerate(piles, 1):
        name, size = (f"column {number}", number) if number <= count else ("the stock", STOCK)
        if len(pile) != size and count == COLUMNS:
            cards = "1 card" if len(pile) == 1 else f"{len(pile)} cards"
            faults.append(f"{name} has {cards}, not {size}")
        for i, text in enumerate(pile, 1):
            card = find_card(text)
            if card is None:
                faults.append(f"{reprlib.repr(text)} (card {i} of {name}) is not a card")
            elif card in places:
                first = "card {} of {}".format(*places[card])
                faults.append(f"{card} is there twice ({first}, and card {i} of {name})")
            else:
                places[card] = i, name
    return faults + [f"{card} is missing" for card in DECK if card not in places]


def as_deal(deal: Deal | int | str | bytes) -> Deal:
    """Wherever a deal is wanted, a seed or the deal's text serves."""
    if isinstance(deal, Deal):
        return deal
    if isinstance(deal, str | bytes) and len(deal) >= 2 * len(DECK):
        return Deal.parse(deal)
    return Deal.from_seed(as_seed(deal))  # which refuses short text, such as "7" or a file's name
