"""Any one fact about a move, as a small number. questions.py turns it into a value."""

from enum import IntEnum

from klondike.engine.moves import COLUMNS
from klondike.kernels.bits import count, lowest
from klondike.kernels.cards import KINGS, Cards
from klondike.kernels.jit import helper
from klondike.kernels.scored import core_facts as core
from klondike.kernels.scored.position import (
    CLUBS,
    NO_CARD,
    QUEENS,
    Candidate,
    GameState,
    target_column,
)

DIGITS, DIGIT_BITS = 4, 5  # a number as large as a pass limit takes several facts


class Fact(IntEnum):
    """The last four each start a range of facts."""

    # Core facts, which are read off the index:
    SOURCE, TARGET, RANK, NEEDED, HIDDEN, REVEALS, EMPTIES, SPLITS, LAST_PASS = range(9)
    KING_WAITING, OPENS_REVEAL, LEADS_TO_REVEAL, PLAYABLE_LATER, PLAYABLE_AFTER = range(9, 14)
    # Of the target column:
    ONTO, BENEATH_ONTO, ONTO_HIDDEN, ONTO_LENGTH = range(14, 18)
    CARD, UNCOVERS, KINGS, QUEENS, EMPTY_COLUMNS, FACE_DOWN, UNSEEN = range(18, 25)
    PASSES_LEFT = 25  # plus the place of one of its digits
    HEIGHT = PASSES_LEFT + DIGITS  # plus a suit
    COVERING_CARD = HEIGHT + 4  # plus a column: the card on its face-down cards
    IS_COVERING = COVERING_CARD + COLUMNS  # plus a card


FACTS = Fact.IS_COVERING + 52


@helper
def slow_bit(fact: int) -> int:
    """The fact's first bit in the index if it is one of the slow ones, or else 0."""
    if Fact.KING_WAITING <= fact <= Fact.PLAYABLE_AFTER:
        return core.KING_WAITING << fact - Fact.KING_WAITING
    return core.PASSES_LEFT if Fact.PASSES_LEFT <= fact < Fact.HEIGHT else 0


@helper
def is_of_target(fact: int) -> bool:
    return Fact.ONTO <= fact <= Fact.ONTO_LENGTH


@helper
def fact_of(position: GameState, move: Candidate, index: int, fact: int) -> int:
    """``index`` holds the move's core facts."""
    if fact < Fact.ONTO:
        return _core_fact(index, fact)
    if is_of_target(fact):
        return _target_fact(position, move, fact)
    if fact >= Fact.IS_COVERING:
        return position.covering >> fact - Fact.IS_COVERING & 1
    if fact >= Fact.COVERING_CARD:
        return _lowest_card(position.covering & position.runs[fact - Fact.COVERING_CARD])
    if fact >= Fact.HEIGHT:
        return count(position.home & CLUBS << fact - Fact.HEIGHT)
    if fact >= Fact.PASSES_LEFT:
        return (move.passes_left >> DIGIT_BITS * (fact - Fact.PASSES_LEFT)) % (1 << DIGIT_BITS)
    if fact == Fact.CARD:
        return move.card
    if fact == Fact.UNCOVERS:
        if move.from_waste:
            return _lowest_card(position.talon[move.depth - 1])
        return _lowest_card(position.runs[position.column[move.card]] & -2 << move.card)
    if fact == Fact.KINGS:  # a bit for each suit
        return ((position.covering | position.seen) & KINGS) >> lowest(KINGS)
    if fact == Fact.QUEENS:
        return ((position.heads | position.seen) & QUEENS) >> lowest(QUEENS)
    if fact == Fact.EMPTY_COLUMNS:
        return COLUMNS - count(position.tops)
    if fact == Fact.FACE_DOWN:
        return 52 - position.size - count(position.face_up | position.home)
    return position.size - count(position.seen)  # UNSEEN


@helper
def _core_fact(index: int, fact: int) -> int:
    hidden = index // core.HIDDEN & 7
    if fact == Fact.RANK:
        return index // core.RANK & 15
    if fact == Fact.HIDDEN:
        return hidden
    if fact == Fact.PLAYABLE_AFTER:
        return index // core.PLAYABLE_AFTER
    bares = index & core.BARES != 0
    flags = (
        (index & core.FROM_WASTE != 0) << Fact.SOURCE
        | (index & core.TO_FOUNDATION != 0) << Fact.TARGET
        | (index & core.NEEDED != 0) << Fact.NEEDED
        | (bares & (hidden > 0)) << Fact.REVEALS
        | (bares & (hidden == 0)) << Fact.EMPTIES
        | (index & (core.BARES | core.FROM_WASTE | core.TO_FOUNDATION) == 0) << Fact.SPLITS
        | (index & core.LAST_PASS != 0) << Fact.LAST_PASS
        | index // core.KING_WAITING << Fact.KING_WAITING  # and the next three, in the same order
    )
    return flags >> fact & 1


@helper
def _target_fact(position: GameState, move: Candidate, fact: int) -> int:
    run = hidden = 0
    if not move.to_foundation:
        column = target_column(position, move.card, move.choice)
        run, hidden = position.runs[column], position.hidden[column]
    if fact == Fact.ONTO:
        return _lowest_card(run)
    if fact == Fact.BENEATH_ONTO:
        return _lowest_card(run & run - 1)
    return hidden if fact == Fact.ONTO_HIDDEN else count(run)


@helper
def _lowest_card(cards: Cards) -> int:
    return lowest(cards | 1 << NO_CARD)
