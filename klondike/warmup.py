"""Compile the kernels while the student reads. ``python -m klondike.warmup`` does it at once."""

import gc
import os
import random
import sys
import threading
from collections.abc import Iterator
from contextlib import closing, contextmanager
from importlib import import_module

import klondike
from klondike.support.processes import Child


def warm_up() -> None:
    """Use each part once, in the order in which the lessons need them."""
    rules = klondike.Rules(draw=3)
    klondike.hint(klondike.Game.from_moves(0, rules, ["draw"] * 8))
    klondike.compare(klondike.strategies.expert, 1, rules, progress=False)
    klondike.solve(3, rules=rules, short=True)
    klondike.autoplay(klondike.strategies.lookahead(10), 0, rules)
    open_facts = klondike.scored(lambda move: move.unseen)  # they have a kernel of their own
    klondike.compare(open_facts, 1, rules, progress=False)
    klondike.rollouts(klondike.Game(0, rules).view, klondike.strategies.expert, 1, random.Random(0))
    import_module("matplotlib.pyplot")  # which lists the machine's fonts, once


@contextmanager
def in_background() -> Iterator[None]:
    """Warm up in another process. A failure is told on the terminal."""
    child, leaving = Child(_warm_up_gently, env={"PYTHONFAULTHANDLER": "1"}), threading.Event()

    def wait_and_report() -> None:
        with closing(child):
            if child.process.wait() != 0 and not leaving.is_set():
                text = "klondike: compiling in advance failed, so the first cells will be slow."
                print(text, child.output(), sep="\n", file=sys.stderr)

    (waiter := threading.Thread(target=wait_and_report, daemon=True)).start()
    try:
        yield
    finally:
        leaving.set()
        child.process.kill()
        waiter.join()


def _warm_up_gently(send: object) -> None:
    if sys.platform != "win32":
        os.nice(10)  # the page and the first cell come first
    main()


def main() -> None:
    gc.set_threshold(100_000)  # at the usual 700, collecting garbage takes a tenth of the time
    warm_up()


if __name__ == "__main__":
    main()
