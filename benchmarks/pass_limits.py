"""The share of deals that can be won under a pass limit.

Solves seeds 0, 1, 2 and so on under four sets of rules until the time is up, and prints a table.
It saves as it goes, and a later run with the same file carries on from there.
"""

import argparse
import json
import time
from pathlib import Path
from typing import Any

from klondike import Game, Rules
from klondike.experiments.statistics.intervals import wilson
from klondike.solver import VERDICTS, decide
from klondike.support.files import write_atomically

SETTINGS = [Rules(draw, passes) for draw in (1, 3) for passes in (1, 3)]
STATES = 10_000_000  # for each deal, so that the counts are the same on any machine
SAVE_EVERY = 20  # seconds


def extend(record: dict[str, Any], seconds: float) -> None:
    """Solve the next seeds, each under all four settings, for about this long."""
    end, start = time.monotonic() + seconds, time.process_time()
    while time.monotonic() < end:
        for rules in SETTINGS:
            game = Game(record["deals"], rules)
            winnable, _ = decide(game, seconds=None, states=record["states"])
            record["counts"][str(rules)][VERDICTS[winnable]] += 1
        record["deals"] += 1
    record["cpu_seconds"] = round(record["cpu_seconds"] + time.process_time() - start, 1)


def table(record: dict[str, Any]) -> str:
    """The interval runs from every unknown deal being lost to every one being won."""
    deals = record["deals"]
    lines = ["| Rules | Winnable | 95% interval | Unknown |", "|---|---|---|---|"]
    for rules, counts in record["counts"].items():
        won, unknown = counts["winnable"], counts["unknown"]
        low, high = wilson(won, deals)[0], wilson(won + unknown, deals)[1]
        lines.append(f"| {rules} | {won / deals:.1%} | {low:.1%} to {high:.1%} | {unknown:,} |")
    lines.append(
        f"\nSeeds 0 to {deals - 1:,}, with take-back, at most {record['states']:,} states a deal; "
        f"{record['cpu_seconds'] / 60:.0f} CPU minutes in all."
    )
    return "\n".join(lines)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--minutes", type=float, default=60, help="0 only prints the table")
    parser.add_argument("--file", type=Path, default=Path(__file__).with_suffix(".json"))
    options = parser.parse_args()

    counts = {str(rules): dict.fromkeys(VERDICTS.values(), 0) for rules in SETTINGS}
    record = {"version": 1, "states": STATES, "deals": 0, "cpu_seconds": 0, "counts": counts}
    if options.file.exists():
        record = json.loads(options.file.read_text("utf-8"))
    end = time.monotonic() + 60 * options.minutes
    while (left := end - time.monotonic()) > 0:
        extend(record, min(left, SAVE_EVERY))
        write_atomically(options.file, f"{json.dumps(record, indent=2)}\n".encode())
    print(table(record) if record["deals"] else f"{options.file} holds no results yet")


if __name__ == "__main__":
    main()
