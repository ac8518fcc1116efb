"""Laying out a marking folder, which is an nbgrader course."""

import os
import secrets
from pathlib import Path

from klondike.classroom.grading.assignments import files_of
from klondike.course.folders import BUILT_IN, SEED_FILE, Kind, require_kind
from klondike.support.files import read_text
from klondike.support.zips import write_files


def lay_out(folder: Path, seed: int | None, source: Path | None) -> None:
    require_kind(folder, Kind.MARKING, new=True)
    seed, assignments = _seed_for(folder, seed), _assignments_in(source)
    config = Path(__file__).with_name("nbgrader_config.txt").read_bytes()
    files = {SEED_FILE: f"{seed}\n".encode(), "nbgrader_config.py": config}
    for assignment in assignments:
        for name, data in files_of(assignment, seed).items():
            files[f"source/{assignment.name}/{name}"] = data

    if not (folder / SEED_FILE).exists():
        folder.mkdir(0o700, parents=True, exist_ok=True)  # on Windows, only this has an effect
        folder.chmod(0o700)
    missing = {name: data for name, data in files.items() if not os.path.lexists(folder / name)}
    write_files(folder, missing)
    (folder / "submitted").mkdir(exist_ok=True)
    for name in files:
        print(f"wrote  {name}" if name in missing else f"kept   {name}")
    print(f"The seed is {seed}. Keep it from students: with it they can make the model answers.")
    print(f"Next, in that folder, run: nbgrader generate_assignment {assignments[0].name} --force")


def _assignments_in(source: Path | None) -> list[Path]:
    """By default, those of the clone that the user stands in, or that the package runs from."""
    for place in [source] if source else [Path("assignments"), BUILT_IN.with_name("assignments")]:
        if any(path.parent.name != "files" for path in place.glob("[!.]*/*.md")):
            return sorted(place.glob("[!._]*/"))
        if any(place.glob("*.md")):
            return [place.resolve()]
    raise ValueError(
        f"there is no assignment in {source or 'assignments/'}. Ours hold the model answers, so "
        "they are not installed: give --from the folder assignments/ of a clone, or one of your own"
    )


def _seed_for(folder: Path, wanted: int | None) -> int:
    """One folder has one seed, or a notebook's tests might meet another seed's data."""
    if not (folder / SEED_FILE).exists():
        return secrets.randbelow(10**12) if wanted is None else wanted
    try:
        seed = int(read_text(folder / SEED_FILE))
    except ValueError:
        raise ValueError(f"{folder / SEED_FILE} should hold the seed, a whole number") from None
    if wanted not in (None, seed):
        raise ValueError(f"{folder} was made from seed {seed}. Give seed {wanted} a new folder.")
    return seed
