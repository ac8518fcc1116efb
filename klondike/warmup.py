"""Compile the kernels while the student reads. The ``klondike`` command runs this module."""

import os
import sys
import threading
from importlib import import_module

import klondike


def warm_up() -> None:
    """Use each part once, in the order in which the lessons need them."""
    rules = klondike.Rules(draw=3)
    klondike.hint(klondike.Game.from_moves(0, rules, ["draw"] * 8))
    klondike.compare(klondike.strategies.expert, 1, rules, progress=False)
    klondike.solve(3, rules=rules).moves  # noqa: B018 (they are worked out on demand)
    klondike.autoplay(klondike.strategies.lookahead(10), 0, rules)
    open_facts = klondike.scored(lambda move: move.unseen)  # they have a kernel of their own
    klondike.compare(open_facts, 1, rules, progress=False)
    import_module("matplotlib.pyplot")  # which lists the machine's fonts, once


def _end_with_parent() -> None:
    """Standard input is a pipe from the command, which closes however the command ends."""
    os.read(sys.stdin.fileno(), 1)
    os._exit(0)


if __name__ == "__main__":
    threading.Thread(target=_end_with_parent, daemon=True).start()
    if sys.platform != "win32":
        os.nice(10)  # the page and the first cell come first
    warm_up()
