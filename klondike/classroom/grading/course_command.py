"""``klondike --course FOLDER``: lay out an nbgrader course."""

import argparse
import os
import secrets
import sys
from importlib.util import find_spec
from pathlib import Path
from subprocess import list2cmdline

from klondike.classroom.grading import assignments
from klondike.support.files import write_atomically

SEED_FILE = "klondike-seed.txt"
CONFIG_FILE = "nbgrader_config.py"


def main(arguments: list[str]) -> None:
    parser = argparse.ArgumentParser(
        prog="klondike --course",
        description="Lay out an nbgrader course with three assignments in FOLDER. "
        "A file that is already there is never overwritten.",
        allow_abbrev=False,
    )
    parser.add_argument("folder", metavar="FOLDER", help="for you alone: it has the answers")
    parser.add_argument(
        "--seed",
        type=int,
        help="a whole number that decides the assignments' deals and numbers "
        "(default: the folder's own, or one drawn at random)",
    )
    options = parser.parse_args(arguments)
    if not find_spec("nbgrader"):
        sys.exit(
            "klondike: a course needs nbgrader, this package's extra [teach]. Get it with\n"
            f"  {list2cmdline([sys.executable])} -m pip install nbgrader"
        )
    folder = Path(options.folder).expanduser()
    try:
        lay_out(folder, options.seed)
    except (OSError, ValueError) as error:
        sys.exit(f"klondike: cannot lay out a course in {folder}: {error}")
    first = next(iter(assignments.ALL))
    print(f"Next, in that folder, make the students' copy: nbgrader generate_assignment {first}")


def lay_out(folder: Path, seed: int | None) -> None:
    seed = _seed_for(folder, seed)
    _add(folder, SEED_FILE, f"{seed}\n")
    _add(folder, CONFIG_FILE, assignments.templates.text_of("nbgrader_config.txt"))
    for name in assignments.ALL:
        for file, text in assignments.files_of(name, seed).items():
            _add(folder, f"source/{name}/{file}", text)
    (folder / "submitted").mkdir(exist_ok=True)
    print(f"The seed is {seed}. Keep it from students: with it they can make the model answers.")


def _seed_for(folder: Path, wanted: int | None) -> int:
    """One folder has one seed, or a notebook's tests might meet another seed's data."""
    if not (folder / SEED_FILE).exists():
        return secrets.randbelow(10**12) if wanted is None else wanted
    try:
        seed = int((folder / SEED_FILE).read_text("utf-8-sig"))
    except ValueError:
        raise ValueError(f"{SEED_FILE} should hold the seed, a whole number, alone") from None
    if wanted not in (None, seed):
        raise ValueError(f"it has one already, from seed {seed}. Give seed {wanted} a new folder.")
    return seed


def _add(folder: Path, name: str, text: str) -> None:
    if os.path.lexists(folder / name):
        print(f"kept   {name}")
        return
    (folder / name).parent.mkdir(parents=True, exist_ok=True)
    write_atomically(folder / name, text.encode())
    print(f"wrote  {name}", flush=True)
