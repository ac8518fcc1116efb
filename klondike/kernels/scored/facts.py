"""The facts about a move, packed into a table index: strategies/useful.py, compiled.

A card is its index in the engine's DECK, 4 * (rank - 1) + suit, and a set of cards is the bits of
an int64. So the lowest bit of a run is its uncovered card, and ``cards << 4`` is one rank up.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from klondike.kernels.bits import count
from klondike.kernels.jit import helper

Ints = NDArray[np.int64]

CLUBS, KINGS, ACES_AND_TWOS = 0x1111111111111, 0xF << 48, 0xFF

# A table index adds up these, times the fact's value. BARE: no face-up card stays in the column.
RANK, HIDDEN = 1 << 0, 1 << 4
FROM_WASTE, TO_FOUNDATION, BARE, NEEDED, LAST_PASS = (1 << i for i in range(7, 12))
# The rest take longer to find, and are left at 0 for a strategy that ignores them.
KING_WAITING, OPENS, LEADS, PLAYABLE_LATER, PLAYABLE_AFTER = (1 << i for i in range(12, 17))
DETAILS = (KING_WAITING, OPENS | LEADS, PLAYABLE_LATER, 3 * PLAYABLE_AFTER)
TABLE_SIZE = 4 * PLAYABLE_AFTER


class Sight(NamedTuple):
    """The sets of cards that the player sees. Only a new stock card changes them between moves."""

    tops: int  # uncovered in the columns
    heads: int  # the lowest face-up card of each column
    covering: int  # the heads that lie on face-down cards
    up: int  # wanted next by the foundations
    done: int  # on the foundations
    seen: int  # seen in the stock or waste


class Talon(NamedTuple):
    """The waste and then the stock, in one array."""

    cards: Ints
    size: int
    depth: int  # how many are in the waste
    draw: int
    last_pass: bool


@helper
def children(cards: int) -> int:
    """The cards that may lie on any of these."""
    lower = cards >> 4
    return ((lower | lower >> 3) & CLUBS) * 0b0110 | ((lower >> 1 | lower >> 2) & CLUBS) * 0b1001


@helper
def fitting(tops: int) -> int:
    """The cards that have a place in the columns."""
    return children(tops) | (KINGS if count(tops) < 7 else 0)


@helper
def card_at(talon: Talon, depth: int) -> int:
    """As a set, the card on top when the waste holds ``depth`` cards."""
    return 1 << int(talon.cards[depth - 1]) if depth else 0


@helper
def reach(talon: Talon, removed: int) -> int:
    """The cards that drawing can bring to the top, once ``removed`` (0 or 1) leave the waste."""
    size, waste = talon.size - removed, talon.depth - removed
    cards = card_at(talon, waste) | card_at(talon, talon.size if size > waste else waste)
    depth = waste + talon.draw
    while depth < size:
        cards |= card_at(talon, depth + removed)
        depth += talon.draw
    depth = size if talon.last_pass else talon.draw
    while depth < size:
        cards |= card_at(talon, depth + removed if depth > waste else depth)
        depth += talon.draw
    return cards


@helper
def king_waiting(sight: Sight, talon: Talon, moved: int) -> bool:
    if sight.covering & KINGS & ~moved:
        return True
    return sight.seen & KINGS != 0 and reach(talon, 0) & sight.seen & KINGS != 0


@helper
def reveal_down(sight: Sight, wanted: int) -> int:
    found = OPENS | LEADS
    while wanted and not wanted & sight.covering:
        wanted, found = children(wanted & sight.seen), LEADS
    return found if wanted else 0


@helper
def reveal_up(sight: Sight, card: int, freed: int) -> int:
    found = OPENS | LEADS
    while card & (sight.tops | freed | sight.seen):
        if card & sight.covering:
            return found
        card, found = card << 4, LEADS
    return 0


@helper
def card_facts(sight: Sight, card: int, goes_up: bool) -> int:
    needed = children(1 << card & ~ACES_AND_TWOS) & ~sight.done != 0
    return RANK * (card // 4 + 1) + TO_FOUNDATION * goes_up + NEEDED * needed


@helper
def column_facts(
    sight: Sight, talon: Talon, card: int, goes_up: bool, run: int, hidden: int, heeded: int
) -> int:
    bit = 1 << card
    staying = run & -2 * bit
    index = card_facts(sight, card, goes_up) + HIDDEN * hidden + BARE * (staying == 0)
    if heeded & KING_WAITING:
        index |= KING_WAITING * king_waiting(sight, talon, bit)
    if heeded & LEADS and (staying or not hidden):
        beneath = staying & -staying
        index |= reveal_down(sight, children(beneath) if beneath else KINGS)
        index |= reveal_up(sight, bit << 4 if goes_up else beneath, beneath)
    return index


@helper
def waste_facts(sight: Sight, talon: Talon, goes_up: bool, heeded: int) -> int:
    card = int(talon.cards[talon.depth - 1])
    index = card_facts(sight, card, goes_up) + FROM_WASTE + LAST_PASS * talon.last_pass
    bit, tops, up = 1 << card, sight.tops, sight.up
    if heeded & LEADS:
        index |= reveal_up(sight, bit << 4, 0) if goes_up else reveal_down(sight, children(bit))
    if heeded & PLAYABLE_LATER:
        playable, depth = (fitting(tops) | up) & sight.seen, talon.depth
        while depth < talon.size:
            depth = min(depth + talon.draw, talon.size)
            index |= PLAYABLE_LATER * (card_at(talon, depth) & playable != 0)
    if not heeded & (KING_WAITING | PLAYABLE_AFTER):
        return index

    if goes_up:
        up ^= bit | bit << 4
    else:
        parents = children(bit << 8) & tops
        tops ^= bit | parents & -parents
    playable = fitting(tops) | up
    wanted = sight.seen & ~bit & (playable | (KINGS if heeded & KING_WAITING else 0))
    reachable = reach(talon, 1) & wanted if wanted else 0
    index |= KING_WAITING * ((reachable | sight.covering) & KINGS != 0)
    return index | PLAYABLE_AFTER * min(count(reachable & playable), 3)
