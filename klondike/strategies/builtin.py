"""The built-in strategies that only score moves: random, the three tips, and the expert."""

from klondike.strategies.scored.facts import Facts
from klondike.strategies.scored.scoring import Scored, scored
from klondike.support.validation import true_or_false


def anything(move: Facts) -> float:
    """No move is better than another."""
    return 0


random = Scored(anything, "random", draws_at_random=True)  # any useful move or a draw, at random


def reveal_first(move: Facts) -> float:
    """Prefer a move that turns up a card, from the deepest pile first."""
    return 10 + move.hidden if move.reveals else 0


def columns_first(move: Facts) -> float:
    """Play no card from the stock while the columns have a useful move."""
    return 1 if move.source == "column" else 0


def hold_back(move: Facts) -> float:
    """Send no card up while it may still be needed in the columns."""
    return -100 if move.target == "foundation" and move.needed else 0


TIPS = (reveal_first, columns_first, hold_back)


def tips(
    reveal_first: bool = False, columns_first: bool = False, hold_back: bool = False
) -> Scored:
    """Follow the chosen tips, by adding up their scores.

    With none, this is the control: any useful move at random, and a draw when there is none.

    >>> klondike.strategies.tips(reveal_first=True, hold_back=True)
    <scored strategy reveal_first + hold_back>
    """
    switches = zip(TIPS, (reveal_first, columns_first, hold_back), strict=True)
    chosen = [tip for tip, switch in switches if true_or_false(switch, tip.__name__)]

    def score(move: Facts) -> float:
        return sum(tip(move) for tip in chosen)

    name = " + ".join(tip.__name__ for tip in chosen) or "control"
    return Scored(score, name, parts=chosen or [anything])


@scored
def expert(move: Facts) -> float:
    """Turn up cards, and spend nothing that does not lead to turning one up."""
    if move.reveals:
        return 200 + move.hidden  # before all else, and the deepest pile first
    score = 15 * move.leads_to_reveal + 20 * move.opens_reveal
    from_waste = move.source == "waste"
    if move.target == "column":
        score -= 20 if from_waste else 25  # it uses up a place that another card may need
    elif move.needed:
        score -= 5 * move.rank + (5 if from_waste else 20)  # hold back, high cards most of all
    else:
        score += 5
    if from_waste and move.rules.draw > 1:
        score += 10 * move.playable_after - 30  # leave the stock with more to give
    limit = move.rules.passes
    if limit and limit < 10 and (from_waste or move.empties):  # with more, patience always pays
        if limit <= 3:
            hurry = True
        elif move.rules.draw == 1:
            hurry = move.passes_left < 3
        else:
            hurry = move.passes_left < (6 if move.unseen else 4)
            hurry = hurry or (move.passes_left < 7 and move.playable_after >= 2)
        score += 80 if hurry or move.leads_to_reveal else 0
    return score
