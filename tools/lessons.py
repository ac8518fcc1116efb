"""Run this project's notebooks, or those named, and store their outputs; or export them."""

import argparse
from pathlib import Path

from klondike import cli
from klondike.course.folders import BUILT_IN, notebooks_of

ROOT = Path(__file__).resolve().parent.parent


def stored() -> list[Path]:
    return notebooks_of(BUILT_IN)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    commands = parser.add_subparsers(dest="command", required=True)
    commands.add_parser("execute").add_argument("notebooks", nargs="*", default=[str(BUILT_IN)])
    commands.add_parser("export").add_argument("--to", default=str(ROOT / "html"))
    options = parser.parse_args()
    if options.command == "execute":
        cli.main(["course", "execute", *options.notebooks])
    else:
        cli.main(["course", "export", str(BUILT_IN), options.to])


if __name__ == "__main__":
    main()
