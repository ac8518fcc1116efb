"""Whole games of a scored strategy: strategies/scoring.py, compiled. Cards are as in facts.py.

A move is a card, plus UP if it goes to its foundation. A score is a small integer from the table.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from klondike.kernels.bits import count, lowest
from klondike.kernels.chance import advance
from klondike.kernels.jit import helper, kernel
from klondike.kernels.scored.facts import (
    KING_WAITING,
    KINGS,
    Ints,
    Sight,
    Talon,
    card_at,
    children,
    column_facts,
    fitting,
    king_waiting,
    waste_facts,
)

UP, DRAW = 64, 128
NO_MOVE = -(1 << 20)  # below every score


class Player(NamedTuple):
    table: NDArray[np.int16]
    heeded: int  # those of the DETAILS that can change a score
    dithers: bool


class Columns(NamedTuple):
    runs: Ints  # the face-up cards of each column
    hidden: Ints
    place: Ints  # by card: the column that it lies face up in


@helper
def column_moves(sight: Sight, talon: Talon, columns: Columns, face_up: int, unseen: bool) -> int:
    """The cards that can usefully go from one column to another."""
    movable = fitting(sight.tops) & sight.heads
    cards = movable & sight.covering
    emptying = movable & ~sight.covering & ~KINGS
    if emptying and (unseen or king_waiting(sight, talon, 0)):
        cards |= emptying
    buried = sight.up & face_up & ~sight.tops
    while buried:
        card = lowest(buried)
        buried &= buried - 1
        if 1 << (card ^ 3) & sight.tops & ~sight.up:  # its twin can take what lies on it
            cards |= children(1 << card) & columns.runs[columns.place[card]]
    return cards


@helper
def best_moves(
    player: Player, sight: Sight, talon: Talon, columns: Columns, up: int, across: int, ties: Ints
) -> tuple[int, int]:
    """The best score among these cards' moves, and how many have it; they are put in ``ties``."""
    best, tied = NO_MOVE, 0
    while up | across:
        goes_up = up != 0
        card = lowest(up if goes_up else across)
        if goes_up:
            up &= up - 1
        else:
            across &= across - 1
        if 1 << card & sight.seen:
            facts = waste_facts(sight, talon, goes_up, player.heeded)
        else:
            i = columns.place[card]
            run, hidden = columns.runs[i], columns.hidden[i]
            facts = column_facts(sight, talon, card, goes_up, run, hidden, player.heeded)
        score = int(player.table[facts])
        tied = 0 if score > best else tied
        best = max(best, score)
        ties[tied] = card + UP * goes_up
        tied += score == best
    return best, tied


@helper
def draws_to_better(player: Player, sight: Sight, talon: Talon, passes_left: int, best: int) -> int:
    """How many draws to make towards a waste move that scores over ``best``; 0 if none does.

    They pause just past a king: it may now be out of reach, which changes other moves' facts.
    """
    fits, depth, draws, turned = fitting(sight.tops), talon.depth, 0, 0
    top, pause = card_at(talon, depth), 0
    while (fits | sight.up) & sight.seen:
        if depth < talon.size:
            depth = min(depth + talon.draw, talon.size)
        elif turned or not passes_left:
            break
        else:
            depth, turned = 0, 1
        draws += 1
        if top & KINGS and player.heeded & KING_WAITING and not pause:
            pause = draws
        top = card_at(talon, depth)
        if top & (fits | sight.up):
            ahead = Talon(talon.cards, talon.size, depth, talon.draw, passes_left == turned)
            for goes_up in range(0 if top & fits else 1, 2 if top & sight.up else 1):
                if player.table[waste_facts(sight, ahead, goes_up == 1, player.heeded)] > best:
                    return pause or draws
    return 0


@helper
def lay_run(columns: Columns, run: int, head: int) -> None:
    """Lay a run on the leftmost column that takes it."""
    i = 0
    while not (children(columns.runs[i] & -columns.runs[i]) if columns.runs[i] else KINGS) & head:
        i += 1
    columns.runs[i] |= run
    while run:
        columns.place[lowest(run)] = i
        run &= run - 1


