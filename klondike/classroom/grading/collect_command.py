"""``klondike --collect ASSIGNMENT DOWNLOAD``: sort a download into a course's submitted/."""

import argparse
import re
import sys
from collections import Counter, defaultdict
from pathlib import Path
from tempfile import mkdtemp
from zipfile import BadZipFile

from klondike.classroom.grading.downloads import Upload, latest_attempt, read, uploads
from klondike.classroom.grading.repair import REMARKS_FILE, restore_name

SOURCES_FILE = "collected-from.txt"  # beside each submission: its files' paths in the download


def main(arguments: list[str]) -> None:
    parser = argparse.ArgumentParser(
        prog="klondike --collect",
        description="In a course's folder, put each student's latest attempt into submitted/.",
    )
    parser.add_argument("assignment", metavar="ASSIGNMENT", help="such as house-rules")
    parser.add_argument("download", metavar="DOWNLOAD", type=Path, help="a zip or a folder")
    parser.add_argument("--replace", action="store_true", help="also take work that has changed")
    options = parser.parse_args(arguments)
    assignment, students = options.assignment, defaultdict(list)
    if assignment not in (folder.name for folder in Path().glob("release/*")):
        sys.exit(f"klondike: there is no release/{assignment} here. Is this the course's folder?")
    try:
        for upload in uploads(options.download.expanduser(), assignment):
            students[_safe(upload.student), upload.number].append(upload)
    except (OSError, BadZipFile) as error:
        sys.exit(f"klondike: cannot read {options.download} as a folder or a zip: {error}")

    for upload in students.pop(("", ""), []):
        print(f"not placed {upload.path}: its name does not say whose it is")
    if not students:
        sys.exit(f"klondike: found no student's work in {options.download}")
    namesakes, tally = Counter(name for name, _ in students), Counter[str]()
    for (name, number), files in sorted(students.items()):
        # Only Moodle's names can be the same for two students. Its number then tells them apart.
        taken = namesakes[name] > 1 or Path("submitted", name + number, assignment).exists()
        if (sources := Path("submitted", name, assignment, SOURCES_FILE)).exists():
            taken = f"{number}_" not in sources.read_text("utf-8")
        folder = Path("submitted", name + number if taken else name, assignment)
        try:
            outcome, *remarks = _place(folder, files, options.replace)
        except Exception as error:  # such as a damaged or locked zip, which costs nobody else
            outcome, remarks = "not placed", [f"{error}."]
        print(f"{outcome:<10} {folder.parent.name}", *remarks, sep="\n" + 13 * " ")
        tally[outcome] += 1
    print("Students:", ", ".join(f"{count} {outcome}" for outcome, count in tally.items()))
    if not any(b"configure(c)" in file.read_bytes() for file in Path().glob("nbgrader_config.py")):
        print('nbgrader_config.py lacks configure(c). See "An older course" in the manual.')


def _safe(name: str) -> str:
    """A name that every disk takes, and in which nbgrader sees no wildcard."""
    return re.sub(r'^\.|[\x00-\x1f\\:*?"<>|\[\]]', "_", name.strip())


def _place(folder: Path, files: list[Upload], replace: bool) -> list[str]:
    """What became of one student's files, in a word, and then any remarks."""
    folder.mkdir(parents=True, exist_ok=True)  # whatever follows, the export has the student
    latest = latest_attempt(files)
    remarks = [f"Left out the earlier {old.path}." for old in files if old not in latest.values()]
    contents = {_safe(name): read(upload.file) for name, upload in latest.items()}

    outcome = "placed"
    ours = SOURCES_FILE, REMARKS_FILE
    if present := [file for file in folder.glob("*") if file.is_file() and file.name not in ours]:
        if {file.read_bytes() for file in present} == set(contents.values()):
            return ["unchanged"]
        if not replace:
            return ["kept", "The download differs from what is here. To take it, add --replace."]
        outcome, remarks = "replaced", [*remarks, f"The old work is in {_set_aside(folder)}."]

    contents[SOURCES_FILE] = "".join(f"{upload.path}\n" for upload in latest.values()).encode()
    folder.mkdir(parents=True, exist_ok=True)
    for name, data in contents.items():
        (folder / name).write_bytes(data)
    return [outcome, *remarks, *restore_name(folder, Path("release", folder.name))]


def _set_aside(folder: Path) -> Path:
    """Move a submission out of the way, with its marked copies, so that it is marked afresh."""
    Path("replaced").mkdir(exist_ok=True)
    place = Path("replaced", Path(mkdtemp(prefix=f"{folder.parent.name}-", dir="replaced")).name)
    for step in "autograded", "feedback", "submitted":
        if (old := Path(step, *folder.parts[1:])).exists():
            old.rename(place / step)
    return place
