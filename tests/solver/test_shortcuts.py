"""Each of the search's shortcuts by itself, in each draw, against a search without any.

That search lists the positions that a small endgame's legal steps lead to, and how many steps each
is from a win. test_solver_soundness.py holds the steps themselves to the plain engine.
"""

import random
from collections import Counter, defaultdict, deque
from itertools import permutations

import numba
import numpy as np
import pytest
from test_solver_soundness import endgame

from klondike import Rules
from klondike.kernels.search.position import (
    HOME,
    ONTO_COLUMN,
    Position,
    after,
    blank,
    encode,
    legal,
)
from klondike.kernels.search.relaxed import solve_relaxed
from klondike.kernels.search.search import _worth_trying, promising
from klondike.kernels.search.transpositions import COUNTERS, STACK_ROW, Outcome, Workspace, is_new
from klondike.solver.searching import Search

pytestmark = pytest.mark.slow

NEVER = float("inf")
MOST_POSITIONS = 1_500
SPARE_STEPS = 5  # a win may take this many more than there are cards; take-backs need some bound


@numba.njit
def choices(setup, fields):
    position = Position(*fields)
    return legal(setup, position), promising(setup, position), _worth_trying(setup, position)


@numba.njit
def results_of(setup, fields):
    """Each legal step, and where it leads."""
    position = Position(*fields)
    to_foundation, to_column = legal(setup, position)
    possible = [card for card in range(52) if to_foundation >> card & 1]
    possible += [card + ONTO_COLUMN for card in range(52) if to_column >> card & 1]
    return [(step, after(setup, position, step)[:]) for step in possible]


@numba.njit
def relaxed_game_is_lost(setup, stack, slots, counters, fields):
    work = Workspace(stack, slots, counters)
    return solve_relaxed(setup, work, Position(*fields), len(stack) - 1) == Outcome.LOST


@numba.njit
def hides(setup, stack, slots, counters, first, second):
    work = Workspace(stack, slots, counters)
    return is_new(setup, work, Position(*first)) and not is_new(setup, work, Position(*second))


def steps(to_foundation, to_column):
    cards, found = to_foundation | to_column << ONTO_COLUMN, set()
    while cards:
        found.add(step := cards.bit_length() - 1)
        cards ^= 1 << step
    return found


def cards_left(position):
    return 52 - position[HOME].bit_count()


def explore(setup, start, bound):
    """Where each step leads, and each position's depth, as far as a win within ``bound`` can go."""
    graph, depth, queue = {}, {start: 0}, deque([start])
    while queue and len(graph) < MOST_POSITIONS:
        position = queue.popleft()
        graph[position] = dict(results_of(setup, position)) if cards_left(position) else {}
        for result in graph[position].values():
            if result not in depth and depth[position] + 1 + cards_left(result) <= bound:
                depth[result] = depth[position] + 1
                queue.append(result)
    return {} if queue else graph, depth


def steps_to_win(graph):
    sources = defaultdict(list)
    for position, results in graph.items():
        for result in results.values():
            sources[result].append(position)
    queue = deque(position for position in graph if not cards_left(position))
    distance = defaultdict(lambda: NEVER, dict.fromkeys(queue, 0))
    while queue:
        position = queue.popleft()
        for source in sources[position]:
            if distance[source] == NEVER:
                distance[source] = distance[position] + 1
                queue.append(source)
    return distance


def check_shortcuts(game):
    """Assert that none of them loses or lengthens a win. Return how often each cut something."""
    root, cuts = Search(encode(game.view, game.deal)), Counter()
    setup, stack = root.setup, np.zeros((5_000, STACK_ROW), np.int64)
    start = tuple(root.stack[0, : len(Position._fields)].tolist())
    bound = cards_left(start) + SPARE_STEPS
    graph, depth = explore(setup, start, bound)
    distance, same_cards = steps_to_win(graph), defaultdict(list)
    memory = stack, np.zeros(2**13, np.int64), blank(COUNTERS)
    for position, results in graph.items():
        same_cards[Position(*position).key].append(position)
        if relaxed_game_is_lost(setup, *memory, position):
            assert distance[position] == NEVER
            cuts["relaxed game"] += 1
        if 0 < distance[position] <= bound - depth[position]:  # then that distance is exact
            every, safe, kept = (steps(*cards) for cards in choices(setup, position))
            for left in (safe, kept):
                assert min(distance[results[step]] for step in left) == distance[position] - 1
            cuts["safe cards"] += safe != every
            cuts["draw 1"] += kept != safe
    for positions in same_cards.values():
        for first, second in permutations(positions[:4], 2):
            empty = stack, np.zeros(4, np.int64), memory[2]
            if depth[first] + distance[second] <= bound and hides(setup, *empty, first, second):
                assert distance[first] <= distance[second]
                cuts["drawing leads there"] += 1
    return cuts


@pytest.mark.parametrize("take_back", [True, False])
@pytest.mark.parametrize("passes", [None, 2])
@pytest.mark.parametrize("draw", range(1, 8))
def test_no_shortcut_loses_a_shortest_win(draw, passes, take_back):
    rules, cuts = Rules(draw, passes, take_back), Counter()
    rng = random.Random(str(rules))
    shortcuts = ["relaxed game", "safe cards", "drawing leads there"]
    if draw == 1:
        shortcuts.append("draw 1")
    for endgames in range(1, 500):
        cuts += check_shortcuts(endgame(rules, rng.randint(8, 16), rng))
        if endgames >= 15 and min(cuts[name] for name in shortcuts) >= 10:
            return
    pytest.fail(f"a shortcut was hardly used: {cuts}")
