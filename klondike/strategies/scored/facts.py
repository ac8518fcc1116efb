"""What a scored strategy is told about a move."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Set
from dataclasses import InitVar, dataclass, field, fields
from functools import partial
from itertools import product
from typing import TYPE_CHECKING, Any, Literal

from klondike.engine.cards import ACE, DECK, KING, Card
from klondike.engine.rules import Rules
from klondike.engine.view import View
from klondike.support.typos import warn_on_typos

MOST_PLAYABLE = 3

Lookup = Callable[[str], Any]  # from the name of a fact to its value


class NoPosition(ValueError):
    """An open fact was read from Facts that were built by hand."""


def refuse_as_key(_: object) -> int:
    """A stored answer would hide which facts it rests on, and be given for other cards."""
    raise TypeError(
        "a scored function's move, or its text, cannot be the key of a cache, a dict or a set. Use "
        "the facts that you need, as in helper(move.card, move.onto) or table[move.rank]"
    )


class _Text(str):
    __hash__ = refuse_as_key


@dataclass(frozen=True, eq=False, repr=False)
class Facts:
    """Facts about one useful move. The player can work out every one from the view.

    The fields are the *core facts*, and they alone are printed. They have so few combinations that
    a strategy can be asked about all of them. The *open facts* tell of particular cards, and may
    grow in number: each costs nothing until it is read. An object equals only itself.
    """

    rules: Rules
    source: Literal["waste", "column"]
    target: Literal["column", "foundation"]
    rank: int  # of the card moved: 1 for an ace, up to 13 for a king
    needed: bool  # a card that could lie on this one is not on its foundation yet (aces aside)
    king_waiting: bool  # another king covers face-down cards, or drawing can reach one
    opens_reveal: bool  # it makes a place for a card that covers face-down cards
    leads_to_reveal: bool  # the same, at once or after building on with cards already seen

    # Of a move from a column:
    hidden: int = 0  # the face-down cards in that column
    reveals: bool = False  # it turns one up
    empties: bool = False  # it leaves the column empty
    splits: bool = False  # it moves part of a run, off a card that can then go up

    # Of a move from the waste:
    playable_after: int = 0  # seen stock cards that can be reached and played after it; 3 at most
    playable_later: bool = False  # if it is skipped, a seen card later in this pass can be played
    last_pass: bool = False  # the waste cannot be turned over again

    _lookup: InitVar[Lookup | None] = None  # no field, yet dataclasses.replace hands it on

    if TYPE_CHECKING:  # the open facts
        card: Card = field(init=False)  # the card moved
        uncovers: Card | None = field(init=False)  # the face-up card that lay beneath it

        onto: Card | None = field(init=False)  # None for a foundation or an empty column
        beneath_onto: Card | None = field(init=False)  # the face-up card that onto lies on
        onto_hidden: int = field(init=False)  # the face-down cards in the target column
        onto_length: int = field(init=False)  # and its face-up cards

        foundations: tuple[int, ...] = field(init=False)  # as the view's
        height: Callable[[str], int] = field(init=False)  # as the view's
        covering: Covering = field(init=False)  # the cards that lie directly on face-down cards
        kings: tuple[Card, ...] = field(init=False)  # in sight, and waiting for an empty column
        queens: tuple[Card, ...] = field(init=False)  # in sight, and waiting for a king
        empty_columns: int = field(init=False)
        face_down: int = field(init=False)  # in all the columns
        unseen: int = field(init=False)  # stock cards not seen yet
        passes_left: float = field(init=False)  # after this one; infinite if there is no limit
        view: View = field(init=False)

    def __post_init__(self, _lookup: Lookup | None) -> None:
        vars(self)["_lookup"] = _lookup

    if not TYPE_CHECKING:  # or a type checker would accept any name

        def __getattr__(self, name):
            raise AttributeError(_no_such_fact(name))

    __hash__ = refuse_as_key

    def __repr__(self) -> str:
        vars(self)["_printed"] = True  # as part of a longer text, it can still become a key
        return _Text(
            f"Facts({', '.join(f'{name}={getattr(self, name)!r}' for name in CORE_FACTS)})"
        )

    def __reduce__(self) -> tuple[type[Facts], tuple[object, ...]]:
        return Facts, tuple(getattr(self, name) for name in CORE_FACTS)

    def __copy__(self) -> Facts:
        return self

    def __deepcopy__(self, memo: object) -> Facts:
        return self


CORE_FACTS = tuple(fact.name for fact in fields(Facts))
OPEN_FACTS = (
    *("card", "uncovers", "onto", "beneath_onto", "onto_hidden", "onto_length"),
    *("foundations", "height", "covering", "kings", "queens"),
    *("empty_columns", "face_down", "unseen", "passes_left", "view"),
)


def facts_on_demand(lookup: Lookup, known: dict[str, object]) -> Facts:
    """Facts of which all but the known ones are looked up when they are first read."""
    facts = object.__new__(Facts)
    known["_lookup"] = lookup
    object.__setattr__(facts, "__dict__", known)
    return facts


class _OnDemand:
    """Stands in the class for a fact, so it is met only while an instance lacks the value."""

    def __init__(self, name: str) -> None:
        self.name = name

    def __get__(self, facts: Facts | None, owner: object = None) -> Any:
        if facts is None:
            return self
        known = facts.__dict__
        if known["_lookup"] is None:
            raise NoPosition(
                f"these Facts belong to no position, so they have no {self.name!r}: "
                "take some from klondike.useful_moves(view)"
            )
        value = known[self.name] = known["_lookup"](self.name)
        return value


for _name in CORE_FACTS + OPEN_FACTS:
    setattr(Facts, _name, _OnDemand(_name))


def _no_such_fact(name: str) -> str:
    if name in ("suit", "colour", "fits_on"):
        advice = f"That belongs to its card: write move.card.{name}"
    elif name == "column" or hasattr(str, name):
        advice = (
            "There are two kinds of move. A Move, as from view.legal_moves(), is text with a "
            ".column. A scored function gets the Facts about one: try .target, .card or .onto"
        )
    elif hasattr(View, name):
        advice = f"That belongs to the view: move.view.{name} gives it, slowly"
    else:
        advice = f"The facts are {', '.join(CORE_FACTS + OPEN_FACTS)}"
    return f"a scored function's move has no {name!r}. {advice}"


class Covering(Set[Card]):
    """A set of cards, in the order of their columns. ``in`` reads less than a loop over it does."""

    def __init__(self, holds: Callable[[Card], bool], cards: Callable[[], Iterator[Card]]) -> None:
        self._holds, self._cards = holds, cards

    def __contains__(self, card: Any) -> bool:
        return card is not None and self._holds(Card(card))

    def __iter__(self) -> Iterator[Card]:
        return self._cards()

    def __len__(self) -> int:
        return sum(1 for _ in self)

    def __repr__(self) -> str:
        return f"{{{', '.join(self)}}}"

    @classmethod
    def _from_iterable(cls, cards: Iterable[Any]) -> frozenset[Any]:
        return frozenset(cards)


class Heights(tuple[int, ...]):
    """The fact ``foundations``."""

    def __getitem__(self, index: Any) -> Any:
        if isinstance(index, str):
            raise TypeError(
                "move.foundations is four numbers, for clubs, diamonds, hearts and spades. "
                f"For one suit, write move.height({str(index)!r})"
            )
        return super().__getitem__(index)


@warn_on_typos(["waste", "column"], "move.source is 'waste' or 'column'")
class _Source(str):
    pass


@warn_on_typos(["column", "foundation"], "move.target is 'column' or 'foundation'")
class _Target(str):
    pass


@warn_on_typos([], "a rank is a number, from 1 for an ace to 13 for a king")
class _Rank(int):
    pass


@warn_on_typos(map(str, DECK), "a card is a rank and a suit, written as in 'AS', '9H' or 'TD'")
class _Card(Card):
    """The engine's own cards stay plain, because it compares them all the time."""


