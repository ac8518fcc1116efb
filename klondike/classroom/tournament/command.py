"""``klondike --tournament FOLDER``: play a folder of entries, and save the standings."""

import argparse
import os
import sys
import time
from pathlib import Path

from klondike.classroom.tournament.tournament import DEALS, MEGABYTES, SECONDS, tournament
from klondike.engine.rules import Rules
from klondike.support.validation import whole_number

INTERRUPTED = 130  # the exit code that shells give it


def main(arguments: list[str]) -> None:
    options = _parser().parse_args(arguments)
    out = Path(options.out or time.strftime("tournament-%Y-%m-%d-%H%M%S")).expanduser()
    os.environ["MPLBACKEND"] = "Agg"
    try:
        house_rules = {"spaces": options.spaces, "split_runs": not options.no_split_runs}
        rules = Rules(options.draw, options.passes, **house_rules)
        count, first = whole_number(options.deals, "--deals", 1, 10**12), options.first_seed
        deals = count if first is None else range(first, first + count)
        _check_free(out)
        cup = tournament(options.folder, deals, rules, options.seconds, megabytes=options.megabytes)
        print(cup)
        cup.save(out)
        print(f"Saved in {out.resolve()}: open standings.html", file=sys.stderr)
    except (OSError, ValueError) as error:
        sys.exit(f"klondike: {error}")
    except KeyboardInterrupt:
        sys.exit(INTERRUPTED)
    if cup.partial:
        sys.exit(INTERRUPTED)


def _check_free(out: Path) -> None:
    """Learn before the games, and not after, that their results could not be kept."""
    if (out / "standings.csv").exists():
        raise FileExistsError(f"{out} holds the standings of another run: give a new --out")
    nearest = next(path for path in (out.resolve(), *out.resolve().parents) if path.exists())
    if not (nearest.is_dir() and os.access(nearest, os.W_OK)):
        raise PermissionError(f"cannot write in {nearest}: give another --out")


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="klondike --tournament",
        description="Let each script, notebook and subfolder in FOLDER play its `strategy` on the "
        "same deals. This is no sandbox: entries run with your rights, so read them first.",
        allow_abbrev=False,
    )
    add = parser.add_argument
    add("folder", metavar="FOLDER", help="the entries")
    add("--deals", type=int, default=DEALS, metavar="N", help=f"how many (default: {DEALS})")
    add("--first-seed", type=int, metavar="N", help="to repeat a run (default: drawn now)")
    add("--draw", type=int, default=Rules().draw, metavar="N", help="1 to 7 (default: %(default)s)")
    add("--passes", type=int, metavar="N", help="through the stock (default: no limit)")
    add("--spaces", choices=["kings", "any"], default="kings", help="what fills an empty column")
    add("--no-split-runs", action="store_true", help="face-up cards move only all together")
    for option, kind, default in ("--seconds", float, SECONDS), ("--megabytes", int, MEGABYTES):
        add(option, type=kind, default=default, metavar="N", help=f"per entry (default: {default})")
    add("--out", metavar="FOLDER", help="for the standings (default: tournament-DATE-TIME)")
    return parser
