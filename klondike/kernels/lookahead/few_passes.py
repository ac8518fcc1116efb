"""The evaluation with few passes, where a draw may end a line: a weighted sum of counts."""

from klondike.engine.moves import COLUMNS
from klondike.kernels.bits import count, lowest
from klondike.kernels.cards import ACES, ALL, KINGS, Cards
from klondike.kernels.jit import helper
from klondike.kernels.lookahead.features import depth, without
from klondike.kernels.search.position import Position, Setup, either, legal

_UP_TO_FOUR, _FROM_SEVEN = (1 << 4 * 4) - 1, ALL >> 4 * 6 << 4 * 6


@helper
def weighted_sum(setup: Setup, end: Position, shown: Cards, secret: Cards) -> int:
    """It looks neither at ``shown``, the card just turned up, nor at those in ``secret``."""
    position = without(end, shown)
    face_up, heads, home, size = position.face_up, position.heads, end.home, count(end.stock)
    to_foundation, to_column = legal(setup, position)
    if shown and count(heads | face_up & KINGS) == COLUMNS - 1:  # its column only seems empty
        to_column &= ~KINGS
    stock = end.stock & ~secret
    unseen, stacked = ALL & ~(face_up | home | stock), face_up & ~heads & ~KINGS
    stuck = either(stacked) & ~stacked & (heads | unseen)  # their twin has taken a parent

    first, cards = size, (to_foundation | to_column) & stock
    while cards:
        first = min(first, count(end.stock & setup.ahead[lowest(cards)]))
        cards &= cards - 1
    # Each count, and the thousandths of a win that one of it adds: in draw 1, and in the others.
    terms = (
        (int(not shown), -62, -46),  # the line ends with a draw
        (count(shown) + depth(setup, shown), 20, 16),  # face-down cards in the pile just opened
        (size, -28, -36),
        (count(home), 3, 3),
        (count(home & either(ALL & ~home & ~ACES) << 4), -3, -3),  # a column may yet need them
        (int((to_foundation | to_column) & heads != 0), 20, 20),  # some head can move
        (count(heads & either(to_column & stock) >> 4), 16, 16),  # fit on a playable stock card
        ((size - first) // setup.draw, 0, 16),  # draws that the first playable stock card shifts
        (count(stuck & _FROM_SEVEN), -10, -10),
        (count(stuck & either(home | unseen) >> 4), -10, -10),  # with a parent unseen or home
        (count(stacked & _UP_TO_FOUR), -32, 0),  # low cards that lie on a parent
    )
    total = 0
    for number, in_draw_1, in_others in terms:
        total += number * (in_draw_1 if setup.draw == 1 else in_others)
    return total
