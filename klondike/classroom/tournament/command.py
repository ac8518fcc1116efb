"""``klondike tournament ENTRIES``: play a folder of entries, and save the standings."""

import argparse
import os
import sys
import time
from pathlib import Path

import klondike
from klondike.classroom.tournament.limits import DEALS, MEGABYTES, SECONDS
from klondike.engine.rules import Rules

INTERRUPTED = 130  # the exit code that shells give it


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.description = (
        "Let each script, notebook and subfolder in ENTRIES play its `strategy` on the same deals. "
        "This is no sandbox: entries run with your rights, so read them first."
    )
    add = parser.add_argument
    add("folder", metavar="ENTRIES", help="a folder")
    add("--deals", type=int, default=DEALS, metavar="N", help=f"how many (default: {DEALS})")
    add("--first-seed", type=int, metavar="N", help="to repeat a run (default: drawn now)")
    add("--draw", type=int, default=Rules().draw, metavar="N", help="1 to 7 (default: %(default)s)")
    add("--passes", type=int, metavar="N", help="through the stock (default: no limit)")
    add("--spaces", choices=["kings", "any"], default="kings", help="what fills an empty column")
    add("--no-split-runs", action="store_true", help="face-up cards move only all together")
    for option, kind, default in ("--seconds", float, SECONDS), ("--megabytes", int, MEGABYTES):
        add(option, type=kind, default=default, metavar="N", help=f"per entry (default: {default})")
    add("--out", metavar="FOLDER", help="for the standings (default: tournament-DATE-TIME)")


def run(options: argparse.Namespace) -> int:
    out = Path(options.out or time.strftime("tournament-%Y-%m-%d-%H%M%S")).expanduser()
    os.environ["MPLBACKEND"] = "Agg"
    house_rules = {"spaces": options.spaces, "split_runs": not options.no_split_runs}
    rules = Rules(options.draw, options.passes, **house_rules)
    count, first = options.deals, options.first_seed
    deals = count if first is None else range(first, first + count)
    _check_free(out)
    try:
        cup = klondike.tournament(
            options.folder, deals, rules, options.seconds, megabytes=options.megabytes
        )
    except KeyboardInterrupt as interrupt:
        if not hasattr(interrupt, "__notes__"):  # no entry had finished
            return INTERRUPTED
        cup = klondike.interrupted()
    print(cup)
    cup.save(out)
    print(f"Saved in {out.resolve()}: open standings.html", file=sys.stderr)
    return INTERRUPTED if cup.partial else 0


def _check_free(out: Path) -> None:
    """Learn before the games, and not after, that their results could not be kept."""
    if (out / "standings.csv").exists():
        raise FileExistsError(f"{out} holds the standings of another run: give a new --out")
    nearest = next(path for path in (out.resolve(), *out.resolve().parents) if path.exists())
    if not (nearest.is_dir() and os.access(nearest, os.W_OK)):
        raise PermissionError(f"cannot write in {nearest}: give another --out")