@helper
def turn_up(columns: Columns, deck: NDArray[np.int8], i: int, hidden: int) -> int:
    """Show the card that has ``hidden`` cards beneath it in column i."""
    card = int(deck[i * (i + 1) // 2 + hidden])
    columns.runs[i], columns.hidden[i], columns.place[card] = 1 << card, hidden, i
    return 1 << card


@helper
def play_game(
    player: Player,
    deck: NDArray[np.int8],
    draw: int,
    passes: int,
    rng: np.uint64,
    columns: Columns,
    cards: Ints,
    ties: Ints,
    log: NDArray[np.uint8],
) -> tuple[int, int, bool]:
    """Cards on the foundations, moves made, and whether the cap (the log's length) stopped it."""
    heads = 0
    for i in range(7):
        shown = turn_up(columns, deck, i, i)
        heads |= shown
        rng ^= np.uint64(lowest(shown) << 6 * i)
    for i in range(24):
        cards[i] = deck[28 + i]
    tops, face_up, covering, up, done, seen = heads, heads, heads ^ columns.runs[0], 0xF, 0, 0
    size, depth, passes_left, moves = 24, 0, passes - 1, 0

    while True:
        sight = Sight(tops, heads, covering, up, done, seen)
        talon = Talon(cards, size, depth, draw, passes_left == 0)
        unseen, top, fits = count(seen) < size, card_at(talon, depth), fitting(tops)
        across = column_moves(sight, talon, columns, face_up, unseen) | top & fits
        best, tied = best_moves(player, sight, talon, columns, (tops | top) & up, across, ties)

        draws = 0
        if best < 0:
            draws = 1 if unseen else draws_to_better(player, sight, talon, passes_left, best)
        if not draws and not tied:
            return count(done), moves, False
        if not draws:
            if player.dithers and (depth < size or (size > 0 and passes_left > 0)):
                ties[tied] = DRAW
                tied += 1
            if tied > 1:
                rng, bits = advance(rng)
                ties[0] = ties[int((bits >> np.uint64(11)) * 2.0**-53 * tied)]
            draws = int(ties[0] == DRAW)
        if moves + max(draws, 1) > len(log):
            return count(done), len(log), True

        for _ in range(draws):
            log[moves] = DRAW
            moves += 1
            if depth == size:
                depth, passes_left = 0, passes_left - 1
            else:
                for _ in range(min(draw, size - depth)):
                    seen |= 1 << cards[depth]
                    depth += 1
        if draws:
            continue

        log[moves] = move = ties[0]
        moves += 1
        card, source = 1 << (move % UP), columns.place[move % UP]
        run = card if card == top else columns.runs[source] & 2 * card - 1
        heads &= ~card
        if move & UP:
            up, done = up ^ (card | card << 4), done | card
        else:
            lay_run(columns, run, card)
            heads |= card & KINGS
        if card == top:
            for i in range(depth, size):
                cards[i - 1] = cards[i]
            size, depth, seen = size - 1, depth - 1, seen ^ card
        elif card & covering:
            shown = turn_up(columns, deck, source, columns.hidden[source] - 1)
            heads |= shown
            covering ^= card | (shown if columns.hidden[source] else 0)
        else:
            columns.runs[source] ^= run
        tops = face_up = 0
        for i in range(7):
            tops |= columns.runs[i] & -columns.runs[i]
            face_up |= columns.runs[i]


@kernel
def play_games(
    player: Player,
    decks: NDArray[np.int8],
    draw: int,
    passes: int,
    seed: int,
    log: NDArray[np.uint8],
) -> NDArray[np.int32]:
    """Three rows: cards on the foundations, moves, capped. ``log`` gets the last game's moves."""
    outcomes = np.empty((3, len(decks)), np.int32)
    columns = Columns(np.empty(7, np.int64), np.empty(7, np.int64), np.empty(52, np.int64))
    cards, ties = np.empty(24, np.int64), np.empty(32, np.int64)
    _, rng = advance(np.uint64(seed))
    for i in range(len(decks)):
        outcomes[0, i], outcomes[1, i], outcomes[2, i] = play_game(
            player, decks[i], draw, passes, rng, columns, cards, ties, log
        )
    return outcomes
