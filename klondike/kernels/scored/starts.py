"""Setting games up from a view, with its unknown cards dealt as ``View.sample`` deals them."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from klondike.engine.moves import COLUMNS
from klondike.kernels.jit import helper, kernel
from klondike.kernels.random import shuffle
from klondike.kernels.scored.play import DRAW_MOVE, Match
from klondike.kernels.scored.position import (
    NO_CARD,
    Deck,
    GameState,
    clear,
    draw_once,
    fitting,
    index_talon,
    move_card,
    put_on_column,
)

NO_FIRST_MOVE = -1


class Knowledge(NamedTuple):
    """What is known at the start of the games."""

    cards: bytes  # the face-down cards by column, the stock and the waste; NO_CARD where unknown
    unknown: bytes  # the cards for those places
    face_up: bytes  # each column's, from the bottom, and then NO_CARD
    home: bytes
    hidden: bytes  # how many, by column
    waste: int  # how many cards it holds
    unseen: int  # at the end of the stock
    rng: np.uint64  # the strategy's


@kernel
def set_up(
    start: Knowledge, seeds: NDArray[np.uint64], moves: NDArray[np.int16], match: Match
) -> None:
    """Fill the match with a game for each seed and each move, in which that move has been made."""
    cards, guesses = np.empty(len(start.cards), np.int8), np.empty(len(start.unknown), np.int8)
    for sample, seed in enumerate(seeds):
        for i in range(len(guesses)):
            guesses[i] = start.unknown[i]
        shuffle(guesses, seed)
        guessed = 0
        for i in range(len(cards)):
            cards[i] = guesses[guessed] if start.cards[i] == NO_CARD else start.cards[i]
            guessed += start.cards[i] == NO_CARD
        for game, move in enumerate(moves, sample * len(moves)):
            position, deck = match.positions[game], match.decks[game]
            position.playing, position.deck, position.rng = 1, game, start.rng
            clear(position, match.rules)
            _lay_out(position, deck, start, cards)
            _make_move(position, deck, move)


@helper
def _lay_out(position: GameState, deck: Deck, start: Knowledge, cards: Deck) -> None:
    down = up = 0  # how many cards have been laid
    for i in range(COLUMNS):
        position.hidden[i] = start.hidden[i]
        for row in range(start.hidden[i]):
            deck[i * (i + 1) // 2 + row] = cards[down + row]
        position.covering |= 1 << start.face_up[up] if start.hidden[i] else 0
        while start.face_up[up] != NO_CARD:
            put_on_column(position, start.face_up[up], 1 << start.face_up[up], i)
            up += 1
        down, up = down + start.hidden[i], up + 1
    for card in start.home:
        position.home |= 1 << card
    position.wanted = (position.wanted | position.home << 4) & ~position.home
    position.size, position.depth = len(cards) - down, start.waste
    for i in range(position.size):  # the waste comes first
        position.talon[i + 1] = bit = 1 << int(cards[down + (i - start.waste) % position.size])
        position.seen |= bit if i < position.size - start.unseen else 0
    index_talon(position)


@helper
def _make_move(position: GameState, deck: Deck, move: int) -> None:
    """Any legal move, and not only a useful one."""
    card, target = move >> 3, move & 7
    if move == DRAW_MOVE:
        draw_once(position)
    elif move != NO_FIRST_MOVE and 1 << card & position.home:
        position.home ^= 1 << card
        position.wanted ^= 1 << card | 1 << card + 4
        put_on_column(position, card, 1 << card, target)
    elif move != NO_FIRST_MOVE:
        move_card(position, deck, card, target)
    position.fitting = fitting(position, position.tops)
