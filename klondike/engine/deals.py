"""A deal: where each of the 52 cards lies before the first move."""

from __future__ import annotations

import reprlib
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import TypeVar

from klondike.engine.cards import DECK, Card, find_card
from klondike.engine.chance import shuffled
from klondike.engine.checks import as_seed, whole_number
from klondike.engine.formats import STOCK, pysol_layout, read_layout
from klondike.engine.moves import COLUMNS

T = TypeVar("T")


@dataclass(frozen=True, init=False)
class Deal:
    """Seven columns of 1 to 7 cards, bottom card first, and a stock of 24, first drawn first."""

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
        columns = [[next(cards) for _ in range(size)] for size in range(1, COLUMNS + 1)]
        deal = cls(columns, stock=cards)
        object.__setattr__(deal, "seed", seed)
        return deal

    @classmethod
    def from_pysol(cls, number: int) -> Deal:
        """The deal of PySolFC's Klondike game with this number."""
        accepted = "a whole number from 1 up, of at most 20 digits"
        return cls(*pysol_layout(whole_number(number, "a PySol number", 1, 10**20 - 1, accepted)))

    @classmethod
    def parse(cls, text: str | bytes) -> Deal:
        """Read PySol's board text (which ``str`` gives), Solvitaire's JSON or ShootMe's digits."""
        if not isinstance(text, str | bytes):
            raise TypeError(
                f"Deal.parse takes text, not {reprlib.repr(text)}: "
                "for a file, pass Path(name).read_bytes()"
            )
        try:
            return cls(*read_layout(text))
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
            faults.append(f"{name} has {len(pile)} card{'s' * (len(pile) != 1)}, not {size}")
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


def as_deal(deal: Deal | int) -> Deal:
    """Wherever a deal is wanted, a seed serves."""
    return deal if isinstance(deal, Deal) else Deal.from_seed(deal)
