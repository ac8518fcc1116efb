"""Trying out a changed list of the search's moves."""

from klondike.kernels.jit import kernel
from klondike.kernels.search.position import ALL, TO_COLUMN, Ints, after, draws, legal, load


@kernel
def rehearse(layout: Ints, start: Ints, moves: Ints, played: Ints) -> tuple[int, int]:
    """Play moves from the position in ``start``'s first row, skipping any that is not legal.

    Returns how many were played, or -1 if they do not win, and the draws that they need.
    ``played`` gets those moves in its first row, and the draws before each in its second.
    """
    position, length, total = load(start, 0), 0, 0
    for move in moves:
        card = move & TO_COLUMN - 1
        rise, land = legal(layout, position)
        if position.home != ALL and (land if move & TO_COLUMN else rise) >> card & 1:
            played[0, length], played[1, length] = move, draws(layout, position, card)
            length, total = length + 1, total + played[1, length]
            position = after(layout, position, move)
    return length if position.home == ALL else -1, total
