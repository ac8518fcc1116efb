"""A deal: where each of the 52 cards lies before the first move."""

from __future__ import annotations

import reprlib
from collections.abc import Iterable
from dataclasses import dataclass, field
from itertools import islice
from pkgutil import resolve_name
from typing import Any, TypeVar

from klondike.engine.cards import BY_SUIT, DECK, Card, cards_home, find_card
from klondike.engine.moves import COLUMNS
from klondike.engine.random import shuffled
from klondike.formats.dealt_cards import STOCK
from klondike.formats.pasted_deals import read_deals
from klondike.formats.pysol_games import pysol_piles
from klondike.support.validation import as_seed

T = TypeVar("T")

# Only a notebook asks for a picture, so the engine runs without the module that paints one.
PAINTER = "klondike.board.rendering.picture:mimebundle"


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

    def __init__(self, columns: Iterable[Iterable[str]], stock: Iterable[str]) -> None:
        piles = [_pile(cards, "a column") for cards in _pile(columns, "the columns")]
        piles.append(_pile(stock, "the stock"))
        if faults := _faults(piles):
            more = f"; and {len(faults) - 6} more" if len(faults) > 6 else ""
            raise ValueError(f"not a deal: {'; '.join(faults[:6])}{more}")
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
        return cls(*pysol_piles(number))

    @classmethod
    def parse(cls, text: str | bytes) -> Deal:
        """Find the deal in a text: PySol's (which ``str`` gives), Solvitaire's or ShootMe's."""
        if not isinstance(text, str | bytes):
            raise TypeError(
                f"Deal.parse takes text, not {reprlib.repr(text)}: "
                "for a file, pass Path(name).read_bytes()"
            )
        try:
            deal, *others = {cls(*piles) for piles in read_deals(text)}
            if others:
                raise ValueError(
                    f"it has {len(others) + 1} different deals; give one deal at a time"
                )
            return deal
        except (TypeError, ValueError) as error:
            cause = str(error).removeprefix("not a deal: ")
            raise ValueError(f"cannot read the deal: {cause}") from None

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

    def _repr_mimebundle_(self, **_: object) -> Any:
        return resolve_name(PAINTER)(self)


@dataclass(frozen=True, kw_only=True, repr=False)
class Position(Deal):
    """The ``deal`` of a game that starts part of the way through: see ``Game.from_position``."""

    hidden: tuple[int, ...]  # how many of each column's cards are face down
    waste: tuple[Card, ...]
    foundations: tuple[int, ...]
    pass_number: int

    @property
    def cards(self) -> tuple[Card, ...]:
        """All 52: the columns, the stock, the waste and the foundations."""
        return (*super().cards, *self.waste, *sorted(cards_home(self.foundations)))

    def __str__(self) -> str:
        tops = [suit[n - 1] for suit, n in zip(BY_SUIT, self.foundations, strict=True) if n]
        piles = {"stock": self.stock, "waste": self.waste, "foundations": tuple(tops)}
        lines = [f"{name} {' '.join(cards) or '--'}" for name, cards in piles.items()]
        for number, (column, hidden) in enumerate(zip(self.columns, self.hidden, strict=True), 1):
            cards = [*(f"<{card}>" for card in column[:hidden]), *column[hidden:]]
            lines.append(f"{number}: {' '.join(cards) or '--'}")
        return "\n".join([f"pass {self.pass_number}", *lines])

    def __repr__(self) -> str:
        return f"Game.from_position({str(self)!r}).deal"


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
