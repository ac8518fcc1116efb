"""The share of deals that can be won in draws 1 to 7, beside Blake and Gent's table.

python -m benchmarks.draws prints the table of docs/internals/solver.md. It fails if an interval
misses the published one, or if a verdict differs from another solver's in tests/data/draws.json.
"""

import argparse
import csv
import json
import sys

from klondike import Rules, Verdicts, solve_many
from tests.support import DATA, ROOT

STATES = 2_000_000  # for each deal, so that the counts are the same on any machine


def published() -> dict[str, tuple[float, float]]:
    """For each set of rules, the share and the half-width of its 95% interval."""
    with (ROOT / "notebooks/data/blake-and-gent.csv").open(encoding="utf-8") as file:
        rows = list(csv.DictReader(file))
    return {row["rules"]: (float(row["share"]) / 100, float(row["margin"]) / 100) for row in rows}


def agreement(solved: Verdicts, letters: str) -> tuple[int, int]:
    """Of the deals that both solvers decided: how many have the same verdict, and how many not."""
    names = {"W": "winnable", "L": "unwinnable"}
    pairs = zip(solved.table["verdict"], letters, strict=False)
    same = [ours == names[theirs] for ours, theirs in pairs if ours != "unknown" and theirs != "?"]
    return sum(same), len(same) - sum(same)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--deals", type=int, default=1_000)
    parser.add_argument("--draws", type=int, nargs="+", default=range(1, 8))
    options = parser.parse_args()
    deals = options.deals
    peer = json.loads((DATA / "draws.json").read_text("utf-8"))["verdicts"]
    table, remarks, failed = published(), [], False
    print("| Draw | Take-back | Proved winnable | Unknown | 95% interval | Blake and Gent |")
    print("|---" * 6 + "|")
    for draw in options.draws:
        for take_back in (True, False):
            rules = Rules(draw, take_back=take_back)
            solved = solve_many(deals, rules, seconds=None, states=STATES, progress=False)
            share, margin = table[str(rules)]
            print(
                f"| {draw} | {'yes' if take_back else 'no'} | {solved.share:.2%} "
                f"| {solved.unknown} | {solved.low:.2%} to {solved.high:.2%} "
                f"| {share:.2%} ± {100 * margin:.2f} |",
                flush=True,
            )
            if not solved.low - margin <= share <= solved.high + margin:
                remarks.append(f"{rules}: the intervals do not overlap")
                failed = True
            if take_back and str(draw) in peer:
                same, different = agreement(solved, peer[str(draw)])
                remarks.append(f"draw {draw}: {same} verdicts as lonelybot's, {different} not")
                failed |= different > 0
    print(f"\nSeeds 0 to {deals - 1:,}, at most {STATES:,} states a deal.", *remarks, sep="\n")
    sys.exit(failed)


if __name__ == "__main__":
    main()
