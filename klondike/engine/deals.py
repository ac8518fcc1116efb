"""A deal: where each of the 52 cards lies before the first move."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field

from klondike.engine.cards import DECK, Card
from klondike.engine.chance import shuffled
from klondike.engine.checks import as_seed
from klondike.engine.moves import COLUMNS


@dataclass(frozen=True, init=False)
class Deal:
    """Seven columns of 1 to 7 cards, bottom card first, and a stock of 24, first drawn first."""

    columns: tuple[tuple[Card, ...], ...]
    stock: tuple[Card, ...]
    seed: int | None = field(default=None, compare=False)  # set by from_seed

    def __init__(self, columns: Iterable[Iterable[str]], stock: Iterable[str]) -> None:
        object.__setattr__(self, "columns", tuple(tuple(map(Card, cards)) for cards in columns))
        object.__setattr__(self, "stock", tuple(map(Card, stock)))
        sizes = [len(column) for column in self.columns]
        if sizes != list(range(1, COLUMNS + 1)) or sorted(self.cards) != sorted(DECK):
            counts = Counter(self.cards)
            wrong = [card for card in DECK if counts[card] != 1]
            raise ValueError(f"not a deal: columns of {sizes}, missing or doubled: {wrong}")

    @classmethod
    def from_seed(cls, seed: int) -> Deal:
        """The deal with this number. It is the same on every machine and in every version."""
        seed = as_seed(seed)
        cards = iter(shuffled(DECK, seed))
        columns = [[next(cards) for _ in range(size)] for size in range(1, COLUMNS + 1)]
        deal = cls(columns, stock=cards)
        object.__setattr__(deal, "seed", seed)
        return deal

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


def as_deal(deal: Deal | int) -> Deal:
    """Wherever a deal is wanted, a seed serves."""
    return deal if isinstance(deal, Deal) else Deal.from_seed(deal)