def _watched(card: Card) -> Card:
    copy = str.__new__(_Card, card)
    vars(copy).update(vars(card), rank=RANKS[card.rank])
    return copy


# The values that facts take.
SOURCES: tuple[Any, ...] = (_Source("column"), _Source("waste"))
TARGETS: tuple[Any, ...] = (_Target("column"), _Target("foundation"))
RANKS = tuple(map(_Rank, range(KING + 1)))
CARDS = {card: _watched(card) for card in DECK}


def every_combination(rules: Rules, lookup: Lookup | None = None) -> Iterator[Facts]:
    """All the core facts that a move can have under these rules."""
    facts = partial(Facts, rules, _lookup=lookup)
    either, (column, waste) = (False, True), SOURCES
    last_passes = {None: (False,), 1: (True,)}.get(rules.passes, either)
    for target, rank, needed, king_waiting, (opens, leads) in product(
        TARGETS, RANKS[ACE:], either, either, [(False, False), (False, True), (True, True)]
    ):
        if needed and rank <= 2:
            continue
        common = (target, rank, needed, king_waiting, opens, leads)
        for after, later, last in product(range(MOST_PLAYABLE + 1), either, last_passes):
            yield facts(waste, *common, playable_after=after, playable_later=later, last_pass=last)
        sideways_king = rank == KING and target == "column"  # only ever moved to reveal
        for hidden in range(7):
            if hidden and not leads:
                yield facts(column, *common, hidden=hidden, reveals=True)
            if not hidden and not sideways_king:
                yield facts(column, *common, empties=True)
            if rank != KING:
                yield facts(column, *common, hidden=hidden, splits=target == "column")
