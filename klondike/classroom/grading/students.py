"""Who is who: each person on a class list is one student in nbgrader's gradebook, all term."""

import re
from collections import Counter
from pathlib import Path
from typing import Any

from nbgrader.api import Gradebook

from klondike.classroom.grading.hand_ins import SOURCES_FILE
from klondike.classroom.grading.platforms import Person, words
from klondike.classroom.grading.rosters import Roster
from klondike.course.folders import Kind, require_kind
from klondike.support.files import read_text


def open_gradebook(assignment: str) -> Any:
    """That of the marking folder in which the user stands, once it has given out the assignment."""
    require_kind(Path.cwd(), Kind.MARKING)
    released = sorted(folder.name for folder in Path().glob("release/*"))
    if assignment not in released or not Path("gradebook.db").exists():
        raise ValueError(
            f"{assignment} has not been handed out from here (only {', '.join(released) or 'none'}"
            f"). Check the name, or run: nbgrader generate_assignment {assignment}"
        )
    return Gradebook("sqlite:///gradebook.db")


def enrol(roster: Roster, gradebook: Any, assignment: str) -> dict[Person, str]:
    """Each person's name in the gradebook, which keeps their key as its ``lms_user_id``.

    A student without a key came from a plain list, from a hub, or was added by hand.
    """
    keys = dict.fromkeys(folder.name for folder in Path().glob("submitted/*/"))
    keys |= {student.id: student.lms_user_id for student in gradebook.students}
    known = {_folder_name(key or name).casefold(): name for name, key in keys.items()}
    known = {name.casefold(): name for name in keys} | known
    linked = {person: known.get(_folder_name(person.key).casefold()) for person in roster.people}
    unlinked = sorted(name for name, key in keys.items() if not (key or name in linked.values()))
    owners = {name: _owner_of_work(name, assignment, roster) for name in unlinked}
    namesakes = Counter(words(person.name) for person in roster.people)

    students = {}
    for person, name in linked.items():
        holders = [student for student in unlinked if owners[student] == person]
        alike = [student for student in unlinked if not owners[student] and _alike(student, person)]
        has_namesake = namesakes[words(person.name)] > 1
        if len(holders) == 1:
            students[person] = holders[0]
        elif name:
            students[person] = name
        elif holders or len(alike) > 1 or (alike and has_namesake):
            raise ValueError(
                f"{person.name} ({person.key}) may be {' or '.join(holders or alike)} in the "
                "gradebook. Say which, or give a new name, with: "
                f'nbgrader db student add "NAME" --lms-user-id="{person.key}"'
            )
        else:
            taken = has_namesake or _folder_name(person.name).casefold() in known
            new = _folder_name(f"{person.name} ({person.key})" if taken else person.name)
            students[person] = alike[0] if alike else new
    for person, name in students.items():
        if not linked[person]:
            key = None if name == _folder_name(person.key) else person.key
            gradebook.update_or_create_student(name, lms_user_id=key)
    return students


def _folder_name(name: str) -> str:
    """One that every disk takes, and in which nbgrader sees no wildcard."""
    return re.sub(r'^\.|[\x00-\x1f/\\:*?"<>|\[\]]', "_", name).rstrip(". ")


def _owner_of_work(student: str, assignment: str, roster: Roster) -> Person | None:
    """The one person from whose files this student's work was collected, if there is one."""
    sources = Path("submitted", student, assignment, SOURCES_FILE)
    paths = read_text(sources).splitlines() if sources.exists() else []
    owners = {c.person for path in paths for c in roster.platform.claims(path, roster.people, {})}
    return owners.pop() if len(owners) == 1 else None


def _alike(student: str, person: Person) -> bool:
    """Is it the person's name, with or without a number, or does it end with their ID?"""
    name, _, number = student.rpartition("_")
    numbered = number.isdecimal() and (words(name) == words(person.name) or number == person.key)
    return numbered or words(student) == words(person.name)
