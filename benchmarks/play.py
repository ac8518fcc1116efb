"""Speed, memory and win rates of bulk play. Needs an idle machine; ``speed`` needs open_spiel."""

import _thread
import random
import re
import signal
import statistics
import subprocess
import sys
import threading
import time
import timeit
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from functools import partial
from itertools import product
from pathlib import Path
from typing import Any

import psutil

from klondike import (
    Game,
    Move,
    Rules,
    View,
    compare,
    rollouts,
    scored,
    solve_many,
    strategies,
    useful_moves,
)
from klondike.strategies.autoplay import Strategy

TIPS = [strategies.tips(*switches) for switches in product((False, True), repeat=3)]
EIGHT_STRATEGIES = """
import itertools, sys, time
from klondike import Rules, compare, strategies
tips = [strategies.tips(*switches) for switches in itertools.product((False, True), repeat=3)]
compare(tips, 100).summary()
start = time.perf_counter()
results = compare(tips, int(sys.argv[1]), Rules(draw=3), progress=False)
results.summary(), results.games
print(time.perf_counter() - start, flush=True)
"""


def any_move(view: View, rng: random.Random) -> Move:
    return rng.choice(view.legal_moves())


def greedy(view: View, rng: random.Random) -> Move | None:
    """Send a card up, play the waste or turn a card up; failing that, draw."""
    covering = [column[0] for column, n in zip(view.columns, view.hidden, strict=True) if n]
    for move in view.legal_moves():
        if move.card is None:
            return move if view.turn_overs < 2 else None
        if move.column is None or move.card in view.waste or move.card in covering:
            return move
    return None


def plain_tips(view: View, rng: random.Random) -> Move | None:
    """All three tips in the plain engine, as a scored function that reads ``move.view`` plays."""
    return TIPS[-1](view, rng)


def cpu_seconds(strategy: Strategy, rules: Rules, deals: int) -> tuple[float, int]:
    """The processor time of a whole call of ``compare`` on one core, and the moves made."""
    with ThreadPoolExecutor(1) as one_core:
        start = time.process_time()
        results = compare(strategy, deals, rules, executor=one_core, progress=False)
        return time.process_time() - start, results.games.moves.sum()


def our_speed(strategy: Strategy, draw: int, deals: int) -> tuple[float, float]:
    """Games and moves a second: the median of three calls."""
    seconds, moves = sorted(cpu_seconds(strategy, Rules(draw), deals) for _ in range(3))[1]
    return deals / seconds, moves / seconds


def open_spiel_speed(games: int = 3000) -> tuple[float, float]:
    """Uniformly random play. Moves are the player's; its chance steps stand for dealing."""
    import pyspiel

    solitaire, rng, moves = pyspiel.load_game("solitaire"), random.Random(0), 0
    start = time.process_time()
    for _ in range(games):
        state = solitaire.new_initial_state()
        while not state.is_terminal():
            moves += not state.is_chance_node()
            state.apply_action(rng.choice(state.legal_actions()))
    seconds = time.process_time() - start
    return games / seconds, moves / seconds


def speed() -> None:
    peer, peer_moves = open_spiel_speed()
    print(f"OpenSpiel, random, draw 3: {peer:,.0f} games/s, {peer_moves:,.0f} moves/s")
    compiled = [strategies.random, TIPS[0], TIPS[-1], strategies.expert]
    runs: list[tuple[Strategy, int]] = [(strategy, 100_000) for strategy in compiled]
    runs += [(plain_tips, 100), (greedy, 400), (any_move, 80)]
    for draw, (strategy, deals) in product((3, 1), runs):
        games, moves = our_speed(strategy, draw, deals)
        ratio = f", {games / peer:.1f} x OpenSpiel" * (draw == 3)
        print(
            f"{strategy.__name__}, draw {draw}: {games:,.0f} games/s, {moves:,.0f} moves/s{ratio}"
        )


def tips() -> None:
    """The tips of docs/students/tips.md: speed beside the three tips, by CPU time, and gains."""
    page = (Path(__file__).parent.parent / "docs/students/tips.md").read_text("utf-8")
    names: dict[str, Any] = {}
    exec("".join(re.findall(r"```python\n(.*?)```", page, re.DOTALL)), names)

    def seconds(strategy: Strategy) -> float:
        return cpu_seconds(strategy, Rules(3), 100_000)[0]

    runs = [compare([TIPS[0], *names["TIPS"]], 100_000, Rules(d), progress=False) for d in (1, 3)]
    for tip in names["TIPS"]:
        share = statistics.median(seconds(TIPS[-1]) / seconds(tip) for _ in range(3))
        gains = [run.difference(tip.__name__, "control") for run in runs]
        cells = [f"{100 * g.estimate:+.2f} ± {50 * (g.high - g.low):.2f}" for g in gains]
        print(f"| `{tip.__name__}` | {' | '.join(cells)} | {share:.2f} |", flush=True)


