"""``klondike tournament ENTRIES``: play a folder of entries, and save the standings."""

import argparse
import os
import sys
import time
from pathlib import Path

import klondike
from klondike.classroom.tournament.limits import DEALS, MEGABYTES, SECONDS, deals_to_suit
from klondike.engine.rules import Rules
from klondike.support.validation import whole_number

INTERRUPTED = 130  # the exit code that shells give it
_TERMS = "seconds", "seconds_per_game", "allow_lookahead", "megabytes"


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.description = (
        "Let each script, notebook and subfolder in ENTRIES play its `strategy` on the same deals. "
        "This is no sandbox: entries run with your rights, so read them first."
    )
    add = parser.add_argument
    add("folder", metavar="ENTRIES", help="a folder")
    add("--deals", type=int, metavar="N", help=f"how many (default: {DEALS}, or to suit the time)")
    add("--first-seed", type=int, metavar="N", help="to repeat a run (default: drawn now)")
    add("--draw", type=int, default=Rules().draw, metavar="N", help="1 to 7 (default: %(default)s)")
    add("--passes", type=int, metavar="N", help="through the stock (default: no limit)")
    add("--spaces", choices=["kings", "any"], default="kings", help="what fills an empty column")
    add("--no-split-runs", action="store_true", help="face-up cards move only all together")
    add("--seconds", type=float, metavar="N", help=f"for all an entry's games (default: {SECONDS})")
    add("--seconds-per-game", type=float, metavar="N", help="on average; 0.2 lets players think")
    add("--allow-lookahead", action="store_true", help="rank users of lookahead, hint and chance")
    add(
        "--megabytes", type=int, default=MEGABYTES, metavar="N", help=f"each (default: {MEGABYTES})"
    )
    add("--out", metavar="FOLDER", help="for the standings (default: tournament-DATE-TIME)")


def run(options: argparse.Namespace) -> int:
    out = Path(options.out or time.strftime("tournament-%Y-%m-%d-%H%M%S")).expanduser()
    os.environ["MPLBACKEND"] = "Agg"
    house_rules = {"spaces": options.spaces, "split_runs": not options.no_split_runs}
    rules = Rules(options.draw, options.passes, **house_rules)
    count = deals_to_suit(options.seconds_per_game) if options.deals is None else options.deals
    count, first = whole_number(count, "--deals", 1, 10**12), options.first_seed
    deals = count if first is None else range(first, first + count)
    terms = {name: getattr(options, name) for name in _TERMS}
    _check_free(out)
    try:
        cup = klondike.tournament(options.folder, deals, rules, **terms)
    except KeyboardInterrupt as interrupt:
        if not hasattr(interrupt, "__notes__"):  # no entry had finished
            raise
        cup = klondike.interrupted()
    print(cup)
    cup.save(out)
    print(f"Saved in {out.resolve()}: open standings.html", file=sys.stderr)
    return INTERRUPTED if cup.partial else int(cup.results is None)


def _check_free(out: Path) -> None:
    """Learn before the games, and not after, that their results could not be kept."""
    if (out / "standings.csv").exists():
        raise FileExistsError(f"{out} holds the standings of another run: give a new --out")
    nearest = next(path for path in (out.resolve(), *out.resolve().parents) if path.exists())
    if not (nearest.is_dir() and os.access(nearest, os.W_OK)):
        raise PermissionError(f"cannot write in {nearest}: give another --out")
