"""What a scored strategy is told about a move."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import product
from typing import Literal

from klondike.engine.cards import ACE, KING
from klondike.engine.rules import Rules

MOST_PLAYABLE = 3


@dataclass(frozen=True, slots=True)
class Facts:
    """Facts about one useful move. The player can work out every one from the view."""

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


def every_combination(rules: Rules) -> Iterator[Facts]:
    """All the facts that a move can have under these rules."""
    either = (False, True)
    targets: tuple[Literal["column", "foundation"], ...] = ("column", "foundation")
    last_passes = {None: (False,), 1: (True,)}.get(rules.passes, either)
    for target, rank, needed, king_waiting, (opens, leads) in product(
        targets, range(ACE, KING + 1), either, either, [(False, False), (False, True), (True, True)]
    ):
        if needed and rank <= 2:
            continue
        common = (target, rank, needed, king_waiting, opens, leads)
        for after, later, last in product(range(MOST_PLAYABLE + 1), either, last_passes):
            yield Facts(
                rules, "waste", *common, playable_after=after, playable_later=later, last_pass=last
            )
        sideways_king = rank == KING and target == "column"  # only ever moved to reveal
        for hidden in range(7):
            if hidden and not leads:
                yield Facts(rules, "column", *common, hidden=hidden, reveals=True)
            if not hidden and not sideways_king:
                yield Facts(rules, "column", *common, empties=True)
            if rank != KING:
                yield Facts(rules, "column", *common, hidden=hidden, splits=target == "column")
