"""The solver on the reference deals, one core, beside lonelybot's recorded figures.

Run it on an idle machine: python -m benchmarks.solver
"""

import _thread
import signal
import statistics
import threading
import time
import tracemalloc
from typing import Any

from klondike import Game, Rules, solve
from klondike.solver import SECONDS
from tests.support import reference

HARD = Game(1_000_051, Rules(draw=3))  # takes many seconds to prove lost


def row(name: str, seconds: list[float], states: int) -> str:
    within = [sum(s < limit for s in seconds) / len(seconds) for limit in (1, SECONDS)]
    total, median = sum(min(s, SECONDS) for s in seconds), statistics.median(seconds)
    return (
        f"| {name} | {within[0]:.1%} | {within[1]:.1%} | {total:.1f} s "
        f"| {1000 * median:.2f} ms | {states / 1e6:.1f}M |"
    )


def against_the_peer(draw: int) -> None:
    records: list[dict[str, Any]] = reference(draw)
    rules, seconds, tidying, states = Rules(draw), [], [], 0
    for record in records:
        game, start = Game(record["deal"], rules), time.process_time()
        answer = solve(game, None)  # capped below in CPU time, which a busy machine cannot eat
        spent = time.process_time() - start
        seconds.append(SECONDS if answer.winnable is None else spent)
        states += answer.states
        assert answer.winnable in (record["winnable"], None), record["deal"]
        if answer.winnable:
            start = time.process_time()
            assert answer.moves
            tidying.append(time.process_time() - start)
        for move in answer.moves:
            game.play(move)
        assert game.view.won is bool(answer.winnable)
    print(row(f"draw {draw}, this solver", seconds, states))
    peer_states = sum(record["peer_states"] for record in records)
    print(row(f"draw {draw}, lonelybot", [r["peer_cpu_s"] for r in records], peer_states))
    print(f"reading a win's moves took a median of {1000 * statistics.median(tidying):.1f} ms")


def limits() -> None:
    for seconds in (0.1, 1):
        start = time.perf_counter()
        assert solve(HARD, seconds).winnable is None
        print(f"a limit of {seconds} s took {time.perf_counter() - start:.3f} s")

    signal.signal(signal.SIGINT, signal.default_int_handler)  # a background job starts deaf
    threading.Timer(1, _thread.interrupt_main).start()
    start = time.perf_counter()
    try:
        solve(HARD, None)
    except KeyboardInterrupt:
        print(f"an interrupt took {time.perf_counter() - start - 1:.3f} s")

    tracemalloc.start()
    assert solve(HARD, None, memory=10**8).winnable is None
    print(f"a limit of 100 MB used {tracemalloc.get_traced_memory()[1] / 1e6:.0f} MB")


def main() -> None:
    solve(0)
    print("| | Within 1 s | Within 10 s | CPU in all | Median | States |\n" + "|---" * 6 + "|")
    for draw in (3, 1):
        against_the_peer(draw)
    limits()


if __name__ == "__main__":
    main()
