"""A board beside 5,000 kept hands: python -m benchmarks.hands"""

import statistics
import tempfile
import time
from collections.abc import Callable
from contextlib import chdir
from pathlib import Path

import pandas  # noqa: F401 (its import is not timed)

import klondike
from klondike.board.history.folder import NAME
from klondike.board.history.hand import hand_of

HANDS = 5000


def seconds(work: Callable[[], object]) -> float:
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def main() -> None:
    games = [klondike.autoplay(klondike.strategies.expert, seed) for seed in range(20)]
    klondike.play(0)
    with tempfile.TemporaryDirectory() as folder, chdir(folder):
        for i in range(HANDS):
            hand = hand_of(games[i % len(games)].copy(), Path(NAME), "benchmark")
            with hand.turn():
                pass
            hand.keep()
        print(f"first board: {seconds(lambda: klondike.play(1)):.2f} s")
        print(f"another: {seconds(lambda: klondike.play(1)):.2f} s")
        print(f"hands(): {seconds(klondike.hands):.2f} s for {len(klondike.hands()):,}")
        game = klondike.Game(7)
        for _ in range(30):  # as if its cell were run again and again
            board = klondike.play(game)

        def draw() -> None:
            with hand_of(game, Path(NAME), "benchmark").turn():
                game.play("draw")

        moves = [seconds(lambda: board.act(draw)) for _ in range(40)]
        print(f"a move, saved and drawn: {1000 * statistics.median(moves):.1f} ms")


if __name__ == "__main__":
    main()
