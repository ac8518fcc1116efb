"""Choosing moves, and playing whole games.

A move is its place in the engine's ALL_MOVES: eight times its card, plus its target. While moves
are being compared, the card's choice of column stands in for the column.
"""

from enum import IntEnum
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from klondike.engine.moves import ALL_MOVES, COLUMNS, DRAW
from klondike.kernels.bits import count, lowest
from klondike.kernels.cards import KINGS, Cards
from klondike.kernels.jit import helper, kernel
from klondike.kernels.random import advance
from klondike.kernels.scored.core_facts import KING_WAITING, PASSES_LEFT, waiting
from klondike.kernels.scored.grades import ASKED, NO_MOVE, Questions, Scorer, grade_of
from klondike.kernels.scored.position import (
    FOUNDATION,
    Candidate,
    Deck,
    GameState,
    RuleNumbers,
    children,
    deal,
    draw_once,
    lasting_tops,
    later_in_pass,
    move_card,
    target_column,
)

DRAW_MOVE = ALL_MOVES.index(DRAW)


class Match(NamedTuple):
    """The games to play. Several are in play at a time, if they may have to wait for answers."""

    decks: Deck
    rules: RuleNumbers
    seed: int
    log: NDArray[np.int16]  # gets the moves of every game; its length is the move cap
    positions: NDArray[Any]  # of dtype GAME_STATE, all zeros at first, or games under way
    outcomes: NDArray[np.int32]  # three rows: cards on the foundations, moves, capped


class Useful(NamedTuple):
    """The cards that have a useful move, when the waste is so deep."""

    to_foundations: Cards
    to_columns: Cards
    depth: int
    passes_left: int


class Stop(IntEnum):
    """Why play stopped."""

    OVER, CAPPED, WAITING = range(3)


@kernel
def play_games(scorer: Scorer, match: Match, dealt: int, questions: Questions | None) -> int:
    """Play until each position waits for an answer or no deck is left. Gives the new ``dealt``."""
    for position in match.positions:
        while position.playing or dealt < len(match.decks):
            if not position.playing:
                position.playing, position.deck, position.moves = 1, dealt, 0
                deal(position, match.decks[dealt], match.rules)
                position.rng = _rng_for(position, match.seed)
                dealt += 1
            stop = _play_on(scorer, match, position, questions)
            if stop == Stop.WAITING:
                break
            capped, position.playing = stop == Stop.CAPPED, 0
            match.outcomes[0, position.deck] = count(position.home)
            match.outcomes[1, position.deck] = len(match.log) if capped else position.moves
            match.outcomes[2, position.deck] = capped
    return dealt


@helper
def _play_on(
    scorer: Scorer, match: Match, position: GameState, questions: Questions | None
) -> Stop:
    arrived = False  # at a waste card that was drawn for, as it beats every move from a column
    while True:
        best, tied = _best_moves(scorer, position, _useful(position, not arrived), questions)
        draws, arrived = 0, False
        if best < 0 and _unseen(position):
            draws = 1
        elif best < 0:
            best, draws, arrived = _draws_to_better(scorer, position, best, questions)
        if best == ASKED:
            return Stop.WAITING
        if not draws and not tied:
            return Stop.OVER
        move = DRAW_MOVE if draws else _break_tie(scorer, position, tied)
        times = max(draws, 1)
        if position.moves + times > len(match.log):
            return Stop.CAPPED

        if move == DRAW_MOVE:
            for i in range(times):
                draw_once(position)
                match.log[np.uint64(position.moves + i)] = move
        else:
            card, choice = move >> 3, move & 7
            target = FOUNDATION if choice == FOUNDATION else target_column(position, card, choice)
            move_card(position, match.decks[position.deck], card, target)
            match.log[position.moves] = 8 * card + target
        position.moves += times


@helper
def _break_tie(scorer: Scorer, position: GameState, tied: int) -> int:
    if scorer.draws_at_random and _can_draw(position):
        position.ties[tied] = DRAW_MOVE
        tied += 1
    if tied == 1:
        return int(position.ties[0])
    position.rng, bits = advance(position.rng)
    return int(position.ties[int((bits >> np.uint64(11)) * 2.0**-53 * tied)])


@helper
def _rng_for(position: GameState, seed: int) -> np.uint64:
    """As in strategies/autoplay.py: from the seed and the seven cards that show at the start."""
    _, rng = advance(np.uint64(seed))
    for i in range(COLUMNS):
        rng ^= np.uint64(lowest(position.runs[i]) << 6 * i)
    return rng


@helper
def _unseen(position: GameState) -> bool:
    return count(position.seen) < position.size


