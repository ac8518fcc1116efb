"""Sorting a download into a marking folder's submitted/, by the class list."""

import hashlib
from collections import Counter, defaultdict
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory, mkdtemp

from klondike.classroom.grading import hand_ins
from klondike.classroom.grading.hand_ins import CHECKSUM_FILE, SOURCES_FILE
from klondike.classroom.grading.platforms import Claim, Person, Plain
from klondike.classroom.grading.repair import REFUSAL_FILE
from klondike.classroom.grading.rosters import Roster
from klondike.classroom.grading.students import enrol, open_gradebook
from klondike.support.files import read_text
from klondike.support.zips import write_files


def collect(assignment: str, download: Path, class_list: Path) -> bool:
    """Say what became of each student's work, and of each stray file. True if all was placed."""
    with open_gradebook(assignment) as gradebook:
        files, roster = hand_ins.read_folder(download), Roster(class_list)
        claims = _sort_by_person(files, roster)
        students = enrol(roster, gradebook, assignment)

    tally = Counter[str]()
    for person, student in students.items():
        folder = Path("submitted", student, assignment)
        try:
            outcome, *remarks = _place(folder, claims.get(person, {}), files, roster)
        except (OSError, ValueError) as error:  # which costs nobody else
            outcome, remarks = "not placed", [f"The latest hand-in was not placed: {error}."]
            if _has_work(folder):
                remarks.append("The earlier one stays.")
            if isinstance(error, ValueError):  # the grades will say so too
                write_files(folder, {REFUSAL_FILE: " ".join(remarks).encode()})
        print(f"{outcome:<10} {student}", *remarks, sep="\n" + 13 * " ")
        tally[outcome] += 1
    strays = sorted(set(files).difference(*claims.values()))
    # If all was refused, this may be another assignment's download and list.
    if tally["not placed"] < len(claims) or not Path("class-lists", f"{assignment}.csv").exists():
        kept = {"csv": roster.data, "strays": "\n".join(strays).encode()}
        write_files(Path("class-lists"), {f"{assignment}.{end}": kept[end] for end in kept})
    print("Students:", ", ".join(f"{count} {outcome}" for outcome, count in tally.items()))
    if strays:
        sample = roster.platform.sample
        print(f"Files that belong to no one student: {len(strays)}. Name them as in: {sample}")
    return not (strays or tally["not placed"])


def _sort_by_person(files: dict[str, bytes], roster: Roster) -> dict[Person, dict[str, Claim]]:
    claims: dict[Person, dict[str, Claim]] = defaultdict(dict)
    for path in files:
        found = list(roster.platform.claims(path, roster.people, files))
        if len(found) == 1:
            claims[found[0].person][path] = found[0]
        else:
            names = " and ".join(claim.person.name for claim in found)
            print(f"not placed {path}: it names {names or 'nobody on the list'}")
    if not claims:
        raise ValueError(
            f"no file belongs to a person in {roster.path}. Is that this assignment's list? "
            f"It goes with files such as {roster.platform.sample}"
        )
    return claims


def _place(
    folder: Path, claims: dict[str, Claim], files: dict[str, bytes], roster: Roster
) -> list[str]:
    """What became of one student's files, in a word or two, and then any remarks."""
    if not claims:
        return ["unchanged" if _has_work(folder) else "no work"]
    claims = {path: claim for path, claim in claims.items() if claim.name}  # without receipts
    attempt = max((claim.attempt for claim in claims.values()), default="")
    latest = {path: claim.name for path, claim in claims.items() if claim.attempt == attempt}
    remarks = [f"Left out the earlier {p}." for p, c in claims.items() if c.attempt != attempt]
    for path in _record(folder, SOURCES_FILE).splitlines():
        if any(old.attempt > attempt for old in roster.platform.claims(path, roster.people, {})):
            return ["unchanged", f"A later attempt is here already: {path}."]

    release = Path("release", folder.name)
    work = hand_ins.unpack((name, files[path]) for path, name in latest.items())
    notebooks = hand_ins.notebooks_in(work)
    if isinstance(roster.platform, Plain) and len(notebooks) > len([*release.glob("*.ipynb")]):
        raise ValueError(f"nothing says which notebook counts: {', '.join(notebooks)}")
    work = hand_ins.arrange(work, release)
    (folder / REFUSAL_FILE).unlink(missing_ok=True)
    unused = [name for name in hand_ins.notebooks_in(work) if not (release / name).exists()]
    remarks += [f"Will not mark {name}." for name in unused]
    # The checksum is of the work as it came, so that a teacher's mending outlasts a new download.
    checksum = hashlib.sha256(repr(sorted(work.items())).encode()).hexdigest()
    if _has_work(folder):
        is_all_there = work.items() <= hand_ins.read_folder(folder).items()
        earlier = _record(folder, CHECKSUM_FILE)  # none, if the work was put there by hand
        if earlier == checksum or (is_all_there and not earlier):
            return ["unchanged"]

    work |= {SOURCES_FILE: "\n".join(latest).encode(), CHECKSUM_FILE: checksum.encode()}
    folder.parent.mkdir(parents=True, exist_ok=True)
    with TemporaryDirectory(prefix=".collecting-", dir=".") as scratch:
        write_files(draft := Path(scratch, "work"), work)
        outcome = "replaced" if _has_work(folder) else "placed"
        with suppress(OSError):
            folder.rmdir()  # if it held only a refusal
        if folder.exists():
            remarks.append(f"The earlier hand-in is in {_set_aside(folder)}.")
        draft.rename(folder)
    return [outcome, *remarks]


def _has_work(folder: Path) -> bool:
    return any(folder.glob("*.ipynb"))


def _record(folder: Path, name: str) -> str:
    return read_text(folder / name) if (folder / name).exists() else ""


def _set_aside(folder: Path) -> Path:
    """Move a submission out of the way, with its marked copies, so that it is marked afresh."""
    Path("replaced").mkdir(exist_ok=True)
    prefix = f"{folder.parent.name}-{folder.name}-"
    place = Path("replaced", Path(mkdtemp(prefix=prefix, dir="replaced")).name)
    for step in "autograded", "feedback", "submitted":
        if (old := Path(step, *folder.parts[1:])).exists():
            old.rename(place / step)
    return place
