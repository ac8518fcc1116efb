"""Speed, memory and win rates of bulk play. Needs an idle machine; ``speed`` needs open_spiel."""

import _thread
import io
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
from contextlib import redirect_stdout, suppress
from functools import partial
from itertools import product
from pathlib import Path
from typing import Any

import psutil

from klondike import (
    Game,
    Move,
    Rules,
    Scored,
    View,
    autoplay,
    compare,
    rollouts,
    scored,
    solve_many,
    strategies,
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
    names = examples_of("tips.md")

    def seconds(strategy: Strategy) -> float:
        return cpu_seconds(strategy, Rules(3), 100_000)[0]

    runs = [compare([TIPS[0], *names["TIPS"]], 100_000, Rules(d), progress=False) for d in (1, 3)]
    for tip in names["TIPS"]:
        share = statistics.median(seconds(TIPS[-1]) / seconds(tip) for _ in range(3))
        gains = [run.difference(tip.__name__, "control") for run in runs]
        cells = [f"{100 * g.estimate:+.2f} ± {50 * (g.high - g.low):.2f}" for g in gains]
        print(f"| `{tip.__name__}` | {' | '.join(cells)} | {share:.2f} |", flush=True)


def examples_of(page: str) -> dict[str, Any]:
    """Run the examples of a page for students, and give the names that they define."""
    text = (Path(__file__).parent.parent / "docs/students" / page).read_text("utf-8")
    names: dict[str, Any] = {}
    with redirect_stdout(io.StringIO()):
        exec("".join(re.findall(r"```python\n(.*?)```", text, re.DOTALL)), names)
    return names


def fastest(call: Callable[[], object], times: int) -> float:
    """Microseconds of processor time for a call: the best of five series."""
    return min(timeit.repeat(call, timer=time.process_time, number=times)) / times * 1e6


def call_on_each(views: list[View], strategy: Scored, n: int) -> None:
    rng = random.Random(0)
    for view in views:
        rollouts(view, strategy, n, rng)


def thinking() -> None:
    """What a rollout and a call of ``rollouts`` cost, and what they buy."""
    rules, rng, weight = Rules(3), random.Random(0), 0.1
    expert, views = strategies.expert, [Game(seed, rules).view for seed in range(100)]
    game = fastest(partial(cpu_seconds, expert, rules, 20_000), 1) / 20_000
    rollout = fastest(lambda: [rollouts(v, expert, 200, rng, ["draw"]) for v in views], 1) / 20_000
    print(f"A game: {game:.1f} µs. A rollout of a whole game: {rollout:.1f} µs")
    middles = [autoplay(expert, seed, rules).views[:31][-1] for seed in range(100)]
    rollout = fastest(lambda: [rollouts(v, expert, 200, rng, ["draw"]) for v in middles], 1)
    print(f"A rollout from move 30: {rollout / 20_000:.1f} µs")
    users = scored(lambda move: strategies.expert.score(move) + weight * move.rank)
    for name, strategy in {"the expert": expert, "a user's strategy": users}.items():
        one, many = (fastest(partial(call_on_each, middles, strategy, n), 5) for n in (1, 31))
        print(f"A call with {name} adds {(one - (many - one) / 30) / len(middles):.0f} µs")
    players: list[Strategy] = [strategies.expert, examples_of("strategies.md")["thinker"]]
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


def passes() -> None:
    """The expert's win rate by pass limit."""
    limits = (1, 2, 3, 4, 6, 8, 10, 20, 1000, None)
    for draw in (1, 2, 3):
        rules = {str(limit): Rules(draw, limit) for limit in limits}
        rates = compare(strategies.expert, 20_000, rules, progress=False).summary().win_rate
        print(f"draw {draw}:", *(f"{limit}: {rate:.1%}" for limit, rate in rates.items()))


def wins() -> None:
    for draw in (1, 3):
        everyone = [strategies.random, *TIPS, strategies.expert]
        results = compare(everyone, 1_000_000, Rules(draw), progress=False)
        print(results, *(results.difference(tip.__name__, "control") for tip in TIPS[1:]), sep="\n")


if __name__ == "__main__":
    parts = {
        part.__name__: part
        for part in (speed, tips, thinking, house_rules, passes, scale, waits, wins)
    }
    if unknown := set(sys.argv[1:]) - set(parts):
        sys.exit(f"unknown: {', '.join(unknown)}; choose from {', '.join(parts)}")
    for name in sys.argv[1:] or parts:
        parts[name]()
