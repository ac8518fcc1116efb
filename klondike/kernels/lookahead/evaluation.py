"""A quick guess at how good each line is, in thousandths of a win."""

from klondike.kernels.bits import count
from klondike.kernels.cards import Cards
from klondike.kernels.jit import helper
from klondike.kernels.lookahead.features import describe
from klondike.kernels.lookahead.few_passes import weighted_sum
from klondike.kernels.lookahead.lines import (
    NODE,
    VALUE,
    Scope,
    Tree,
    end_of,
    face_down,
    has_few_passes,
)
from klondike.kernels.lookahead.network import Network, log_odds, probability
from klondike.kernels.search.position import Position, Setup, load

WIN = 1000
# In log odds. Most lines are a shorter one plus some stock cards, and among so many the network
# overrates one or another.
_PER_STOCK_CARD = 0.04


@helper
def log_odds_after(setup: Setup, root: Position, end: Position, network: Network) -> float:
    """The network's log odds of a win from the end of a line, before its news is looked at."""
    weights, states, features, layers = network
    rows = describe(setup, end, end.face_up & face_down(root), states, features)
    return log_odds(weights, features, rows, layers)


@helper
def evaluate(
    setup: Setup, secret: Cards, scope: Scope, tree: Tree, found: int, network: Network
) -> int:
    """Fill in the value of each line, and return the first of the best.

    No face-down card sways it, nor with few passes does any of the stock cards in ``secret``.
    """
    root, lines, best = load(tree.nodes, 0), tree.lines, 0
    for line in range(found):
        end = end_of(setup, tree, line)
        shown = end.face_up & face_down(root)
        if has_few_passes(root, scope):
            known = end if shown else load(tree.nodes, lines[line, NODE])
            lines[line, VALUE] = weighted_sum(setup, known, shown, secret)
        else:
            cost = _PER_STOCK_CARD * count(root.stock & ~end.stock)
            lines[line, VALUE] = int(
                WIN * probability(log_odds_after(setup, root, end, network) - cost)
            )
        if lines[line, VALUE] > lines[best, VALUE]:
            best = line
    return best
