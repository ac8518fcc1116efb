"""A quick guess at how good each line is, in thousandths of a win."""

from klondike.kernels.bits import count
from klondike.kernels.cards import Cards
from klondike.kernels.jit import helper
from klondike.kernels.lookahead.features import describe
from klondike.kernels.lookahead.lines import Tree, end_of, face_down
from klondike.kernels.lookahead.network import Network, log_odds, probability
from klondike.kernels.search.position import Position, Setup, load, unlimited

WIN = 1000
# In log odds. Most lines are a shorter one plus some stock cards, and among so many the network
# overrates one or another.
_PER_STOCK_CARD = 0.04
# In draw 1. Before a draw buries a card, the network lets it go by far too readily.
_PER_WASTE_CARD = 0.3


@helper
def log_odds_after(
    setup: Setup, root: Position, end: Position, secret: Cards, network: Network
) -> float:
    """The network's log odds of a win from the end of a line, before its news is looked at."""
    free_weights, limited_weights, states, features, layers = network
    limited = not unlimited(root)
    rows = describe(setup, end, face_down(root) | secret, limited, states, features)
    return log_odds(limited_weights if limited else free_weights, features, rows, layers)


@helper
def evaluate(setup: Setup, secret: Cards, tree: Tree, found: int, network: Network) -> int:
    """Fill in the value of each line, and return the first of the best. No unseen card sways it."""
    root, values, best = load(tree.nodes, 0), tree.values, 0
    for line in range(found):
        end = end_of(setup, tree, line)
        odds = log_odds_after(setup, root, end, secret, network)
        played = count(root.stock & ~end.stock)
        if unlimited(root):  # rounded, so that a near tie goes to the shorter line
            values[line] = int(WIN * probability(odds - _PER_STOCK_CARD * played))
        else:
            bonus = _PER_WASTE_CARD / setup.draw if secret else 0.0
            values[line] = WIN * probability(odds + bonus * played)
        if values[line] > values[best]:
            best = line
    return best