def thinker(view: View, rng: random.Random) -> Move | str | None:
    """The player of docs/students/strategies.md."""
    if None in view.stock:
        return "draw"
    advice = strategies.expert(view, rng)
    moves = [*useful_moves(view), *(["draw"] if view.can_draw else [])]
    if advice is None or len(moves) == 1:
        return advice
    cards = rollouts(view, strategies.expert, 20, rng, moves)
    best = advice
    for move in cards:
        if cards[move].sum() > cards[best].sum():
            best = move
    return best


def fastest(call: Callable[[], object], times: int) -> float:
    """Microseconds of processor time for a call: the best of five series."""
    return min(timeit.repeat(call, timer=time.process_time, number=times)) / times * 1e6


def thinking() -> None:
    """What a rollout and a call of ``rollouts`` cost, and what they buy."""
    rules, rng, weight = Rules(3), random.Random(0), 0.1
    views = [Game(seed, rules).view for seed in range(100)]
    game = fastest(partial(cpu_seconds, strategies.expert, rules, 50_000), 1) / 50_000
    rollout = fastest(
        lambda: [rollouts(v, strategies.expert, 200, rng, ["draw"]) for v in views], 1
    )
    print(f"A game: {game:.1f} µs. A rollout from the first move: {rollout / 20_000:.1f} µs")
    users = scored(lambda move: strategies.expert.score(move) + weight * move.rank)
    views = [Game.from_moves(seed, rules, ["draw"] * 5).view for seed in range(100)]
    for name, strategy in {"the expert": strategies.expert, "a user's strategy": users}.items():
        calls = fastest(lambda s=strategy: [rollouts(v, s, 1, rng) for v in views], 5)  # type: ignore[misc]
        print(f"A call with n=1 and {name}, its rollouts included: {calls / 100:.0f} µs")
    players: list[Strategy] = [strategies.expert, thinker]
    for player in players:
        with ThreadPoolExecutor(1) as one_core:
            start = time.process_time()
            games = compare(player, 600, rules, executor=one_core, progress=False).games
        cost = (time.process_time() - start) / 600 * 1e3
        print(f"{player.__name__}: {games.won.mean():.1%} of 600 deals, {cost:.1f} ms a game")


def house_rules() -> None:
    """Games a second under each house rule, as a share of those under the usual rules."""
    for strategy, draw in product([TIPS[0], TIPS[-1], strategies.expert], (1, 3)):
        sets = [Rules(draw), Rules(draw, spaces="any"), Rules(draw, split_runs=False)]
        usual, *others = [fastest(partial(cpu_seconds, strategy, r, 50_000), 1) for r in sets]
        shares = "any card fills a space {:.2f}, no split runs {:.2f}"
        print(f"{strategy.__name__}, draw {draw}:", shares.format(*(usual / t for t in others)))


def scale() -> None:
    for deals in (250_000, 500_000, 1_000_000):
        command = [sys.executable, "-c", EIGHT_STRATEGIES, str(deals)]
        child, peak = psutil.Popen(command, stdout=subprocess.PIPE), 0
        while child.poll() is None:
            peak = max(peak, child.memory_info().rss)
            time.sleep(0.005)
        seconds = float(child.communicate()[0])
        print(f"8 strategies on {deals:,} deals: {seconds:.1f} s, {peak / 1e6:.0f} MB at most")


def waits() -> None:
    script = "import time; t = time.perf_counter(); import klondike; print(time.perf_counter() - t)"
    times = [float(subprocess.check_output([sys.executable, "-c", script])) for _ in range(9)]
    print(f"import klondike: {statistics.median(times):.3f} s")
    solve_many(1)
    signal.signal(signal.SIGINT, signal.default_int_handler)  # a background job starts deaf
    jobs: dict[str, Callable[[], object]] = {
        "scored": lambda: compare(TIPS, 5_000_000, progress=False),
        "(view, rng)": lambda: compare(any_move, 1_000_000, progress=False),
        "solver": lambda: solve_many(1_000_000, Rules(draw=3), progress=False),
    }
    for name, job in jobs.items():
        start = time.perf_counter()
        threading.Timer(4, _thread.interrupt_main).start()
        with suppress(KeyboardInterrupt):
            job()
        print(f"{name}: stopped {time.perf_counter() - start - 4:.2f} s after an interrupt")


def wins() -> None:
    for draw in (1, 3):
        everyone = [strategies.random, *TIPS, strategies.expert]
        results = compare(everyone, 1_000_000, Rules(draw), progress=False)
        print(results, *(results.difference(tip.__name__, "control") for tip in TIPS[1:]), sep="\n")


if __name__ == "__main__":
    parts = {
        part.__name__: part for part in (speed, tips, thinking, house_rules, scale, waits, wins)
    }
    if unknown := set(sys.argv[1:]) - set(parts):
        sys.exit(f"unknown: {', '.join(unknown)}; choose from {', '.join(parts)}")
    for name in sys.argv[1:] or parts:
        parts[name]()
