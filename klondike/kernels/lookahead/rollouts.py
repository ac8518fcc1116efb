"""Listing the ways ahead, and trying them out on imagined deals."""

import numpy as np

from klondike.kernels.bits import count
from klondike.kernels.chance import below
from klondike.kernels.jit import helper, kernel
from klondike.kernels.lookahead.ways import (
    LAST_MOVE,
    NODE,
    WORTH,
    Limits,
    Room,
    explore,
    face_down,
    step,
)
from klondike.kernels.search.position import END, Ints, Position, Start, arrange, load

WIN = 1000  # the reward for a won game; a lost one gets a little for each card turned up
_PER_CARD, _FACE_DOWN = 10, 21


@kernel
def survey(layout: Ints, start: Start, unseen: int, limits: Limits, room: Room) -> tuple[int, int]:
    """See ``explore``."""
    return explore(layout, arrange(layout, *start), unseen, limits, room)


@helper
def _play_on(layout: Ints, position: Position, unseen: int, limits: Limits, room: Room) -> int:
    """The reward for always taking the way that looks best."""
    ends, turns = room.ends, position.turns
    while face_down(position) or position.stock:
        secret = unseen if position.turns == turns else 0  # a turn-over has shown the whole stock
        _, found = explore(layout, position, secret, limits, room)
        if not found:
            return _PER_CARD * (_FACE_DOWN - count(face_down(position)))
        best = 0
        for i in range(1, found):
            if ends[i, WORTH] > ends[best, WORTH]:
                best = i
        position = step(layout, load(room.tree, ends[best, NODE]), ends[best, LAST_MOVE])
    return WIN


@kernel
def try_out(
    layout: Ints,
    start: Start,
    unseen: int,
    limits: Limits,
    room: Room,
    places: Ints,
    paths: Ints,
    seed: int,
    samples: int,
    rewards: Ints,
) -> None:
    """For each sample, shuffle the cards at ``places`` and add to the reward of every path."""
    piles, state = start[0], np.uint64(seed)
    for _ in range(samples):
        for i in range(len(places) - 1, 0, -1):
            state, j = below(state, i + 1)
            a, b = (places[i, 0], places[i, 1]), (places[j, 0], places[j, 1])
            piles[a], piles[b] = piles[b], piles[a]
        root = arrange(layout, *start)
        for way in range(len(paths)):
            position = root
            for move in paths[way]:
                if move != END:
                    position = step(layout, position, move)
            rewards[way] += _play_on(layout, position, unseen, limits, room)
