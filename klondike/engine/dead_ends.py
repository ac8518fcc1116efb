"""Is any progress left?

Progress is to turn up a card, see a new stock card, play a waste card, or get more cards onto the
foundations than ever before. The search for it leaves out draws. They only choose which stock card
is playable, so the cards within reach are a set.

Where runs may be split, a quicker search also ignores which column a card is in. A run can hop
between twins (same rank and colour), so all that matters is whether a pair of twins has an
uncovered card. A state is then the foundations and the *heads*: each column's lowest face-up card.
"""

from collections.abc import Callable, Iterator
from functools import lru_cache
from heapq import heappop, heappush

from klondike.engine.cards import BY_SUIT, DECK, KING, Card, cards_home
from klondike.engine.deals import Deal
from klondike.engine.moves import COLUMNS
from klondike.engine.rules import ANY, Rules, Supported
from klondike.engine.view import View, after, foundation_ends

State = tuple[tuple[int, ...], frozenset[Card]]  # foundations, heads

QUICK_SEARCH_RULES: Supported = {"draw": ANY, "passes": ANY, "take_back": ANY, "spaces": ANY}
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
    no_stock = View(view.rules, view.columns, view.hidden, (), (), view.foundations, best=view.best)
    return not _may_progress(no_stock, frozenset(within_reach(view)))


@lru_cache(maxsize=16)  # a draw seldom changes the question
def _may_progress(view: View, reach: frozenset[Card]) -> bool:
    return _search_for(view.rules)(view, reach)


@lru_cache(maxsize=16)
def _search_for(rules: Rules) -> Callable[[View, frozenset[Card]], bool]:
    return _search_moves if rules.unsupported(QUICK_SEARCH_RULES) else _search_heads


def _search_moves(view: View, reach: frozenset[Card]) -> bool:
    """May there be progress? It tries the legal moves, from the fullest foundations first."""
    rules, todo, seen = view.rules, [(0, 0, view)], set[object]()
    while todo and len(seen) < MAX_POSITIONS:
        *_, now = heappop(todo)
        places = [rules.children[run[-1]] if run else rules.space_fillers for run in now.columns]
        if any(map(reach.intersection, [foundation_ends(now.foundations)[0], *places])):
            return True
        for move in now.legal_moves():
            later = after(now, move, ANY_DEAL)
            if later.hidden != view.hidden or later.best > view.best:
                return True
            if (columns := frozenset(later.columns)) not in seen:
                seen.add(columns)
                heappush(todo, (-sum(later.foundations), len(seen), later))
    return bool(todo)


def _search_heads(view: View, reach: frozenset[Card]) -> bool:
    """Look for progress with the quicker search."""
    heads = frozenset([column[0] for column in view.columns if column])
    covering = {column[0] for column, n in zip(view.columns, view.hidden, strict=True) if n}
    in_play = cards_home(view.foundations).union(*view.columns)

    todo: list[State] = [(view.foundations, heads)]
    seen = set(todo)
    while todo:
        _, heads = now = todo.pop()
        if view.rules.spaces == "any" and len(heads) < COLUMNS:  # any card can go to the space
            return True
        for card, state in _steps(now, in_play, reach, view.rules.take_back):
            if card in reach or card in covering or sum(state[0]) > view.best:
                return True
            if state not in seen:
                seen.add(state)
                todo.append(state)
    return False


def _steps(
    state: State, in_play: frozenset[Card], reach: frozenset[Card], take_back: bool
) -> Iterator[tuple[Card, State]]:
    """Each card that can move, with the state that follows."""
    foundations, heads = state
    face_up = in_play - cards_home(foundations)
    uncovered = [0] * EMPTY + [COLUMNS - len(heads)]  # by pair
    for card in face_up:
        uncovered[PAIR[card]] += 1
        if card not in heads:
            uncovered[PARENT_PAIR[card]] -= 1

    for card in (*reach, *heads):
        if uncovered[PARENT_PAIR[card]] > 0:
            yield card, (foundations, heads if card.rank == KING else heads - {card})
    for i, height in enumerate(foundations):
        if height < KING:
            card = BY_SUIT[i][height]
            if card in reach or (card in face_up and uncovered[PAIR[card]] > 0):
                higher = (*foundations[:i], height + 1, *foundations[i + 1 :])
                yield card, (higher, heads - {card})
        if take_back and height and uncovered[PARENT_PAIR[card := BY_SUIT[i][height - 1]]] > 0:
            lower = (*foundations[:i], height - 1, *foundations[i + 1 :])
            yield card, (lower, heads | {card} if card.rank == KING else heads)
