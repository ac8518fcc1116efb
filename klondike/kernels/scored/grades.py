"""Looking up what a strategy thinks of a move, or leaving a question for Python.

A *grade* is a score as an int64 that sorts as scores do, has the same sign, and is never 0.
The *table* holds a grade for each index of core facts, or 0 if the strategy reads open facts too.
The *tree* then says what it reads. The root is at 0, and each entry is one of:

    0                                  not asked yet
    a grade                            the answer
    FORK + (children << 8) + fact      read that fact, and go to entry children + its value

An entry is written once, as one word, so threads may walk the tree while another adds to it.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from klondike.kernels.bits import count
from klondike.kernels.cards import Ints
from klondike.kernels.jit import helper, kernel
from klondike.kernels.scored.core_facts import ALL_SLOW_FACTS, core_facts
from klondike.kernels.scored.open_facts import fact_of, is_of_target, slow_bit
from klondike.kernels.scored.position import Candidate, GameState, places

FORK = 0x7FF8 << 48  # above the grade of an infinite score
NO_MOVE = -FORK  # below all other grades: that of a forbidden move, or of none
END = 255  # no fact
ASKED = FORK  # in place of a grade: the game has to wait for the answer


class Scorer(NamedTuple):
    table: Ints
    heeded: int  # the bits of the slow facts that are known to change a grade
    draws_at_random: bool  # a draw ties with the best move


class Questions(NamedTuple):
    """For a strategy that reads open facts. Others pass None, and get a leaner kernel."""

    tree: Ints  # the answers so far
    rows: NDArray[np.uint8]  # a row for each move: the value of every fact
    asked: Ints  # one number: how many rows are in use


class Answers(NamedTuple):
    grades: Ints  # by question
    reads: NDArray[np.uint8]  # the facts that each read, in order, and then END


@helper
def grade_of(
    scorer: Scorer, position: GameState, move: Candidate, questions: Questions | None
) -> tuple[int, bool]:
    """The move's grade, and whether the card is to be offered its next column as well."""
    index = core_facts(position, move, scorer.heeded)
    grade = scorer.table[index]
    if questions is not None:  # noqa: SIM102 (Numba drops a branch only on so plain a test)
        if not grade:
            return _walk(scorer, position, move, index, questions)
    return grade, False


@helper
def _walk(
    scorer: Scorer, position: GameState, move: Candidate, index: int, questions: Questions
) -> tuple[int, bool]:
    entry, target_read = questions.tree[0], False
    while entry > FORK:
        fact = entry & 0xFF
        if slow_bit(fact) & ~scorer.heeded:  # another thread has just learnt that it matters
            entry = 0
            break
        target_read |= is_of_target(fact)
        entry = questions.tree[(entry - FORK >> 8) + fact_of(position, move, index, fact)]
    if not entry:
        _ask(position, move, questions)
        return ASKED, False
    if move.to_foundation or not target_read:
        return entry, False
    tops, space = places(position, move.card)
    return entry, move.choice + 1 < count(tops) + space


@helper
def _ask(position: GameState, move: Candidate, questions: Questions) -> None:
    index = core_facts(position, move, ALL_SLOW_FACTS)
    for fact in range(questions.rows.shape[1]):
        questions.rows[questions.asked[0], fact] = fact_of(position, move, index, fact)
    questions.asked[0] += 1


@kernel
def learn(questions: Questions, answers: Answers, widths: Ints, used: int) -> int:
    """Add answers to a tree with ``used`` entries. Gives the new count, or 0 if there is no room.

    ``widths`` says how many values each fact has.
    """
    tree, read, placed_by = questions.tree, 0, np.empty(len(widths), np.int64)
    for fact in range(len(widths)):
        placed_by[fact] = -1
    for i, grade in enumerate(answers.grades):
        row, place = questions.rows[i], 0
        while tree[place] > FORK:
            fact = tree[place] & 0xFF
            placed_by[fact], place = i, (tree[place] - FORK >> 8) + row[fact]
        while answers.reads[read] != END:
            fact, read = int(answers.reads[read]), read + 1
            if placed_by[fact] != i and not tree[place]:
                if used + widths[fact] > len(tree):
                    return 0
                tree[place] = FORK + (used << 8) + fact
                placed_by[fact], place, used = i, used + row[fact], used + widths[fact]
        tree[place], read = tree[place] or grade, read + 1
    return used