@helper
def _can_draw(position: GameState) -> bool:
    return position.depth < position.size or (position.size > 0 and position.turn_overs_left > 0)


@helper
def _between_columns(position: GameState) -> Cards:
    """The cards that can usefully go from one column to another."""
    cards = position.fitting & position.covering
    emptying = position.fitting & position.heads & ~position.covering & ~KINGS
    if position.any_card:
        emptying &= children(lasting_tops(position))
    if emptying and (_unseen(position) or waiting(position) & (KINGS | position.any_card)):
        cards |= emptying
    buried = position.wanted & position.face_up & ~position.tops & position.splittable
    while buried:
        card = lowest(buried)
        buried &= buried - 1
        twin_is_free = 1 << (card ^ 3) & position.tops & ~position.wanted
        if twin_is_free or (position.any_card and count(position.tops) < COLUMNS):
            cards |= children(1 << card) & position.runs[position.column[card]]
    return cards


@helper
def _useful(position: GameState, from_columns: bool) -> Useful:
    waste = position.talon[position.depth]
    to_foundations, to_columns = waste & position.wanted, waste & position.fitting
    if from_columns:
        to_foundations |= position.tops & position.wanted
        to_columns |= _between_columns(position)
    return Useful(to_foundations, to_columns, position.depth, position.turn_overs_left)


@helper
def _best_moves(
    scorer: Scorer, position: GameState, useful: Useful, questions: Questions | None
) -> tuple[int, int]:
    """The best grade of these moves, and how many have it; they are put in ``position.ties``."""
    to_foundations, to_columns, depth, passes_left = useful
    best, tied, choice = NO_MOVE, 0, 0
    while to_foundations | to_columns:
        to_foundation = to_foundations != 0
        card = lowest(to_foundations if to_foundation else to_columns)
        from_waste = 1 << card & position.seen != 0
        move = Candidate(card, to_foundation, choice, from_waste, depth, passes_left)
        grade, again = grade_of(scorer, position, move, questions)
        tied = 0 if grade > best else tied
        best = max(best, grade)
        position.ties[tied] = 8 * card + (FOUNDATION if to_foundation else choice)
        tied += grade == best
        choice = choice + 1 if again else 0
        to_columns &= to_columns - (not to_foundation) | again << card
        to_foundations &= to_foundations - 1
    return best, 0 if best == NO_MOVE else tied


@helper
def _draws_to_better(
    scorer: Scorer, position: GameState, best: int, questions: Questions | None
) -> tuple[int, int, bool]:
    """The next waste move to beat ``best``: its grade, the draws to make, and if they reach it.

    They pause where other moves' facts may change: just past a king, which may now be out of
    reach, and at a turn-over, which leaves one pass fewer.
    """
    playable = position.fitting | position.wanted
    depth, turn_overs_left = position.depth, position.turn_overs_left
    this_pass = later_in_pass(position, depth) & playable
    next_pass = later_in_pass(position, 0) & playable if turn_overs_left else 0
    counts_passes = scorer.heeded & PASSES_LEFT
    if turn_overs_left > 1 and not counts_passes:  # a card's facts are the same in both passes
        next_pass &= ~(this_pass | position.talon[depth])
    pause_after = KINGS if scorer.heeded & KING_WAITING else 0
    draws, pause, top = 0, 0, position.talon[depth]

    while this_pass | next_pass:
        draws += 1
        if (top & pause_after or (counts_passes and depth == position.size)) and not pause:
            pause = draws
        if depth < position.size:
            depth = min(depth + position.draw, position.size)
        else:
            depth, turn_overs_left, this_pass, next_pass = 0, turn_overs_left - 1, next_pass, 0
        top = position.talon[np.uint64(depth)]
        if top & this_pass:
            this_pass ^= top
            ahead = Useful(top & position.wanted, top & position.fitting, depth, turn_overs_left)
            grade = _best_of_waste_card(scorer, position, ahead, questions)
            if grade > best:
                return grade, pause or draws, not pause
    return best, 0, False


@helper
def _best_of_waste_card(
    scorer: Scorer, position: GameState, useful: Useful, questions: Questions | None
) -> int:
    to_foundations, to_columns, depth, passes_left = useful
    card, best, choice = lowest(to_foundations | to_columns), NO_MOVE, 0
    while to_foundations | to_columns:
        move = Candidate(card, to_foundations != 0, choice, bool(1), depth, passes_left)
        grade, again = grade_of(scorer, position, move, questions)
        best, choice = max(best, grade), choice + 1 if again else 0
        to_foundations, to_columns = 0, to_columns if to_foundations else again << card
    return best
