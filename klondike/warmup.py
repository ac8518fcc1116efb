"""Compile the kernels while the student reads. ``python -m klondike.warmup`` does it at once."""

import gc
import os
import random
import sys
import threading
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from importlib import import_module
from pathlib import Path

import klondike
from klondike.support.processes import Child

LOG = "klondike-warmup.log"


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
def in_background(folder: Path) -> Iterator[None]:
    """Warm up in another process. A failure is told on the terminal, and logged in ``folder``."""
    log, leaving = folder / LOG, threading.Event()
    child = Child(_warm_up_gently, env={"PYTHONFAULTHANDLER": "1"})

    def wait_and_report() -> None:
        with closing(child), suppress(OSError):
            if (code := child.process.wait()) == 0:
                log.unlink(missing_ok=True)
            elif not leaving.is_set():
                text = f"Compiling in advance failed (exit code {code}): first cells will be slow."
                print(f"klondike: {text} See {log}", file=sys.stderr)
                log.write_text(f"{text}\n{sys.executable}\n{child.output()}", "utf-8")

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
