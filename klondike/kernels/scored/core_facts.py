"""The core facts about a move, packed into an index for the table of grades.

    bits 0-3  rank             bit 9   bares its column    bit 13      opens_reveal
    bits 4-6  hidden           bit 10  needed              bit 14      leads_to_reveal
    bit 7     from the waste   bit 11  last_pass           bit 15      playable_later
    bit 8     to a foundation  bit 12  king_waiting        bits 16-17  playable_after

A move *bares* its column if no face-up card stays: it reveals or empties. The facts from bit 12 on
are slow to find, and are left at 0 for a strategy that does not heed them.
"""

from klondike.kernels.bits import count, lowest
from klondike.kernels.cards import ACES, KINGS, Cards
from klondike.kernels.jit import helper
from klondike.kernels.scored.position import (
    CLUBS,
    TWOS,
    Candidate,
    GameState,
    children,
    fitting,
    later_in_pass,
    parents,
    within_reach,
    within_reach_after,
)

RANK, HIDDEN = 1 << 0, 1 << 4
FROM_WASTE, TO_FOUNDATION, BARES, NEEDED, LAST_PASS = (1 << i for i in range(7, 12))
KING_WAITING, OPENS, LEADS, PLAYABLE_LATER, PLAYABLE_AFTER = (1 << i for i in range(12, 17))
TABLE_SIZE = 4 * PLAYABLE_AFTER
ALL_SLOW_FACTS = TABLE_SIZE - KING_WAITING
PASSES_LEFT = TABLE_SIZE  # no part of the index, but it too slows play only if it is heeded


@helper
def core_facts(position: GameState, move: Candidate, heeded: int) -> int:
    """The index. Of the slow facts, only the ``heeded`` bits are worked out."""
    needed = children(1 << move.card & ~(ACES | TWOS)) & ~position.home != 0
    index = RANK * ((move.card >> 2) + 1) + TO_FOUNDATION * move.to_foundation + NEEDED * needed
    if move.from_waste:
        return index | _waste_facts(position, move, heeded)
    return index | _column_facts(position, move, heeded)


@helper
def waiting(position: GameState) -> Cards:
    """The cards that cover face-down cards, or that drawing is known to reach."""
    return position.covering | within_reach(position) & position.seen


@helper
def _column_facts(position: GameState, move: Candidate, heeded: int) -> int:
    bit, source = 1 << move.card, position.column[move.card]
    staying, hidden = int(position.runs[source]) & -2 * bit, int(position.hidden[source])
    index = HIDDEN * hidden + BARES * (staying == 0)
    if heeded & KING_WAITING:
        index |= KING_WAITING * (waiting(position) & KINGS & ~bit != 0)
    if heeded & LEADS and (staying or not hidden):
        beneath = staying & -staying
        opened = children(beneath) if beneath else KINGS | position.any_card
        index |= _reveal_by_building(position, opened)
        next_home = bit << 4 if move.to_foundation else beneath
        index |= _reveal_by_foundation(position, next_home, position.tops | beneath)
    return index


@helper
def _waste_facts(position: GameState, move: Candidate, heeded: int) -> int:
    index = FROM_WASTE + LAST_PASS * (move.passes_left == 0)
    bit, tops, wanted = 1 << move.card, position.tops, position.wanted
    if heeded & LEADS:
        if move.to_foundation:
            index |= _reveal_by_foundation(position, bit << 4, tops)
        else:
            index |= _reveal_by_building(position, children(bit))
    if heeded & PLAYABLE_LATER:
        later = later_in_pass(position, move.depth) & position.seen
        index |= PLAYABLE_LATER * (later & (position.fitting | wanted) != 0)
    if heeded & (KING_WAITING | PLAYABLE_AFTER):
        if move.to_foundation:
            wanted ^= bit | bit << 4
        else:
            onto = parents(bit) & tops
            tops ^= bit | (onto & -onto if move.choice < count(onto) else 0)
        reach = within_reach_after(position, move) & position.seen
        index |= KING_WAITING * ((reach | position.covering) & KINGS != 0)
        index |= PLAYABLE_AFTER * min(count(reach & (fitting(position, tops) | wanted)), 3)
    return index


@helper
def _reveal_by_building(position: GameState, cards: Cards) -> int:
    """Is one of these cards covering, or does building on them with seen cards reach one?"""
    opens, reached = cards & position.covering != 0, cards
    cards = children(cards & position.seen)
    while True:  # two ranks at a time, so that the processor can guess when it ends
        lower = children(cards & position.seen)
        reached |= cards | lower
        cards = children(lower & position.seen)
        if not cards:
            return OPENS * opens | LEADS * (reached & position.covering != 0)


@helper
def _reveal_by_foundation(position: GameState, first: Cards, tops: Cards) -> int:
    """The same, sending this card (if any) and the next ones of its suit to the foundation."""
    suit = CLUBS << (lowest(first) & 3)
    at_hand = (tops | position.seen) & suit
    series = at_hand & ~((at_hand | ~suit) + first)  # the carry runs up the suit, as far as a gap
    covering = series & position.covering
    return OPENS * (covering & first != 0) | LEADS * (covering != 0)
