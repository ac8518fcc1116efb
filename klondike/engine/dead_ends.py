"""Is any progress left?

Progress is to turn up a card, see a new stock card, play a waste card, or get more cards onto the
foundations than ever before. The search for it leaves out draws. They only choose which stock card
is playable, so the cards within reach are a set.

The quicker search also ignores which column a card is in. A run can hop between twins (same rank
and colour), so all that matters is whether a pair of twins has an uncovered card. A state is then
the foundations and the *heads*: each column's lowest face-up card.

Where runs may not be split, they cannot hop. But there a card is uncovered only when those on it go
up, and no other move helps a card to go up. So those moves can all be made first, and after them it
again makes no difference which twin is covered.

The slower search tries the legal moves. It gives hints their way to progress, and serves for a rule
that the quicker one does not know.
"""

import math
from collections import deque
from collections.abc import Iterator
from functools import lru_cache
from itertools import chain, pairwise

from klondike.engine.cards import BY_SUIT, DECK, KING, Card, cards_home
from klondike.engine.deals import Deal
from klondike.engine.moves import COLUMNS, DRAW, Move
from klondike.engine.rules import ANY, Rules, Supported
from klondike.engine.view import View, after

State = tuple[tuple[int, ...], frozenset[Card], bool]  # foundations, heads, may cards go up?

QUICK_SEARCH_RULES: Supported = dict.fromkeys(
    ["draw", "passes", "take_back", "spaces", "split_runs"], ANY
)
MAX_POSITIONS = 5000  # after so many, the slower search stops and the game is not called lost
ANY_DEAL = Deal.from_seed(0)  # a search ends as soon as a card is turned up, whichever it is

# Twins share a number. A king's parents are the empty columns.
EMPTY = 2 * (KING + 1)
PAIR = {card: 2 * card.rank + (card.colour == "red") for card in DECK}
PARENT_PAIR = {card: EMPTY if card.rank == KING else (PAIR[card] + 2) ^ 1 for card in DECK}


def within_reach(view: View) -> set[Card]:
    """The cards seen so far that drawing alone can bring to the top of the waste."""
    cards, step = view.waste + view.stock, view.rules.draw
    depths = [*range(len(view.waste), len(cards), step), len(cards)]
    if not view.last_pass:
        depths += range(step, len(cards), step)
    return {card for depth in depths if depth and (card := cards[depth - 1])}


def is_lost(view: View) -> bool:
    """Is it certain, from what the player has seen, that no moves lead to progress?"""
    if view.won or None in view.stock:
        return False
    if view.rules.unsupported(QUICK_SEARCH_RULES):
        return line_to_progress(view, ANY_DEAL, MAX_POSITIONS) == []
    no_stock = View(view.rules, view.columns, view.hidden, (), (), view.foundations, best=view.best)
    return not _may_progress(no_stock, frozenset(within_reach(view)))


def line_to_progress(view: View, deal: Deal, limit: float = math.inf) -> list[Move] | None:
    """The way to any progress with the fewest card moves, and draws last.

    It is empty in a lost game, and None if ``limit`` positions were not enough to tell.
    """
    seen: set[object] = set()
    queue: deque[tuple[View, list[Move]]] = deque([(view, [])])
    while queue and len(seen) < limit:
        before, line = queue.popleft()
        for move in before.legal_moves():
            then = after(before, move, deal)
            if move.card in before.waste or then.hidden != view.hidden or then.best > view.best:
                return [*line, move]
            key = frozenset(then.columns), len(then.waste)
            if key not in seen and (move == DRAW or DRAW not in line):
                seen.add(key)
                (queue.appendleft if move == DRAW else queue.append)((then, [*line, move]))
    return None if queue else []


@lru_cache(maxsize=16)  # a draw seldom changes the question
def _may_progress(view: View, reach: frozenset[Card]) -> bool:
    """Look for progress with the quicker search."""
    heads = frozenset([column[0] for column in view.columns if column])
    covering = {column[0] for column, n in zip(view.columns, view.hidden, strict=True) if n}
    in_play = cards_home(view.foundations).union(*view.columns)
    covers = {} if view.rules.split_runs else dict(chain(*map(pairwise, view.columns)))

    todo: list[State] = [(view.foundations, heads, True)]
    seen = set(todo)
    while todo:
        _, heads, _ = now = todo.pop()
        if view.rules.spaces == "any" and len(heads) < COLUMNS:  # any card can go to the space
            return True
        for card, state in _steps(now, in_play, covers, reach, view.rules):
            if card in reach or card in covering or sum(state[0]) > view.best:
                return True
            if state not in seen:
                seen.add(state)
                todo.append(state)
    return False


def _steps(
    state: State,
    in_play: frozenset[Card],
    covers: dict[Card, Card],
    reach: frozenset[Card],
    rules: Rules,
) -> Iterator[tuple[Card, State]]:
    """Each card that can move, with the state that follows. ``covers`` cannot hop away."""
    foundations, heads, may_go_up = state
    face_up = in_play - cards_home(foundations)
    uncovered = [0] * EMPTY + [COLUMNS - len(heads)]  # by pair
    for card in face_up:
        uncovered[PAIR[card]] += 1
        if card not in heads:
            uncovered[PARENT_PAIR[card]] -= 1

    for card in (*reach, *heads):
        if uncovered[PARENT_PAIR[card]] > 0:
            yield (
                card,
                (foundations, heads if card.rank == KING else heads - {card}, rules.split_runs),
            )
    for i, height in enumerate(foundations):
        if height < KING and may_go_up:
            card = BY_SUIT[i][height]
            free = card in face_up and uncovered[PAIR[card]] > 0 and covers.get(card) not in face_up
            if card in reach or free:
                higher = (*foundations[:i], height + 1, *foundations[i + 1 :])
                yield card, (higher, heads - {card}, True)
        card = BY_SUIT[i][height - 1]
        if rules.take_back and height and uncovered[PARENT_PAIR[card]] > 0:
            lower = (*foundations[:i], height - 1, *foundations[i + 1 :])
            yield card, (lower, heads | {card} if card.rank == KING else heads, rules.split_runs)
