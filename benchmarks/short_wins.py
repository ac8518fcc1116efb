"""The length of our wins, beside the shortest that KSolve found: python -m benchmarks.short_wins"""

import json
import time
from statistics import median

from klondike import Game, Rules, solve
from tests.support import DATA


def main() -> None:
    records = [*map(json.loads, (DATA / "shortest.jsonl").read_text("utf-8").splitlines())]
    solve(0, short=True)
    rows = []
    for record in records:
        game, start = Game(record["seed"], Rules(record["draw"])), time.process_time()
        short = solve(game, None, short=True).moves  # a busy machine cannot eat CPU time
        seconds = time.process_time() - start
        assert Game.from_moves(game.deal, game.rules, short).status == "won"
        plain = solve(game, None).moves
        rows.append(record | {"plain": len(plain), "short": len(short), "seconds": seconds})

    print("| Draw | Deals | Plain | Short | KSolve | Excess | Worst | Within 5% | No longer |")
    print("|---" * 9 + "|")
    for name, draws in {"1": [1], "3": [3], "both": [1, 3]}.items():
        chosen = [row for row in rows if row["draw"] in draws]
        lengths = [median(row[key] for row in chosen) for key in ("plain", "short", "moves")]
        excess = [row["short"] / row["moves"] - 1 for row in chosen]
        close, equal = sum(e <= 0.05 for e in excess), sum(e <= 0 for e in excess)
        cells = name, len(chosen), *(f"{n:g}" for n in lengths), f"{median(excess):.1%}"
        print(f"| {' | '.join(map(str, cells))} | {max(excess):.1%} | {close} | {equal} |")
    for name, key in {"short=True": "seconds", "KSolve, as recorded": "peer_cpu_s"}.items():
        spent = [row[key] for row in rows]
        print(f"{name}: a median of {median(spent):.2f} CPU seconds, and at most {max(spent):.2f}")


if __name__ == "__main__":
    main()
