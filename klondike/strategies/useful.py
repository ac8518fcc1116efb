"""The moves worth considering, each with its facts.

A move is useful if it plays the waste card, sends a card up, turns one up, splits a run off a card
that can then go up, or empties a column that a king may yet want. None of these can be repeated
for ever, so a strategy that keeps to them always ends.
"""

from collections.abc import Iterator
from itertools import chain

from klondike.engine.cards import CHILDREN, DECK, KING, KINGS, SUITS, Card
from klondike.engine.lost import within_reach
from klondike.engine.moves import Move
from klondike.engine.view import View, foundation_ends
from klondike.strategies.facts import MOST_PLAYABLE, Facts

ORDER = {card: i for i, card in enumerate(DECK)}
NEXT_UP = dict(zip(DECK, DECK[4:], strict=False))


def useful_moves(view: View) -> dict[Move, Facts]:
    """Moves to a foundation, then to a column, each by card. Of two columns, the left is used."""
    found: dict[tuple[bool, int], tuple[Move, Facts]] = {}
    for move in view.legal_moves():
        if move.card and (key := (move.column is not None, ORDER[move.card])) not in found:
            if move.card in view.waste:
                found[key] = move, _from_waste(view, move.card, move.column)
            elif facts := _from_column(view, move.card, move.column):
                found[key] = move, facts
    return dict(found[key] for key in sorted(found))


def waste_moves_ahead(view: View) -> Iterator[Facts]:
    """The facts of each waste move that drawing is known to bring."""
    playable = _playable(view)
    for ahead in chain(_rest_of_pass(view, playable), _next_pass(view, playable)):
        yield from (facts for facts in useful_moves(ahead).values() if facts.source == "waste")


def _from_waste(view: View, card: Card, target: int | None) -> Facts:
    columns, foundations = list(view.columns), list(view.foundations)
    if target is None:
        foundations[SUITS.index(card.suit)] += 1
        steps = _steps_up(view, NEXT_UP.get(card))
    else:
        columns[target] += (card,)
        steps = _steps_down(view, CHILDREN[card])
    then = view._replace(
        columns=tuple(columns), foundations=tuple(foundations), waste=view.waste[:-1]
    )
    return Facts(
        view.rules,
        "waste",
        "foundation" if target is None else "column",
        card.rank,
        needed=_needed(view, card),
        king_waiting=_king_waiting(then, card),
        opens_reveal=steps == 1,
        leads_to_reveal=steps > 0,
        playable_after=min(len(within_reach(then) & _playable(then)), MOST_PLAYABLE),
        playable_later=any(_rest_of_pass(view, _playable(view))),
        last_pass=view.last_pass,
    )


def _from_column(view: View, card: Card, target: int | None) -> Facts | None:
    source = view.column_of(card)
    if source is None:  # a take-back
        return None
    column, hidden = view.columns[source], view.hidden[source]
    beneath = None if card == column[0] else column[column.index(card) - 1]
    king_waiting = _king_waiting(view, card)
    empties = not beneath and not hidden

    next_up = NEXT_UP.get(card)
    if target is not None:
        next_up = beneath
        if empties and (card.rank == KING or not (king_waiting or None in view.stock)):
            return None
        # If the card's new parent could go up too, the run might hop to and fro.
        if beneath and (
            beneath not in _going_up(view) or view.columns[target][-1] in _going_up(view)
        ):
            return None

    steps: set[int] = set()
    if beneath or empties:
        down = _steps_down(view, CHILDREN[beneath] if beneath else KINGS)
        steps = {down, _steps_up(view, next_up, beneath)}
    return Facts(
        view.rules,
        "column",
        "foundation" if target is None else "column",
        card.rank,
        needed=_needed(view, card),
        king_waiting=king_waiting,
        opens_reveal=1 in steps,
        leads_to_reveal=any(steps),
        hidden=hidden,
        reveals=not beneath and hidden > 0,
        empties=empties,
        splits=bool(beneath) and target is not None,
    )


def _needed(view: View, card: Card) -> bool:
    return card.rank > 2 and any(view.height(child.suit) < child.rank for child in CHILDREN[card])


def _king_waiting(view: View, moved: Card) -> bool:
    return any(card.rank == KING and card != moved for card in _covering(view) | within_reach(view))


def _covering(view: View) -> set[Card]:
    """The cards that lie directly on face-down cards."""
    return {column[0] for column, hidden in zip(view.columns, view.hidden, strict=True) if hidden}


def _going_up(view: View) -> set[Card]:
    """The cards that the foundations want next."""
    return set(foundation_ends(view.foundations)[0])


def _playable(view: View) -> set[Card]:
    """The cards that have a place to go."""
    return _going_up(view).union(*(CHILDREN[pile[-1]] if pile else KINGS for pile in view.columns))


def _steps_down(view: View, wanted: tuple[Card, ...]) -> int:
    """How many moves to a reveal, building down from a wanted card with seen stock cards, or 0."""
    covering, spare = _covering(view), {*view.waste, *view.stock}
    steps = 1
    while wanted and covering.isdisjoint(wanted):
        wanted = tuple({child for card in wanted if card in spare for child in CHILDREN[card]})
        steps += 1
    return steps if wanted else 0


def _steps_up(view: View, card: Card | None, freed: Card | None = None) -> int:
    """How many moves to a reveal, sending up this card and the next of its suit, or 0."""
    uncovered = {freed, *(column[-1] for column in view.columns if column)}
    steps = 1
    while card and (card in uncovered or card in view.waste or card in view.stock):
        if card in _covering(view):
            return steps
        card, steps = NEXT_UP.get(card), steps + 1
    return 0


def _rest_of_pass(view: View, wanted: set[Card]) -> Iterator[View]:
    """The views, later in this pass, in which a wanted card that was seen tops the waste."""
    step = view.rules.draw
    for count in range(step, len(view.stock) + step, step):
        drawn = view.stock[:count]
        if drawn[-1] in wanted:
            yield view._replace(waste=(*view.waste, *filter(None, drawn)), stock=view.stock[count:])


def _next_pass(view: View, wanted: set[Card]) -> Iterator[View]:
    if not view.last_pass:
        stock, number = view.waste + view.stock, view.pass_number + 1
        yield from _rest_of_pass(view._replace(stock=stock, waste=(), pass_number=number), wanted)
