"""A board beside many kept hands: python -m benchmarks.hands [HANDS]

Times are CPU times, so a slow disk adds to them.
"""

import statistics
import sys
import tempfile
import time
from collections.abc import Callable
from contextlib import chdir
from dataclasses import replace
from functools import partial
from pathlib import Path

import pandas  # noqa: F401 (its import is not timed)

import klondike
from klondike.board.history.folder import NAME
from klondike.board.history.hand import Hand, encode
from klondike.board.scenes import News

HANDS = 50_001


def seconds(work: Callable[[], object]) -> float:
    start = time.process_time()
    work()
    return time.process_time() - start


def main(count: int = HANDS) -> None:
    games = [klondike.autoplay(klondike.strategies.expert, seed) for seed in range(20)]
    hands = [Hand(game, by_person=True).at(game) for game in games]
    klondike.play(0)
    with tempfile.TemporaryDirectory() as folder, chdir(folder):
        Path(NAME).mkdir()
        for i in range(count):
            hand = replace(hands[i % len(hands)], id=f"{i:016x}")
            Path(NAME, f"{i}.json").write_bytes(encode(hand))
        print(f"the first board ever: {seconds(lambda: klondike.play(1)):.2f} s")
        print(f"a later board: {seconds(lambda: klondike.play(1)):.2f} s")
        board = klondike.play(7)
        table = board._table  # noqa: SLF001

        def median_ms(action: Callable[[], News | None]) -> str:
            work = partial(table.act, action)
            return f"{1000 * statistics.median(seconds(work) for _ in range(21)):.1f} ms"

        print("a move, saved and drawn:", median_ms(lambda: table.move("draw")))
        print("New deal:", median_ms(table.new_deal))
        print("Previous hand:", median_ms(table.previous))
        print(f"hands(): {seconds(klondike.hands):.2f} s")


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
