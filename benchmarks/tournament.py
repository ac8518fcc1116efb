"""A class of scored entries, from the command to its files: python -m benchmarks.tournament"""

import argparse
import subprocess
import sys
import time
from pathlib import Path
from tempfile import TemporaryDirectory

import pandas as pd
import psutil

ENTRY = """
import klondike

@klondike.scored
def strategy(move):
    if move.reveals:
        return 100 + move.hidden
    score = {0} * move.leads_to_reveal + {1} * move.opens_reveal - {2} * move.needed - 1
    return score + {3}
"""
EXTRAS = "0", "move.playable_after - 2", "(move.rank <= min(move.foundations) + 2)"  # one is open


def play(folder: Path, entries: int, deals: int) -> pd.DataFrame:
    (folder / "entries").mkdir(parents=True)
    for i in range(entries):
        text = ENTRY.format(i % 7, i % 5, i % 4, EXTRAS[i % 3])
        (folder / "entries" / f"team-{i + 1:02}.py").write_text(text, "utf-8")
    command = [sys.executable, "-m", "klondike", "tournament", str(folder / "entries")]
    command += ["--deals", str(deals), "--draw", "3", "--out", str(folder)]
    subprocess.run(command, check=True, capture_output=True)
    return pd.read_csv(folder / "standings.csv")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--entries", type=int, default=30)
    parser.add_argument("--deals", type=int, default=20_000)
    options = parser.parse_args()
    with TemporaryDirectory() as folder:
        play(Path(folder, "first"), len(EXTRAS), 1)  # compile before the clock starts
        start, work = time.perf_counter(), sum(psutil.Process().cpu_times()[2:4])
        table = play(Path(folder, "timed"), options.entries, options.deals)
        seconds, work = time.perf_counter() - start, sum(psutil.Process().cpu_times()[2:4]) - work
    print(f"{table['rank'].count()} of {len(table)} entries finished {options.deals:,} deals")
    print(f"{seconds:.1f} s by the clock; {work:.1f} s of CPU (Linux only)")
    print(f"An entry was charged {table.seconds.median():.1f} s, at most {table.seconds.max():.1f}")


if __name__ == "__main__":
    main()
